import html
import io

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainfuse import Settings, formats
from plainfuse.pipeline.audit.auditing import audit, signature

HARD = "Eligibility considerations generally necessitate additional documentation regarding every individual "
HARD += "residential property occupied by immediate family."


def audited(content, format="markdown", **settings):
    return audit(formats.read(content, format), Settings(**settings))


def found(content, format="markdown", **settings):
    done = audited(content, format, **settings)
    return [(each.kind, done.source[each.start : each.end]) for each in done.findings]


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("Your claim was denied.", "passive", "was denied"),
        ("The fee isn’t usually paid back.", "passive", "isn’t usually paid"),
        ("You will be given notice.", "passive", "be given"),
        ("The plan is authorized by law.", "passive", "is authorized"),
        ("We will make a final decision soon.", "hidden_verb", "make a final decision"),
        ("They gave us an explanation.", "hidden_verb", "gave us an explanation"),
        ("Wait for the completion of the work.", "hidden_verb", "the completion of"),
        ("Prior to May, call us.", "jargon", "Prior to"),
        ("Call us prior\u00a0to May.", "jargon", "prior\u00a0to"),
        ("The work is commencing.", "jargon", "commencing"),
        ("It may cause adverse reactions.", "jargon", "adverse reactions"),
        ("You may get thrombocytopenia. Most thrombocytopenia is mild.", "rare_word", "thrombocytopenia"),
        ("Ask the DWP. The DWP will help.", "abbreviation", "DWP"),
        ("Go to your VA office.", "abbreviation", "VA"),
        ("Ask the DWP (open on Mondays).", "abbreviation", "DWP"),
    ],
)
def test_each_kind_is_found_at_its_words(text, kind, words):
    assert found(text) == [(kind, words)]


@pytest.mark.parametrize(
    "text",
    [
        "She is married, and he is unemployed.",
        "They are trusted friends. There is reduced demand. The car is red. It is indeed.",
        "We provide assistance dogs. We make sure payments go out.",
        "Read the Remuneration Report.",
        "You may get edema (swelling). Low sugar is called hypoglycemia.",
        "Ankylosis (a stiff joint) hurts. Most ankylosis is mild.",
        "The wildflowers grew, so we resubmitted it.",
        "Fix the riskiest first.",
        "Ask the DWP. The Department for Work and Pensions (DWP) will help.",
        "Pay by PAYE (Pay As You Earn).",
        "| term | meaning |\n| - | - |\n| SSP | statutory sick pay |\n\nYou get SSP.",
        "Do NOT send form P45 or a PDF to Austin, TX. See Title III. Take LIPITOR.",
        "WE DO NOT OWE ANY SUMS TO YOU.",
        "Run `terminate XYZ` at https://example.org/prior-to/XYZ with {{ remuneration }}.",
        'She said "it was denied prior to May" to us.\n\n> It shall be paid forthwith.',
        "Los solicitantes deben presentar la documentación correspondiente antes de que termine el periodo de "
        "inscripción establecido por la administración.",
    ],
)
def test_what_only_looks_like_a_fault_is_left_alone(text):
    assert found(text) == []


def test_figures_count_sentences_and_not_headings():
    done = audited("# Big cats\n\nThe cat sat. The dog ran off.")
    # 7 words of one syllable in 2 sentences: 0.39 * 3.5 + 11.8 - 15.59
    assert (done.grade, done.words, done.sentences) == (pytest.approx(-2.425, abs=0.006), 9, 2)
    assert audited("# Only a title").grade is None
    assert audited("```\nx\n```").words == 0


def test_long_and_hard_sentences():
    words = ["We", *["go"] * 23, "long-term"]
    assert found(" ".join(words) + ".") == []
    long = " ".join([*words, "now."])
    assert found(long) == [("long_sentence", long)]
    assert found(long, audit={"long_words": 26}) == []
    done = audited(f"Call us. {HARD}", audit={"skip": "jargon"})
    assert [(each.kind, each.start) for each in done.findings] == [("hard_sentence", 9)]
    assert (done.hard_share, done.priority) == (0.5, 1.0)


def test_the_glossary_finds_breaches_and_overrules_the_other_rules():
    glossary = {"replace": {"claimant": "you", "prior to": "ahead of"}, "protect": ["claimant count", "renal", "DWP"]}
    text = "# For Claimants\n\nThe claimant’s renal test is prior to the DWP claimant count."
    assert found(text, glossary=glossary) == [
        ("house_style", "Claimants"),
        ("house_style", "claimant"),
        ("house_style", "prior to"),
    ]


def test_the_audit_knows_the_same_forms_of_a_term_as_the_glossary_replaces():
    glossary = {"replace": {"child": "young person", "undertake": "do", "e-permit": "pass", "IT": "computing"}}
    text = "Its children undertook to get e-permits."
    assert [words for _, words in found(text, glossary=glossary)] == ["children", "undertook", "e-permits"]


@given(
    st.lists(st.sampled_from(["Café 😀 &amp; tea. ", "<b>Go</b> on.\r\n", "<!-- shall -->", "</p>\n<p>"]), max_size=6)
)
def test_a_place_is_true_in_any_markup(before):
    page = "\ufeff<p>" + "".join(before) + "Tell us\r\nnow, pr&#105;or\r\n<i>to</i> May.</p>"
    for format in ("html", "markdown"):
        done = audited(page, format)
        (finding,), (excerpt,) = done.findings, done.excerpts
        assert html.unescape(page[finding.start : finding.end]) == "prior\r\n<i>to"
        assert (excerpt.line, excerpt.words) == (page[: finding.start].count("\n") + 1, "prior to")


def test_places_in_word_count_its_prose_and_its_paragraphs():
    file, document = io.BytesIO(), docx.Document()
    for text in ("Pay prior to May.", "", "(a) Pay prior to May."):
        document.add_paragraph(text)
    document.save(file)
    done = audited(file.getvalue(), "word")
    assert done.source == "Pay prior to May.\n\n(a) Pay prior to May."
    assert [(each.start, each.end) for each in done.findings] == [(4, 12), (27, 35)]
    assert [each.line for each in done.excerpts] == [1, 3]


def test_only_what_bears_on_an_audit_makes_it_stale():
    usual = signature(Settings())
    assert signature(Settings(profile="fast", max_risk=0.1)) == usual
    assert signature(Settings(audit={"skip": "passive"})) != usual
    assert signature(Settings(glossary={"protect": "a"})) != usual


def test_advice_that_several_terms_share_names_the_one_that_was_found():
    reasons = [each.reason for each in audited("Send the remittance. Wait for the disbursement.").findings]
    assert reasons == [f"“{term}” is jargon; try: payment" for term in ("remittance", "disbursement")]
