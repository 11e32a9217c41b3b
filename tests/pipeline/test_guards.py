import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import plainfuse
from plainfuse import Settings
from plainfuse.commands.cli import main
from plainfuse.pipeline.flow import simplify_text, simplify_texts, with_rewrites

TRAPS = [json.loads(line) for line in (Path(__file__).parents[1] / "data/meaning_traps.jsonl").read_text().splitlines()]
DIAL = [0, 0.25, 0.5, 0.75, 1]


def violates(trap, text):
    kept = all(re.search(pattern, text, re.I) for pattern in trap["keep"])
    return not kept or text in trap["bad"] or any(re.search(pattern, text, re.I) for pattern in trap["forbid"])


@pytest.mark.parametrize("profile", ["fast", "best"])
def test_no_trap_is_sprung_and_most_sources_still_change(profile):
    settings = Settings(profile=profile, simplicity=DIAL)
    texts = [with_rewrites(trap["source"], trap["rewrites"] + trap["bad"]) for trap in TRAPS]
    results = [done.results for done in simplify_texts(texts, settings)]
    outputs = [(trap, result.simplification) for trap, levels in zip(TRAPS, results, strict=True) for result in levels]
    assert [text for trap, text in outputs if violates(trap, text)] == []
    assert sum(levels[2].changed for levels in results) >= 0.7 * len(TRAPS)


@pytest.mark.parametrize("profile", ["fast", "best"])
def test_a_bad_rewrite_alone_wins_with_the_guards_off_and_never_with_them_on(profile):
    sources, bad = zip(*((trap["source"], text) for trap in TRAPS for text in trap["bad"]), strict=True)

    def let_through(enabled):
        settings = Settings(profile=profile, simplicity=1, candidates="rewrites", guards={"enabled": enabled})
        return set(bad) & set(plainfuse.simplify(list(sources), [[text] for text in bad], settings=settings))

    assert len(let_through(enabled=False)) > len(bad) / 2
    assert let_through(enabled=True) == set()


def test_fusion_repairs_what_no_writer_got_right(fast):
    source = "The massacre was perpetrated in a gigantic stadium."
    rewrites = ["The massacer was carried out in an big stadium", "The massacre was carried out in in a big stadum."]
    assert plainfuse.simplify(source, rewrites, settings=fast) == "The massacre was carried out in a big stadium."


def test_junk_never_enters_the_graph(fast):
    source, spam = "The ferry departs hourly.", "Click here: the ferry departs hourly."
    candidates = simplify_text(source, [spam, "The ferry leaves hourly."], fast).passages[0].candidates
    assert [each.stopped.kind for each in candidates if "Click" in each.text] == ["junk"]


def test_a_heading_is_left_with_its_reason(fast):
    (result,) = simplify_text("Eligibility Criteria", ["Who can apply"], fast).results
    assert (result.simplification, result.status) == ("Eligibility Criteria", "heading")


def test_entailment_stops_what_the_rules_cannot_see():
    source, rewrite = (
        "The committee subsequently postponed the construction.",
        "The committee then funded the construction.",
    )
    settings = Settings(candidates="rewrites", simplicity=1, max_risk=1, guards={"entailment": 0.5})
    (_, candidate) = simplify_text(source, [rewrite], settings).passages[0].candidates
    assert candidate.stopped.kind == "entailment"


@pytest.mark.parametrize("profile", ["fast", "best"])
def test_a_glossary_protects_and_replaces(profile, tmp_path, capsys):
    (tmp_path / "g.csv").write_text("Our terms\nTerm;Replacement\nattendance allowance;\nremittance;payment\n")
    source = "Your Attendance Allowance remittance will commence in June."
    rewrites = ["Your care money will start in June.", "Your Attendance Allowance remittance will start in June."]
    arguments = [source, "--glossary", str(tmp_path / "g.csv"), "--profile", profile]
    assert main(["explain", *arguments, *(f"--rewrite={text}" for text in rewrites)]) == 0
    output = capsys.readouterr().out
    assert output.splitlines()[1] == "Your Attendance Allowance payment will start in June."
    assert re.search(r"glossary +Your care money", output)


def test_explain_shows_users_text_as_text(tmp_path, capsys):
    source, rewrite = "Staff [bold] utilise <b> & tools.", "Staff [bold] use <b> & tools."
    assert main(["explain", source, "--rewrite", rewrite, "--profile", "fast", "--graph", str(tmp_path / "g.svg")]) == 0
    assert rewrite in capsys.readouterr().out
    words = [node.text for node in ElementTree.parse(tmp_path / "g.svg").iter("{http://www.w3.org/2000/svg}text")]
    assert {"utilise", "use", "&", "<"} <= set(words)
