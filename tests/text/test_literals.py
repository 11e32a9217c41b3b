from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainfuse.text.literals import literal_spans


def found(text):
    return [(text[start:end], kind) for start, end, kind in literal_spans(text)]


@pytest.mark.parametrize(
    ("kind", "literals"),
    [
        ("address", ["https://example.org/a/b.html", "help@example.org", "`two words`"]),
        ("markup", ["[a guide](https://example.org)", "**keep clear**"]),
        ("placeholder", ["{vehicle}", "{0}", "{{ first name }}", "${x}", "$USER", "%s", "%1$s", "%(count)d", "%.2f"]),
        ("placeholder", ["<Full Name>", "<<date>>", "[X]", "[insert date]", "%PATH%", "____"]),
        ("path", ["menus/beverage/prices.txt", "/etc/vehicle", "~/vehicle/list", r"C:\vehicle\list", "form.docx"]),
        ("reference", ["paragraph (b)", "paragraphs (6) to (8)", "section 12(3)(b)", "Schedule 2", "Part IV"]),
        ("reference", ["§ 1026.5(b)", "15 U.S.C. 1692c through 1692f", "subsections (1), (2) and (4)", "(iii)"]),
        ("quotation", ['"two words"', "“We came. We left.”", "‘it’s here’", "'it's here'"]),
        ("broken_word", ["in-\nfrequently", "in\u00adfrequently"]),
    ],
)
def test_each_kind_is_found_whole(kind, literals):
    for literal in literals:
        assert found(f"Look at {literal} today.") == [(literal, kind)]
        assert found(f"Look at {literal}.") == [(literal, kind)]


@pytest.mark.parametrize(
    "text",
    [
        "The tenants' rights and the landlord's duties don't end in the '90s.",
        'A 12" pipe and/or a 6" pipe costs $5, or 5% of 3 mg/kg/day.',
        "Take part in a study (now closed) if your count is < 5 or > 9.",
    ],
)
def test_ordinary_words_and_signs_are_no_literals(text):
    assert found(text) == []


def test_a_quotation_may_run_past_either_end_of_a_sentence():
    assert found("She said: “We are ready.") == [("“We are ready.", "quotation")]
    assert found('We will cope," she said.') == [('We will cope,"', "quotation")]


@given(st.text("ab1 ./\\(){}[]<>%$'\"“”‘’§-\n", max_size=40))
def test_spans_are_in_order_and_apart(text):
    edges = [edge for start, end, _ in literal_spans(text) for edge in (start, end)]
    assert all(one <= other for one, other in pairwise([0, *edges, len(text)]))
