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
from plainfuse.proposers.grammar.rules import Rule, as_table
from plainfuse.text.parser import parse
from plainfuse.text.surface import joined


def proposed(source, **settings):
    return {joined(each.spans) for each in proposals(parse([source])[0], Settings(**settings))}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("They purchased approximately 40 boats.", "They bought about 40 boats."),
        ("The mill (now a museum) stands by the river.", "The mill stands by the river."),
        ("The dogs crossed the field and reached the farm.", "The dogs crossed the field. They reached the farm."),
        ("The road was closed, but the trains still ran.", "The road was closed. But the trains still ran."),
        ("Kew is a garden that has many trees.", "Kew is a garden. It has many trees."),
    ],
)
def test_the_shipped_grammar_substitutes_deletes_and_splits(source, expected):
    assert expected in proposed(source)
    assert proposed(source, grammar={"solver": "highs"}) == proposed(source)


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
    (result,) = simplify_text("They purchased numerous boats.\n\n  It rained.", [], fast).results
    assert (result.simplification, result.origin) == ("They bought many boats.\n\n  It rained.", "grammar")


@pytest.mark.parametrize("profile", ["fast", "best"])
def test_the_grammar_springs_no_trap(profile):
    settings = Settings(profile=profile, simplicity=[0.5, 1], candidates="grammar")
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
