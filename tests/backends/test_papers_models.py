import numpy as np
import pytest

from plainfuse import InputError
from plainfuse.backends.keras import character_lm_training, siamese_training, training
from plainfuse.backends.keras.character_lm import CharacterModel, character_model
from plainfuse.backends.keras.siamese import Siamese, siamese
from plainfuse.models.arrays import load_network

LINES = [("the", animal, "sat", ".") for animal in ("cat", "dog")] * 100


def test_the_language_model_prefers_english_and_shared_beginnings_change_nothing():
    lines = [("the", "cat", "is", "small", "."), ("the", "cat", "is", "xyzzy"), ("small", "is", "cat", "the", "."), ()]
    together = character_model("character-lm").losses(lines)
    for line, losses in zip(lines, together, strict=True):
        assert character_model("character-lm").losses([line])[0] == pytest.approx(losses, abs=1e-4)
    assert sum(together[0]) + 5 < sum(together[2])


def test_the_siamese_lstm_orders_by_relatedness():
    others = ["A man plays a guitar.", "A person is playing an instrument.", "Taxes are due in April.", ""]
    same, near, far, empty = siamese("siamese").similarities(others[:1] * 4, others)
    assert same == 1 > near > far + 0.2 and 0 < empty < near


def test_a_stopped_training_goes_on_to_the_weights_of_an_unbroken_one(tmp_path, monkeypatch):
    tiny = {"words": 9, "filters": [4, 4], "highways": 2, "lstms": 2, "units": 16}
    monkeypatch.setitem(character_lm_training.SIZES, "small", tiny)
    monkeypatch.setattr(training, "_SAVE_EVERY", 0)
    spelt, calls = character_lm_training.spelt, iter(range(10))

    def trained(name, options="same"):
        with training.resumable(tmp_path / name, options) as progress:
            return character_lm_training.train_character_model(LINES, "small", 20, progress)

    whole = trained("whole")
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(character_lm_training, "spelt", lambda lines: (next(calls), spelt(lines))[1])
        trained("stopped")
    with pytest.raises(InputError, match="no checkpoint of this data"):
        trained("stopped", "other")
    calls = iter(range(30))  # which is all that is left
    monkeypatch.setattr(character_lm_training, "spelt", lambda lines: (next(calls), spelt(lines))[1])
    resumed = trained("stopped")
    assert all(np.array_equal(value, resumed.weights[name]) for name, value in whole.weights.items())
    assert list(tmp_path.iterdir()) == []

    (tmp_path / "lm").write_bytes(whole.to_bytes())
    assert np.exp(-np.array(CharacterModel(str(tmp_path / "lm")).losses(LINES[:1])[0])) == pytest.approx(
        [1, 0.5, 1, 1, 1], abs=0.25
    )
    with pytest.raises(InputError, match="train-siamese"):
        load_network(str(tmp_path / "lm"), "train-siamese")


def test_train_siamese_learns_what_its_raters_say(command, tmp_path, monkeypatch):
    vectors = load_network("siamese", "train-siamese").weights["words.embeddings"]
    monkeypatch.setattr(siamese_training, "word_vectors", lambda base, size: vectors)  # which take half a minute
    rows = "Sentence A\tSentence B\tRelatedness score\nA cat sat.\tTaxes rose.\t5\nA cat sat.\tA kitten sat.\t1"
    (tmp_path / "sick.txt").write_text(rows)
    assert (
        command("train-siamese", "--input", tmp_path / "sick.txt", "--output", tmp_path / "m", "--epochs", 80)[0] == 0
    )
    related, unrelated = Siamese(str(tmp_path / "m")).similarities(["A cat sat."] * 2, ["Taxes rose.", "A kitten sat."])
    assert related > unrelated
