"""The expected figures are those of transformers 5.27 on torch."""

import numpy as np
import pytest
from safetensors.numpy import save_file

from plainfuse import InputError
from plainfuse.backends.keras.batching import padded
from plainfuse.backends.keras.bert import Bert
from plainfuse.backends.keras.checkpoint import StoredWeights, load_checkpoint
from plainfuse.backends.keras.language_model import WINDOW, LanguageModel, language_model
from plainfuse.backends.keras.t5 import T5, shifted
from plainfuse.ranking.features.neural import neural_features
from plainfuse.settings import Models


def test_texts_that_share_a_beginning_score_as_they_do_alone_in_the_reference():
    texts = ["A cat sat on the mat.", "A cat sat down.", "Mat the on sat cat a."]
    found = neural_features([(texts[0], text) for text in texts], ["lm_token_loss"], Models())
    assert [each["lm_token_loss"] for each in found] == pytest.approx([4.6379, 5.8872, 8.5184], abs=2e-4)


def test_similarity_is_the_references():
    texts = ["A cat sat on the mat.", "A kitten lay on the rug.", "Taxes are due in April."]
    found = neural_features([(texts[0], text) for text in texts], ["similarity"], Models())
    assert [each["similarity"] for each in found] == pytest.approx([1, 0.6364, 0.0002], abs=2e-4)


def test_every_token_of_a_long_text_is_scored():
    losses = language_model(Models().language_model).losses(["", " go" * (WINDOW + 9), " no" * 200])
    assert list(map(len, losses)) == [0, WINDOW + 9, 200]


def test_entailment_is_the_references():
    texts = ["The shop is shut on Sundays.", "The shop is open on Sundays.", "The shop is small."]
    found = neural_features([("The shop is closed on Sundays.", text) for text in texts], ["entailment"], Models())
    assert [each["entailment"] for each in found] == pytest.approx([0.9927, 0.0008, 0.0079], abs=2e-4)


SAVED_AGAIN = {"tie_word_embeddings": True, "scale_decoder_outputs": False}  # by transformers 5


@pytest.mark.parametrize(("precision", "tolerance", "config"), [("float32", 2e-3, SAVED_AGAIN), ("int8", 0.5, {})])
def test_t5s_logits_are_the_references(monkeypatch, precision, tolerance, config):
    monkeypatch.setenv("PLAINFUSE_PRECISION", precision)
    checkpoint = load_checkpoint("google/flan-t5-small", "t5")
    network = T5(checkpoint.config | config, checkpoint.weights, {"controls": np.zeros((1, 512), np.float32)})
    texts = ["Translate to German: " + "The house is small. " * 6, "Das Haus ist klein. " * 5]
    source, target = (padded([checkpoint.tokenizer.encode(text.strip()).ids]) for text in texts)
    logits = network((source, np.array([[0]]), shifted(target), np.array([1, 644, 4598])))
    expected = [[2.271, 11.372, 5.796], [-4.005, -5.177, -4.571], [3.105, 1.971, -7.342]]
    assert np.array(logits)[0, [0, 12, 25]] == pytest.approx(np.array(expected), abs=tolerance)


def test_bfloat16_is_close_to_float32(monkeypatch):
    monkeypatch.setenv("PLAINFUSE_PRECISION", "bfloat16")
    (losses,) = LanguageModel(Models().language_model).losses(["A cat sat on the mat."])
    assert 1e-4 < abs(np.mean(losses) - 4.6379) < 0.05


def test_older_names_of_weights_are_read(tmp_path):
    save_file({"bert.LayerNorm.gamma": np.ones(1), "bert.LayerNorm.beta": np.zeros(1)}, tmp_path / "a")
    assert dict(StoredWeights(tmp_path / "a")) == {"LayerNorm.weight": [1], "LayerNorm.bias": [0]}


def test_a_checkpoints_config_is_honoured_or_refused():
    config = {"model_type": "bert", "hidden_act": "relu"}
    assert np.array(Bert(config, {}).activation(np.float32([-1, 2]))).tolist() == [0, 2]
    for key, value in {"hidden_act": "mish", "position_embedding_type": "relative_key"}.items():
        with pytest.raises(InputError, match=value):
            Bert(config | {key: value}, {})
