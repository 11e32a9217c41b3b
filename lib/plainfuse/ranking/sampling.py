"""Which of a source's candidates to have rated."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def best_of_each_decile(ranked: Sequence[T]) -> list[T]:
    """Ten that span the ranker's opinion, best first, or all of fewer (Schwarzer 2018, section 3.5.8)."""
    return [ranked[at] for at in sorted({tenth * len(ranked) // 10 for tenth in range(10)})] if ranked else []
