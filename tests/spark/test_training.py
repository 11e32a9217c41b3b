import csv
import math

import pytest
from nltk.lm import KneserNeyInterpolated
from nltk.util import everygrams

import plainfuse
from plainfuse.ranking.ranker import load_ranker
from plainfuse.text.ngram_model import load_ngrams, padded
from plainfuse.text.tokens import terms

TEXT = ["The cat sat on the mat.", "The dog sat on the rug.", "A cat ran to the dog.", "The cat sat down."]


def trained_ngrams(command, folder, min_count):
    (folder / "text.txt").write_text("\n".join(TEXT))
    command("train-ngrams", "--input", folder / "text.txt", "--output", folder / "m.gz", "--min-count", min_count)
    return load_ngrams(str(folder / "m.gz"))


def test_the_trigram_model_is_nltks_kneser_ney(command, tmp_path):
    ours, lines = trained_ngrams(command, tmp_path, 1), [padded(terms(line)) for line in TEXT]
    theirs = KneserNeyInterpolated(3, discount=0.75)
    # Our lines open with two marks, and the second is never a word to predict.
    grams = [[gram for gram in everygrams(line, max_len=3) if gram[-1] != "<s>"] for line in lines]
    theirs.fit(grams, [word for line in lines for word in line])
    for first, second, word in [
        ("the", "cat", "sat"),
        ("the", "dog", "ran"),
        ("a", "dog", "sat"),
        ("on", "the", "cat"),
    ]:
        assert ours.probability(first, second, word) == pytest.approx(theirs.score(word, [first, second]), rel=1e-3)
    assert ours.idf("dog") == pytest.approx(math.log(4 / 3) + 1)


def test_pruning_moves_probability_to_the_shorter_history(command, tmp_path):
    model = trained_ngrams(command, tmp_path, 2)
    assert "the dog sat" not in model.discounted
    assert model.discounted["the cat sat"] + model.backoff["the cat"] == pytest.approx(1)


def test_a_trained_ranker_follows_its_raters(command, tmp_path):
    def texts(thing):
        return f"The big old {thing} was purchased yesterday.", f"The big old {thing} was bought yesterday."

    for liked in (True, False):
        with (tmp_path / "ratings.csv").open("w") as file:
            rows = [(*texts(thing), 5, 2 if liked else -2) for thing in ("car", "hat", "box", "van", "bed", "cup")]
            csv.writer(file).writerows([("Source", "Text", "Adequacy", "Simplicity"), *rows])
        ranker = str(tmp_path / f"{liked}.json")
        arguments = ["--input", tmp_path / "ratings.csv", "--output", ranker, "--profile", "fast", "--max-pairs", 5]
        assert command("train-ranker", *arguments)[0] == 0
        assert load_ranker(ranker).training["pairs"] == 5
        source, rewrite = texts("table")
        settings = plainfuse.Settings(profile="fast", models={"ranker": ranker}, candidates="rewrites")
        assert plainfuse.simplify(source, [rewrite], settings=settings) == (rewrite if liked else source)


def test_a_rating_off_its_scale_is_refused_with_its_line(command, tmp_path):
    (tmp_path / "r.csv").write_text("source,text,adequacy,simplicity\nA b.,A.,4,1\nA b.,B.,4,5\n")
    code, _, error = command("train-ranker", "--input", tmp_path / "r.csv", "--output", tmp_path / "r.json")
    assert (code, "r.csv:3: simplicity is '5'" in error) == (2, True)
