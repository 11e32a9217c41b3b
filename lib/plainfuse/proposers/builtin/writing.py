"""The built-in writer as a proposer. Keras is imported only when it is asked."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from plainfuse.checks.risk import SURPRISE
from plainfuse.models.adapter import OPEN, Codes, adapter_and_base, load_adapter
from plainfuse.proposers.builtin.controls import CONTROLS, FULL_CONTROLS, SHORTER, Control, control_of
from plainfuse.proposers.builtin.copying import deletes, keeps_literals
from plainfuse.proposers.builtin.stand_ins import StandIns
from plainfuse.proposers.protocol import DELETES, Brief, Proposal
from plainfuse.settings import Models, Settings
from plainfuse.text.surface import Span


def built_in_rewrites(briefs: Sequence[Brief], settings: Settings) -> list[list[Proposal]]:
    adapter, _ = adapter_and_base(settings.models)
    can_choose = load_adapter(adapter).weights["controls"][OPEN].any()
    controls = list((CONTROLS if can_choose else FULL_CONTROLS)[: settings.rewriter.rewrites])
    controls += [SHORTER] if any(map(settings.allows_deletion, settings.levels)) else []
    found = written([brief.source for brief in briefs], controls, settings.models)
    return [list(_proposals(brief, texts, adapter, settings)) for brief, texts in zip(briefs, found, strict=True)]


def _proposals(brief: Brief, texts: Mapping[str, float], author: str, settings: Settings) -> Iterator[Proposal]:
    distinct = (text for text in texts if text not in ("", brief.source))
    for number, text in enumerate(distinct, start=1):
        if not settings.rewriter.verify or keeps_literals(brief.source, text):
            features = {SURPRISE: round(math.log1p(texts[text]), 1)}
            features |= {DELETES: 1.0} if settings.rewriter.verify and deletes(brief.source, text) else {}
            yield Proposal((Span(text, f"model {number}"),), "model", author, features)


def written(sources: Sequence[str], controls: Sequence[Control], models: Models) -> list[dict[str, float]]:
    """For each source, its rewrites in the order of the controls, each with the writer's surprise at it."""
    from plainfuse.backends.keras.writer import can_spell, writer

    model = writer(*adapter_and_base(models))
    stand_ins = [StandIns(source, partial(can_spell, model.tokenizer)) for source in sources]
    found = model.write([each.text for each in stand_ins], [control.codes for control in controls])
    return [
        {each.restored(text): surprise for text, surprise in texts.items()}
        for each, texts in zip(stand_ins, found, strict=True)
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
