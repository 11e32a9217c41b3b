"""The pipeline's two uses of the rewriter. Keras is imported only when one is made."""

from collections.abc import Sequence

from plainfuse.rewriting.controls import Control
from plainfuse.settings import Models

_EXPECTED = 4.0  # nats; a token that costs less is no surprise


def rewrites(models: Models, source: str, controls: Sequence[Control]) -> list[str]:
    from plainfuse.neural.rewriter import rewriter

    return rewriter(models.rewriter_base, models.rewriter).rewrites(source, controls)


def surprises(models: Models, source: str, texts: Sequence[str]) -> list[float]:
    """How far each text goes where the rewriter, which learnt from faithful rewrites, would not.

    This is what a wrong word and a slip of grammar have in common, and no rule sees most of them. On labelled
    outputs the chance of a fault grew with the square root of the excess loss.
    """
    from plainfuse.neural.rewriter import rewriter

    found = rewriter(models.rewriter_base, models.rewriter).losses(source, texts)
    return [round(sum(max(0.0, loss - _EXPECTED) for loss in losses) ** 0.5, 3) for losses in found]
