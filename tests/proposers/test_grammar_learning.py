import bz2
import csv
import io
from xml.sax.saxutils import escape

import pytest

from benchmarks.grammar_readings import Change, borne_out
from plainfuse.proposers.grammar.alignment import aligned
from plainfuse.proposers.grammar.history import simplifying_edits
from plainfuse.proposers.grammar.induction import observe
from plainfuse.proposers.grammar.phrase_list import suggested_rules
from plainfuse.proposers.grammar.rules import Grammar, Rule
from plainfuse.text.ngram_model import load_ngrams
from plainfuse.text.parser import parse

OLD, NEW = "They purchased the [[barn|farm]].<ref>A book</ref>", "They bought the '''farm'''."
PAIR = ("They purchased the farm.", "They bought the farm.")


def dump(*pages, version="0.10", extra=""):
    """Each page is a list of (text, comment); None stands for hidden text."""
    body = ""
    for revisions in pages:
        body += "<page><title>A: b</title><ns>0</ns>"
        for at, (text, comment) in enumerate(revisions):
            content = '<text deleted="deleted"/>' if text is None else f"<text>{escape(text)}</text>"
            body += f"<revision><id>{at + 1}</id><parentid>{at}</parentid>"
            body += f"<comment>{comment}</comment>{extra}{content}</revision>"
        body += "</page>"
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{version}/">{body}</mediawiki>'.encode()


def edits(*pages, **options):
    return list(simplifying_edits(io.BytesIO(dump(*pages, **options))))


def test_schemas_with_unknown_elements_give_the_same_pairs():
    page = [(f"It rained. {OLD}", "new"), (f"It rained. {NEW}", "Simplified")]
    later = "<origin>1</origin><novel/><content><text>Other.</text></content>"
    assert edits(page) == edits(page, version="0.11", extra=later) == [PAIR]


@pytest.mark.parametrize(
    "page",
    [
        [(OLD, ""), (NEW, "typo")],
        [(OLD, ""), (NEW, "/* Simple machines */ typo")],
        [(OLD, ""), (NEW, "simpler"), (OLD, "undo simplification")],
        [(OLD, ""), (None, ""), (NEW, "simpler")],
        [("The wall is {{convert|12|m|ft}} high.", ""), ("The wall is high.", "simpler")],
    ],
)
def test_other_edits_reverts_hidden_text_and_templates_teach_nothing(page):
    assert edits(page) == []


def test_an_edit_early_in_a_long_history_is_found_once():
    assert edits([(OLD, ""), (NEW, "simpler"), *((f"{NEW} Part {n}.", "more") for n in range(50))]) == [PAIR]


def test_one_sentence_aligns_with_many():
    sources = ["Owls hunt mice at night and sleep in hollow trees.", "Their numbers fell after 1950."]
    simple = ["Owls hunt mice at night.", "Cheese is tasty.", "They sleep in hollow trees."]
    assert aligned(sources, simple, load_ngrams("ngrams")) == {0: [0, 2]}


def test_a_rewrite_shows_its_deletion_split_and_substitution():
    texts = ["The firm purchased the mill (a ruin) and sold the land.", "The firm bought the mill. It sold the land."]
    seen = {(each.kind, each.pattern, each.rewrite) for each in observe(*parse(texts)) if each.rewrite is not None}
    assert {each for each in seen if each[0] != "context"} == {
        ("delete", "ANY <brackets> middle", ""),
        ("split", "<predicate> and short", "SUBJECT"),
        ("substitute", "purchase/VERB +dobj", "buy"),
    }


def test_a_suggestion_is_counted_as_followed_or_not():
    suggested = Grammar(suggested_rules({"prior to": "before"}))
    source, *targets = parse(["Pay the fee prior to May.", "Pay the fee before May.", "Pay the charge prior to May."])
    seen = [each for target in targets for each in observe(source, target, suggested) if each.kind == "suggested"]
    assert [(each.pattern, each.rewrite) for each in seen] == [("prior to", "before"), ("prior to", None)]


def test_a_rule_is_kept_only_if_its_whole_sample_was_read_and_found_sound():
    sound, faulty, unread, rare = (Rule("substitute", word, "x", 1, 2, 1, 0.5) for word in "abcd")
    uses = {rule: [Change(rule.pattern, at, at, "x") for at in range(3)] for rule in (sound, faulty, unread)}
    uses[rare] = [Change("d", 0, 0, "x")]
    read = {change: "ok" for changes in uses.values() for change in changes} | {uses[faulty][0]: "false"}
    del read[uses[unread][2]]
    assert borne_out(uses, read) == [Rule("substitute", "a", "x", 1, 2, 1, 0.5, read=3, faults=0)]


def test_train_grammar_counts_the_same_rule_in_pairs_and_in_a_multistream_dump(command, tmp_path):
    pairs = [
        (f"The farmer purchased the red {thing}.", f"The farmer bought the red {thing}.") for thing in ("van", "barn")
    ]
    pairs.append(("The farmer purchased the red hat today.", "The farmer purchased the red hat."))
    (tmp_path / "p.tsv").write_text("\n".join(map("\t".join, [("source", "simplification"), *pairs])))
    xml = dump(*([(old, ""), (new, "simplify")] for old, new in pairs))
    (tmp_path / "a b.xml.bz2").write_bytes(bz2.compress(xml[:200]) + bz2.compress(xml[200:]))
    for arguments in ([tmp_path / "p.tsv"], [tmp_path / "a b.xml.bz2", "--history"]):
        assert command("train-grammar", "--output", tmp_path / "g.tsv", "--input", *arguments)[0] == 0
        assert list(csv.reader((tmp_path / "g.tsv").read_text().splitlines(), delimiter="\t"))[1:] == [
            ["substitute", "purchase/VERB +dobj", "buy", "2", "3", "2", "0.6667"]
        ]
