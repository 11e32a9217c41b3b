import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainfuse.text.parser import parse
from plainfuse.text.readability import count, syllables
from plainfuse.text.sentences import sentences
from plainfuse.text.surface import Span, joined, typeset


@pytest.mark.parametrize(
    "expected",
    [
        ["Bring proof, e.g. a bill, to desk No. 4 by 5 p.m. on Friday."],
        ['She said "don\'t".', "It cost $4.50."],
        ["Dr. J. A. Smith moved to the U.S.", "He is 40."],
        ["The U.S. Senate met.", "Did it vote?", "No.", "It left."],
        ["1. Fill in the form.", "20 people did."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected


@given(st.text(' \n\t.!?"aA1é\u00a0😀-', max_size=30))
def test_tokens_and_their_gaps_spell_the_text(text):
    (parsed,) = parse([text])
    assert "".join(token.gap + token.text for token in parsed.tokens) == text.rstrip()
    assert len(parsed.roots) == len(sentences(text))


def test_syllables_are_those_spoken():
    expected = {"area": 3, "idea": 3, "rhythm": 2, "walked": 1, "5mg": 2, "1998": 1, "blorped": 1, "Doesn’t": 2}
    assert {word: syllables(word) for word in expected} == expected


def test_grade_is_flesch_kincaid():
    assert count("The cat sat. It was happy.").grade == pytest.approx(0.39 * 3 + 11.8 * 7 / 6 - 15.59)


@pytest.mark.parametrize(
    ("text", "source", "expected"),
    [(" it rains,", "It pours.", "It rains."), ("iPhones ring", "They do!", "iPhones ring!"), ("a b", "c d", "a b")],
)
def test_typeset_text_opens_and_closes_as_the_source_does(text, source, expected):
    assert joined(typeset([Span(text, "a")], source)) == expected
