import json
import re
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import plainfuse
from plainfuse import Settings
from plainfuse.pipeline.flow import simplify_text
from plainfuse.proposers.grammar.proposals import proposals
from plainfuse.proposers.grammar.rules import Rule, as_table, read_rules
from plainfuse.text.parser import parse
from plainfuse.text.surface import joined


def proposed(source, **settings):
    return {joined(each.spans) for each in proposals(parse([source])[0], Settings(**settings))}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("They purchased approximately 40 boats.", "They bought about 40 boats."),
        ("In the event that you move, you must notify us.", "If you move, you must tell us."),
        ("You can make an application for a permit.", "You can apply for a permit."),
        ("You're eligible to apply online.", "You can apply online."),
        ("If you’re unable to attend, tell the clerk.", "If you cannot attend, tell the clerk."),
        (
            "The tenant shall pay an additional fee prior to the hearing.",
            "The tenant must pay an extra fee before the hearing.",
        ),
        (
            "ORs are considered open risks and are counted in the total number of risks found for a system.",
            "ORs are considered open risks. These ORs are counted in the total number of risks found for a system.",
        ),
        ("The form must be signed by the tenant.", "The tenant must sign the form."),
        (
            "The main road into the town was closed for a week, but the trains still ran on time.",
            "The main road into the town was closed for a week. But the trains still ran on time.",
        ),
    ],
)
def test_the_default_grammar_does_what_plain_language_guides_ask(source, expected):
    assert expected in proposed(source)
    assert proposed(source, grammar={"solver": "highs"}) == proposed(source)


def test_the_released_grammar_still_substitutes_and_splits():
    source = "The main road into the town was closed for a week, and the firm still purchased the boats."
    expected = "The main road into the town was closed for a week. The firm still bought the boats."
    assert expected in proposed(source, models={"grammar": "grammar"})


def test_every_rule_of_the_default_grammar_was_read_as_sound():
    rules = read_rules(Settings().models.grammar)
    assert len(rules) > 100
    assert [rule.name for rule in rules if rule.read < 2 or rule.faults > 0.04 * rule.read] == []


@pytest.mark.parametrize(
    "fixed",
    [
        '"approximately 40"',
        "{prior to}",
        "[prior to]",
        "`prior to`",
        "docs/approximately.pdf",
        "www.example.org/numerous",
    ],
)
def test_a_quotation_placeholder_or_path_stays_while_the_words_around_it_change(fixed):
    found = proposed(f"Prior to the visit, read about {fixed} in paragraph (b).")
    assert found == {f"Before the visit, read about {fixed} in paragraph (b)."}


def test_a_defined_term_keeps_its_wording():
    assert proposed("You must pay the additional fee.") == {"You must pay the extra fee."}
    assert proposed('You must pay the additional fee (the "additional fee").') == set()
    assert list(proposals(parse(["You must pay the additional fee."])[0], Settings(), ["additional fee"])) == []


def test_a_remark_is_deleted_only_above_three_quarters_of_the_dial():
    source = "The mill (now a museum) stands by the river."
    results = simplify_text(source, [], Settings(profile="fast", simplicity=[0.5, 0.75, 1])).results
    assert [each.simplification for each in results] == [source, source, "The mill stands by the river."]


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("Leeds is the largest city in Yorkshire.", "in Yorkshire"),
        ("Take two tablets in the morning (never more than four).", r"morning \(never more than four\)"),
        ('He said "we purchased numerous boats".', '"we purchased numerous boats"'),
        ("If it rains, the match is cancelled and the fee is returned.", "cancelled and the fee"),
        ("Read the [numerous notes](http://example.org/a) prior to the visit.", r"\[numerous notes\]\(http"),
    ],
)
def test_no_rule_touches_what_the_meaning_rests_on(source, kept):
    assert re.search(kept, source)
    assert [text for text in proposed(source) if not re.search(kept, text)] == []


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("If no hearing is requested, the Mayor shall issue a ruling.", "Mayor (shall|must) issue"),
        ("We shall write to you within 10 working days.", "We shall"),
        ("Any person who breaks this rule shall commit an offence.", "shall commit"),
        ("Where you live affects how much you pay.", "^Where"),
        ("However you pay, keep the receipt.", "^However"),
        ("Submit a request in order to cancel the order.", "in order to"),
        ("In such weather, you should stay indoors.", "such weather"),
        ("This product has been discontinued.", "discontinued"),
        ("The money is merely held by the agent.", "held by the agent"),
        ("Since the scheme began in the north of the county, more than 400 families have been given a home.", "^Since"),
        (
            "This is different from the full teaching permit, which is the one that you need for older children.",
            ", which",
        ),
        (
            "It may be signed in two copies, each of which is an original, and all of which together make one deed.",
            "and all",
        ),
    ],
)
def test_a_word_or_link_stays_where_it_has_another_sense(source, kept):
    assert re.search(kept, source)
    assert [text for text in proposed(source) if not re.search(kept, text)] == []


def test_a_word_changes_everywhere_in_a_sentence_or_nowhere():
    assert proposed("Ask your physician, or the physician who is on call.") == {
        "Ask your doctor, or the doctor who is on call."
    }


def test_a_users_rules_are_inflected_and_the_article_follows(tmp_path):
    rules = [
        Rule("substitute", "enormous/ADJ", "big", 9, 10, 9, 0.9),
        Rule("substitute", "consume/VERB +dobj", "eat", 9, 10, 9, 0.9),
        Rule("reorder", "VERB <prep> , in front", "last", 9, 10, 9, 0.9),
    ]
    (tmp_path / "g.tsv").write_text(as_table(rules))
    found = proposed("In 1990, she consumed an enormous meal.", models={"grammar": str(tmp_path / "g.tsv")})
    assert "She ate a big meal in 1990." in found


def test_a_solver_at_its_limit_leaves_the_source(monkeypatch):
    monkeypatch.setattr("plainfuse.proposers.grammar.solver.Program.solve", lambda *_: None)
    settings = Settings(profile="fast", grammar={"solver": "highs"})
    assert not simplify_text("They purchased approximately 40 boats.", [], settings).results[0].changed


def test_sentences_of_a_text_are_simplified_in_place(fast):
    (result,) = simplify_text("They purchased the boats.\n\n  It rained.", [], fast).results
    assert (result.simplification, result.origin) == ("They bought the boats.\n\n  It rained.", "grammar")


def test_the_grammar_springs_no_trap():
    settings = Settings(profile="fast", simplicity=[0.5, 1], candidates="grammar")
    for trap in map(json.loads, (Path(__file__).parents[1] / "data/meaning_traps.jsonl").read_text().splitlines()):
        for text in (result.simplification for result in simplify_text(trap["source"], [], settings).results):
            assert all(re.search(pattern, text, re.I) for pattern in trap["keep"]), text
            assert not any(re.search(pattern, text, re.I) for pattern in trap["forbid"]), text


WORDS = ["the", "old", "town", "was", "built", "in", "1850", ",", "and", "which", "(", ")", ";", "–", "rich", "it", "."]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=14).map(" ".join))
@example("The town grew into a port rich")
def test_any_words_in_any_order_get_an_answer(text):
    (result,) = simplify_text(text, [], Settings(profile="fast", simplicity=1)).results
    assert result.changed == (result.simplification != text)


def test_people_are_employed_and_methods_are_used(fast):
    texts = ["The council employed two wardens.", "The firm employs 40 staff.", "The council employed a new method."]
    assert plainfuse.simplify(texts, settings=fast) == [*texts[:2], "The council used a new method."]
