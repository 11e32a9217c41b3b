"""For each kind of fault: a source, a rewrite that has the fault, and one that is as bold but true."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainfuse import Settings
from plainfuse.checks.case import Case
from plainfuse.checks.finding import CERTAIN, UNCERTAIN
from plainfuse.checks.protocol import verdicts
from plainfuse.checks.rules import rule_findings
from plainfuse.checks.rules.junk import junk
from plainfuse.text.parser import parse
from plainfuse.text.prose import not_prose
from plainfuse.text.quantities import quantities

CASES = (Path(__file__).parents[1] / "data/guard_cases.txt").read_text(encoding="utf-8")


def findings(source, text):
    return verdicts([(source, text)], Settings(profile="fast"))[0].findings


def codes(source, text, **settings):
    return [reason.kind for reason in rule_findings(Case(*parse([source, text]), Settings(**settings)))]


@pytest.mark.parametrize(
    ("code", "source", "faulty", "true"), [line.split(" | ") for line in CASES.strip().splitlines()]
)
def test_the_fault_is_found_and_the_true_rewrite_is_not(code, source, faulty, true):
    assert code in codes(source, faulty) and set(codes(source, faulty)) <= {*CERTAIN, *UNCERTAIN}
    assert codes(source, true) == []


def test_keep_all_facts_keeps_side_details_too():
    source, text = "The mill, built by Arkwright in 1771, is a museum.", "The mill is a museum."
    assert codes(source, text) == []
    assert codes(source, text, guards={"keep_all_facts": True}) == ["dropped_fact"] * 2


WORDS = [
    "you",
    "must",
    "not",
    "if",
    "before",
    "than",
    "more",
    "5",
    "£",
    "twenty",
    "-",
    "and",
    "one",
    "(",
    ")",
    '"',
    ".",
    ",",
    "York",
    "they",
    "is",
    "a",
    "only",
    "except",
    "per",
    "day",
]


@given(*[st.lists(st.sampled_from(WORDS), min_size=1, max_size=12).map(" ".join)] * 2)
def test_guards_take_any_text_and_never_object_to_the_source_itself(source, text):
    for each in findings(source, text):
        assert 0 <= each.start < each.end <= len(source if each.side == "source" else text)
    assert codes(source, source) == []


def test_numbers_are_read_as_people_write_them():
    (parsed,) = parse(["Pay £1,200.50 or two hundred and five euros within twenty-one days, or 1.5 million in 2009."])
    assert [(each.value, each.unit, each.bound) for each in quantities(parsed)] == [
        (1200.5, "pound", None),
        (205, "euro", None),
        (21, "day", "at_most"),
        (1_500_000, None, None),
        (2009, None, None),
    ]


@pytest.mark.parametrize(
    ("written", "same", "other"),
    [
        ("£5m", "£5 million", "£5"),
        ("£40k", "£40,000", "£40m"),
        ("£1.2bn", "£1,200 million", "£1.2m"),
        ("one thousand two hundred pounds", "£1,200", "£1,000"),
        ("two million three hundred thousand pounds", "£2.3m", "£300,000"),
    ],
)
def test_an_amount_is_its_value_however_it_is_written(written, same, other):
    assert codes(*(f"The grant is {amount}." for amount in (written, same))) == []
    assert "number" in codes(*(f"The grant is {amount}." for amount in (written, other)))


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Kindly advise whether you are able to attend.", "Please let me know if you can attend."),
        ("I am unable to authorise your payment.", "I cannot approve your payment."),
        ("I regret that I am unable to assist with your claim.", "I am sorry, but I cannot help with your claim."),
    ],
)
def test_an_ordinary_sentence_is_no_junk(source, text):
    assert junk(*parse([source, text])) is None


@pytest.mark.parametrize(
    "text",
    [
        "Sure, here is a simpler version: The ferry leaves each hour in summer.",
        "I'm sorry, but I can't help with that.",
        "Rewrite the sentence so that the ferry is simple.",
        "Cats like milk.",
        "Le ferry part toutes les heures en été.",
        "The ferry leaves each hour, see www.example.org.",
    ],
)
def test_junk_is_known(text):
    assert junk(*parse(["The ferry departs hourly in summer.", text])).kind == "junk"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("How to Apply for a Permit", "heading"),
        ("## Fees and charges.", "heading"),
        ("total = price(item) + tax", "code"),
        ("12, 14.5, 19, 200", "numbers"),
        ("Das Büro ist am Sonntag geschlossen.", "not_english"),
        ("Офис закрыт по воскресеньям.", "not_english"),
        ("Pay £1,200 by 5/6/2026.", None),
        ("Aix-en-Provence is a commune in Bouches-du-Rhône.", None),
        ("Discontinue anticoagulant therapy preoperatively.", None),
    ],
)
def test_what_is_no_english_sentence_is_known(text, kind):
    assert not_prose(text) == kind


def test_a_fusion_does_not_call_the_same_people_both_you_and_they():
    source, fused, *writers = parse(
        [
            "Riders must purchase tickets prior to boarding.",
            "Riders know that they must buy tickets before you get on.",
            "Riders know that they must buy tickets before they get on.",
            "You must buy tickets before you get on.",
        ]
    )
    assert "pronoun" in [reason.kind for reason in rule_findings(Case(source, fused, Settings(), tuple(writers), True))]


def test_every_finding_comes_back_with_its_place():
    pair = {"source": "Pay £40 by 5 May if you can.", "text": "Pay £50 by by 5 May."}
    found = findings(*pair.values())
    placed = {(each.kind, each.side, pair[each.side][each.start : each.end]) for each in found}
    assert placed >= {
        ("number", "text", "50"),
        ("dropped_fact", "source", "40"),
        ("repetition", "text", "by by"),
        ("condition", "source", "if"),
    }
