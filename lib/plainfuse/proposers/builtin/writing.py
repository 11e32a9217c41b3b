"""The pipeline's two uses of the built-in writer. Keras is imported only when one is made."""

from collections.abc import Sequence
from functools import cache, partial

from plainfuse.models.adapter import Codes
from plainfuse.proposers.builtin.controls import CONTROLS, Control, control_of
from plainfuse.proposers.builtin.stand_ins import StandIns
from plainfuse.proposers.protocol import Brief, Proposal
from plainfuse.settings import Models, Settings
from plainfuse.text.surface import Span

_EXPECTED = 4.0  # nats; a token that costs less is no surprise


def built_in_rewrites(briefs: Sequence[Brief], settings: Settings) -> list[list[Proposal]]:
    found = written([brief.source for brief in briefs], CONTROLS[: settings.rewriter.rewrites], settings.models)
    new = (
        [text for text in dict.fromkeys(texts) if text not in ("", b.source)]
        for b, texts in zip(briefs, found, strict=True)
    )
    return [
        [Proposal((Span(text, f"model {n}"),), "model", settings.models.rewriter) for n, text in enumerate(texts, 1)]
        for texts in new
    ]


def written(sources: Sequence[str], controls: Sequence[Control], models: Models) -> list[list[str]]:
    from plainfuse.backends.keras.writer import can_spell, writer

    model = writer(models.rewriter_base, models.rewriter)
    stand_ins = [StandIns(source, partial(can_spell, model.tokenizer)) for source in sources]
    found = model.write([each.text for each in stand_ins], [control.codes for control in controls])
    return [list(map(each.restored, texts)) for each, texts in zip(stand_ins, found, strict=True)]


def surprises(asked: Sequence[tuple[str, Sequence[str]]], models: Models) -> list[list[float]]:
    """For each source and its texts, how far each goes where the writer would not."""
    from plainfuse.backends.keras.writer import writer

    coded = [(source, [(text, control_of(source, text).codes) for text in texts]) for source, texts in asked]
    return [
        [round(sum(max(0.0, loss - _EXPECTED) for loss in losses) ** 0.5, 3) for losses in found]
        for found in writer(models.rewriter_base, models.rewriter).losses(coded)
    ]


def taught(pairs: Sequence[tuple[str, str]], base: str) -> list[tuple[str, str, Codes]]:
    """Pairs as the writer meets them: with stand-ins, and with the control that the rewrite answers to."""
    from plainfuse.backends.keras.checkpoint import load_checkpoint
    from plainfuse.backends.keras.writer import can_spell

    spells = cache(partial(can_spell, load_checkpoint(base, "t5").tokenizer))
    stand_ins = (StandIns(source, spells) for source, _ in pairs)
    return [
        (each.text, each.applied(text), control_of(source, text).codes)
        for each, (source, text) in zip(stand_ins, pairs, strict=True)
    ]
