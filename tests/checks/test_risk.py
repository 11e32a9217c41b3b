"""The learnt judge, through `plainfuse.check`, and how it picks and repairs."""

import numpy as np
import pytest

import plainfuse
from plainfuse import InputError, Settings
from plainfuse.api import Checked
from plainfuse.checks.finding import UNCERTAIN, Verdict
from plainfuse.checks.risk import fitted, risk
from plainfuse.pipeline.flow import simplify_text

SOURCE = "Tenants who are in arrears may be evicted unless they enter into a repayment agreement with the landlord."
SOUND = "Tenants who are behind with their rent may be evicted, unless they agree a repayment plan with the landlord."
FAULTS = {
    "will": SOUND.replace("may", "will"),
    "unless": "Tenants who are behind with their rent may be evicted.",
    "council": SOUND.replace("landlord", "council"),
}


def test_a_bold_sound_text_passes_and_each_fault_is_found_at_its_words():
    sound, *faulty = plainfuse.check([SOURCE] * 4, [SOUND, *FAULTS.values()])
    assert sound.passed
    for (word, text), checked in zip(FAULTS.items(), faulty, strict=True):
        sides = {"source": SOURCE, "text": text}
        assert not checked.passed and checked.risk > sound.risk
        assert any(word in sides[each.side][each.start : each.end] for each in checked.findings)


def test_a_fault_is_found_at_the_end_of_a_long_paragraph():
    opening = " ".join(f"The office in district {number} opens on weekdays at nine." for number in range(40))
    text = f"{opening} {FAULTS['council']}"
    checked = plainfuse.check(f"{opening} {SOURCE}", text)
    assert not checked.passed
    assert any("council" in text[each.start : each.end] for each in checked.findings if each.side == "text")


def test_max_risk_of_one_lets_all_but_a_certain_fault_pass():
    off = Settings(max_risk=1)
    doubted, certain = plainfuse.check([SOURCE, "Pay £40 by May."], [FAULTS["will"], "Pay £50 by May."], settings=off)
    assert (doubted.passed, certain.passed, certain.risk) == (True, False, 1)
    assert plainfuse.check(SOURCE, SOURCE) == Checked(0, True, ())


@pytest.mark.parametrize(("source", "text"), [(["a", "b"], ["a"]), (["a"], "a"), (" ", "a"), (["a"], [None])])
def test_pairs_that_do_not_pair_are_refused(source, text):
    with pytest.raises(InputError):
        plainfuse.check(source, text)


def test_a_rewrite_with_one_fault_is_repaired_and_keeps_its_gain():
    (passage,) = simplify_text(SOURCE, [FAULTS["council"]], Settings(candidates="rewrites,fusion")).passages
    winner = passage.winner("0.50")
    assert (winner.repairs, "behind with their rent" in winner.text, "council" in winner.text) == (1, True, False)


@pytest.mark.parametrize("read", [{}, {"checker": 0.0}])
def test_every_kind_of_finding_raises_the_risk(read):
    without = risk(Verdict(evidence=read), Settings())
    assert [kind for kind in UNCERTAIN if risk(Verdict(evidence=read | {kind: 1.0}), Settings()) <= without] == []


def test_the_fit_finds_true_weights_and_no_finding_lowers_a_risk():
    chance = np.random.default_rng(0)
    a, b = chance.random((2, 4_000)) < 0.5
    faulty = chance.random(4_000) < 1 / (1 + np.exp(1 - 2 * a + b))
    evidence = [{"a": float(x), "b": float(y)} for x, y in zip(a, b, strict=True)]
    weights = fitted(evidence, faulty, {"always": 0, "a": 0, "b": 0})
    assert weights == pytest.approx({"always": -1.45, "a": 1.9, "b": 0}, abs=0.15)
