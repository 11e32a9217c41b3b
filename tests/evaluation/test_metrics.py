import json

import pytest
import sacrebleu

from plainfuse.evaluation.metrics import evaluate
from plainfuse.evaluation.sari import sari, sari_counts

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
        assert json.loads(command(*arguments)[1])["sari"] == pytest.approx(evaluate(SOURCES, OUTPUTS, REFERENCES).sari)
    code, _, error = command(*by_line, tmp_path / "short")
    assert (code, "must match" in error) == (2, True)
