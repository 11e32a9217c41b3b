from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainfuse import Settings
from plainfuse.pipeline.flow import simplify_passages, simplify_text
from plainfuse.pipeline.records import Passage, whole
from plainfuse.proposers.house_style import glosses, in_house_style
from plainfuse.text.context import Context
from plainfuse.text.glossary import term_pattern
from plainfuse.text.parser import parse
from plainfuse.text.surface import edited, joined

REPLACE = {
    "the claimant": "you",
    "applicant": "you",
    "the council": "we",
    "dwelling": "home",
    "vehicle": "electric car",
    "infant": "child",
    "commence": "begin",
    "fill out": "complete",
    "documentation": "papers",
    "request": "ask for",
    "health card": "NHS card",
}
GLOSSARY = Settings(glossary={"replace": REPLACE, "protect": ["dwelling house"]}).glossary


def styled(text):
    return joined(edited(text, "source", in_house_style(parse([text])[0], GLOSSARY)))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The claimant is required to attend.", "You are required to attend."),
        ("The claimant's partner works.", "Your partner works."),
        ("The claimant pays rent and has no job.", "You pay rent and have no job."),
        ("Does the claimant have a job?", "Do you have a job?"),
        ("The claimant doesn't pay if he or she was ill.", "You don't pay if you were ill."),
        ("The claimant must bring his or her passport.", "You must bring your passport."),
        ("The claimant must send their payslips and keep them.", "You must send your payslips and keep them."),
        ("If the claimant has savings, they must declare them.", "If you have savings, you must declare them."),
        ("The claimant can apply. They must sign it themselves.", "You can apply. You must sign it yourself."),
        ("The claimant and their partner are liable.", "You and your partner are liable."),
        ("Applicants must give their address.", "You must give your address."),
        ("A friend may act on behalf of the claimant.", "A friend may act on your behalf."),
        ("The council sends its decision to the claimant.", "We send our decision to you."),
        ("The claimant must tell the council.", "You must tell us."),
        ("Duties of the claimant", "Your duties"),
        ("Information for the claimant", "Information for you"),
    ],
)
def test_the_reader_becomes_you_and_the_publisher_we(source, expected):
    assert styled(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Dwellings need a vehicle.", "Homes need an electric car."),
        ("An infant sleeps, and the infants' cots are here.", "A child sleeps, and the children's cots are here."),
        ("Work commenced in May and has commenced again.", "Work began in May and has begun again."),
        ("She is filling out the form.", "She is completing the form."),
        ("The documentation is ready.", "The papers are ready."),
        ("She requested a health card.", "She asked for an NHS card."),
        ("YOUR DWELLING", "YOUR HOME"),
        ("Parking Your Vehicle", "Parking Your Electric Car"),
    ],
)
def test_a_term_takes_the_form_and_case_of_its_place(source, expected):
    assert styled(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "The claimant who moved last must pay.",
        "The claimant count rose in May.",
        "Each new applicant is interviewed.",
        "The claimant must tell the landlord their address.",
        "Your request was refused.",
        "This documentation is ready.",
        'The form says "the claimant is liable" and asks for {vehicle}.',
        "It is a dwelling house.",
    ],
)
def test_a_term_stays_where_the_grammar_or_the_meaning_is_in_doubt(source):
    assert styled(source) == source


@pytest.mark.parametrize("in_text", ["owner's top-up", "owner’s top\u2011up"])
@pytest.mark.parametrize("listed", ["owner's top-up", "Owner’s top\u2011up"])
def test_a_term_matches_with_or_without_a_word_processors_marks(listed, in_text):
    text, glossary = f"Pay the {in_text} now.", Settings(glossary={"replace": {listed: "fee"}}).glossary
    assert joined(edited(text, "source", in_house_style(parse([text])[0], glossary))) == "Pay the fee now."
    assert [edit.start for edit in glosses(text, {listed: "a fee"})] == [text.index(" now")]
    assert term_pattern(listed).findall(text) == [in_text]


WORDS = [
    "the claimant",
    "the council",
    "'s",
    "is",
    "has",
    "their",
    "it",
    "he or she",
    "of",
    "a",
    "vehicles",
    "and",
    ".",
]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join))
def test_edits_never_overlap(text):
    edits = in_house_style(parse([text])[0], GLOSSARY)
    assert all(one.end <= other.start for one, other in pairwise(edits))


TERMS = {"Biopsy": "a tissue test", "liver biopsy": "a test of the liver", "lien": "a legal claim"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A biopsy is quick. The biopsy may hurt.", "A biopsy (a tissue test) is quick. The biopsy may hurt."),
        (
            "Liens last, as does a liver biopsy.",
            "Liens (a legal claim) last, as does a liver biopsy (a test of the liver).",
        ),
        ("See example.org/lien about a “lien” now.", "See example.org/lien about a “lien” (a legal claim) now."),
        ("A lien (a hold on your home) lasts. A lien can end.", None),
        ("A lien is a hold on your home.", None),
        ("The bank gets a hold, called a lien, on it.", None),
        ("Have a biopsy. It is a tissue test.", None),
    ],
)
def test_a_gloss_follows_the_first_use_unless_the_text_explains_it(text, expected):
    assert joined(edited(text, "source", glosses(text, TERMS))) == (expected or text)


HOUSE = Settings(profile="fast", glossary={"replace": REPLACE, "explain": TERMS})


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The claimant has a dog. The claimant's dog barks.", "You have a dog. Your dog barks."),
        ("Dwellings need a roof.", "Homes need a roof."),
        ("The claimant has purchased a boat.", "You have bought a boat."),
    ],
)
def test_a_row_comes_out_in_house_style(source, expected):
    (result,) = simplify_text(source, [], HOUSE).results
    assert (result.simplification, result.findings) == (expected, ())


def test_a_term_that_had_to_stay_is_reported_at_its_place_after_any_gloss():
    source = 'A lien lasts. The claimant who moved has a lien. It says "the claimant".'
    (result,) = simplify_text(source, [], HOUSE).results
    assert result.simplification == source.replace("A lien", "A lien (a legal claim)")
    found = [(each.kind, result.simplification[each.start : each.end]) for each in result.findings]
    assert (found, result.changed, result.author) == ([("house_style", "The claimant")], True, "glossary")


def test_a_term_in_a_kept_phrase_stays_and_is_reported():
    passage = Passage((whole("Read the dwelling rules.", "source"),), context=Context(kept=("dwelling rules",)))
    winner = simplify_passages([passage], HOUSE)[0].winner("0.50")
    assert (winner.text, [each.kind for each in winner.findings]) == (passage.source, ["house_style"])
