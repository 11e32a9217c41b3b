import json

import numpy as np
import pytest
import sacrebleu

from plainfuse.evaluation.bootstrap import estimate, resampled
from plainfuse.evaluation.by_ratings import rated_counts
from plainfuse.evaluation.metrics import evaluate
from plainfuse.evaluation.sari import sari, sari_counts
from plainfuse.evaluation.tables import rated_lines
from plainfuse.ranking.pairs import Rating

SOURCES = ["The physician examined the infant today.", "It commenced at noon on Friday."]
OUTPUTS = ["The doctor examined the infant today.", "It commenced at noon on Friday."]
REFERENCES = [
    ["The doctor examined the baby today.", "A doctor saw the infant."],
    ["It began at noon on Friday.", "It started on Friday."],
]


def test_sari_of_a_case_worked_by_hand():
    # Unigrams: add 1 (c); keep: 1 correct of 1 done and 1.5 wanted; delete: 0.5 of 1 and 0.5.
    # Bigrams: add 1 ("a c"); keep: none; delete: 0.5 of 1 and 0.5. There are no longer n-grams.
    assert sari(sari_counts("a b", "A c", ["a c", "a b"])) == pytest.approx(100 * (1 + 0.8 + 2 / 3 + 1 + 2 / 3) / 12)


def test_summed_counts_give_sacrebleus_corpus_score():
    scores = evaluate(SOURCES, OUTPUTS, REFERENCES)
    assert scores.bleu == pytest.approx(sacrebleu.corpus_bleu(OUTPUTS, list(zip(*REFERENCES, strict=True))).score)
    assert (scores.unchanged, scores.compression) == (0.5, 68 / 71)


def test_the_bootstrap_adds_up_in_parts_and_its_interval_is_the_textbooks():
    values = np.random.default_rng(0).normal(0.1, 1, 400)
    sources, counts = list(map(str, range(400))), np.column_stack([np.ones(400), values])
    sums = resampled(sources[:150], counts[:150]) + resampled(sources[150:], counts[150:])
    assert sums == pytest.approx(resampled(sources, counts))
    found, error = estimate(sums[:, 1] / sums[:, 0]), values.std() / 20
    assert [found.low, found.high] == pytest.approx([found.value - 1.96 * error, found.value + 1.96 * error], abs=0.015)
    assert found.p > 0.05 and estimate(sums[:, 1] / sums[:, 0] + 0.2).p < 0.01


def test_the_oracles_bounds():
    ratings = [Rating("a", "rewrite", 4, 1), Rating("b", "fusion", 4, 2), Rating("c", "rewrite", 1, -1)]
    assert rated_counts("s", "s", ratings, 0.5) == [1, 5, 0, 4, 2, 4, 1, 1, -1]
    assert not any(rated_counts("s", "unrated", ratings, 0.5))


def test_files_of_lines_and_tables_score_alike(command, tmp_path):
    first, second = zip(*REFERENCES, strict=True)
    for name, lines in {"orig": SOURCES, "out": OUTPUTS, "ref.0": first, "ref.1": second, "short": first[:1]}.items():
        (tmp_path / name).write_text("\n".join(lines))
    (tmp_path / "out.tsv").write_text(
        "\n".join(map("\t".join, zip(["source", *SOURCES], ["simplification", *OUTPUTS], strict=True)))
    )
    (tmp_path / "refs.jsonl").write_text(
        "\n".join(json.dumps({"source": s, "rewrites": r}) for s, r in zip(SOURCES, REFERENCES, strict=True))
    )
    by_line = ["evaluate", "--json", "--sources", tmp_path / "orig", "--input", tmp_path / "out", "--references"]
    by_source = ["evaluate", "--json", "--input", tmp_path / "out.tsv", "--references", tmp_path / "refs.jsonl"]
    for arguments in ([*by_line, tmp_path / "ref.0", tmp_path / "ref.1"], by_source):
        figures = json.loads(command(*arguments)[1])
        assert figures["sari"] == pytest.approx(evaluate(SOURCES, OUTPUTS, REFERENCES).sari)
        assert figures["copy"]["bleu"] == pytest.approx(sacrebleu.corpus_bleu(SOURCES, [first, second]).score)
    code, _, error = command(*by_line, tmp_path / "short")
    assert (code, "must match" in error) == (2, True)


def test_the_copy_baseline_stands_beside_the_scores(command, tmp_path):
    # The copy adds and deletes nothing. It keeps 1.5 unigrams rightly of 2, and 0.5 bigrams of 1.
    ours, copy = 100 * (1 + 0.8 + 2 / 3 + 1 + 2 / 3) / 12, 100 * (6 / 7 + 2 / 3) / 12
    (tmp_path / "a.csv").write_text("source,simplification,reference_1,reference_2\na b,A c,a c,a b")
    header, row, *notes = command("evaluate", "--input", tmp_path / "a.csv")[1].splitlines()
    assert row[: header.index("copy SARI") + len("copy SARI")].endswith(f" {copy:.2f}")
    assert notes[0].startswith(f"sari over copy: +{ours - copy:.2f}")


def test_by_ratings_the_copy_is_fully_adequate_and_no_simpler(command, tmp_path):
    (tmp_path / "a.csv").write_text("source,simplification\nIt commenced.,It began.")
    (tmp_path / "r.csv").write_text("source,text,adequacy,simplicity\nIt commenced.,It began.,4,2")
    arguments = ["--input", tmp_path / "a.csv", "--ratings", tmp_path / "r.csv", "--compare", tmp_path / "a.csv"]
    figures = json.loads(command("evaluate", "--json", *arguments)[1])
    assert figures["copy"] == {"adequacy": 5, "simplicity": 0}
    leads = [figures["leads"][f"simplicity_of_output_over_{rival}"]["value"] for rival in ("copy", "compare")]
    assert leads == [2, 0]
    assert list(rated_lines([figures]))[1].endswith("5.00 +0.00")
