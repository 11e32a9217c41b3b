import pytest
from hypothesis import given
from hypothesis import strategies as st

from plainfuse import ModelError
from plainfuse.backends.keras import batching
from plainfuse.backends.keras.batching import in_batches, padded, token_budget


@given(st.lists(st.integers(0, 3000)))
def test_batches_keep_to_the_budget_and_answers_keep_their_order(lengths):
    seen = []
    assert in_batches(lengths, int, lambda batch: seen.append(batch) or [-n for n in batch]) == [-n for n in lengths]
    assert all(len(batch) == 1 or len(batch) * max(batch) <= token_budget() for batch in seen)
    assert [n for batch in seen for n in batch] == sorted(lengths, reverse=True)


def test_running_out_of_memory_halves_the_batch():
    def run(batch, room=3):
        sizes.append(len(batch))
        if len(batch) > room:
            raise MemoryError
        return batch

    sizes = []
    assert in_batches([10] * 8, int, run) == [10] * 8
    assert sizes == [8, 4, 2, 2, 2, 2]
    with pytest.raises(ModelError, match="out of memory on one text"):
        in_batches([10] * 2, int, lambda batch: run(batch, room=0))


def test_where_each_shape_is_compiled_there_are_few(monkeypatch):
    monkeypatch.setattr(batching, "has_fixed_shapes", lambda: True)
    shapes = {padded([[1] * length] * rows).shape for rows in range(1, 33) for length in range(1, 129, 7)}
    assert shapes == {(rows, length) for rows in (8, 16, 32) for length in (32, 64, 128)}
