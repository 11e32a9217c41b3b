"""Step 1: cut a text into passages, and gather the whole texts proposed for each."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from plainfuse.guards.case import Reason
from plainfuse.guards.junk import junk, unwrapped
from plainfuse.guards.prose import not_prose
from plainfuse.pipeline.records import Candidate, Passage, Work
from plainfuse.rewriting import calls
from plainfuse.rewriting.controls import CONTROLS
from plainfuse.settings import Settings
from plainfuse.text.parser import parse
from plainfuse.text.sentences import sentence_spans
from plainfuse.text.surface import Span
from plainfuse.text.tokens import terms


def propose(work: Work, settings: Settings) -> Work:
    if work.approved:
        return work
    source = work.source.strip()
    rewrites = _usable(source, work.rewrites, settings) if settings.reads_rewrites else []
    proposed = [_rewrite(source, text, number, settings) for number, text in enumerate(rewrites, start=1)]
    spans = sentence_spans(work.source)
    # Finding junk takes a parse, so it is done here only where it decides what happens next.
    decides = settings.guards.enabled and (len(spans) > 1 or settings.asks_the_model)
    refused = _if_all_junk(source, proposed) if decides else []
    if proposed and not refused:
        return replace(work, rewrites=(), passages=(_passage(work.source.index(source), source, proposed, settings),))
    passages = [
        _passage(start, work.source[start:end], [] if at else refused, settings)
        for at, (start, end) in enumerate(spans)
    ]
    if settings.asks_the_model:
        passages = [each if each.skipped else _with_the_models(each, settings) for each in passages]
    return replace(work, rewrites=(), passages=tuple(passages))


def _if_all_junk(source: str, proposed: Sequence[Candidate]) -> list[Candidate]:
    """The rewrites with their reasons, if each is junk, such as another model's refusal; else none of them."""
    refused = []
    for each in proposed:
        parses = [] if each.stopped else parse([source, each.text])
        if not (reason := each.stopped or junk(parses[0], parses[1])):
            return []
        refused.append(replace(each, stopped=reason))
    return refused


def _with_the_models(passage: Passage, settings: Settings) -> Passage:
    written = calls.rewrites(settings.models, passage.source, CONTROLS[: settings.rewriter.rewrites])
    new = [text for text in dict.fromkeys(written) if text and text not in (each.text for each in passage.candidates)]
    proposed = (whole(text, "model", f"model {number}") for number, text in enumerate(new, start=1))
    return replace(passage, candidates=(*passage.candidates, *proposed))


def _passage(start: int, source: str, proposed: list[Candidate], settings: Settings) -> Passage:
    if kind := not_prose(source) if settings.guards.enabled else None:
        proposed = [replace(each, stopped=Reason(kind, "the source is left as it is")) for each in proposed]
    return Passage(start, (whole(source, "source"), *proposed), kind)


def whole(text: str, origin: str, name: str | None = None) -> Candidate:
    return Candidate(text, origin, (Span(text, name or origin),))


def _usable(source: str, rewrites: Iterable[str | None], settings: Settings) -> list[str]:
    """Distinct rewrites, sorted. One that differs from the source only in case or spacing is a copy."""
    distinct = {text.strip() for text in rewrites if text and text.strip()}
    if settings.guards.enabled:
        distinct = {unwrapped(source, text) for text in distinct}
    copy = terms(source)
    sample = sorted(distinct, key=lambda text: hashlib.sha256(text.encode(errors="replace")).digest())
    return sorted(islice((text for text in sample if terms(text) != copy), settings.limits.rewrites))


def _rewrite(source: str, text: str, number: int, settings: Settings) -> Candidate:
    name, limit = f"rewrite {number}", settings.limits.fused_characters
    if (longest := max(len(text), len(source))) > limit:  # an imported rewrite may be of any source
        reason = Reason("too_long", f"{longest:,} characters; limits.fused_characters is {limit:,}")
        shown = text if len(text) <= limit else f"{text[:limit]} [{name} is cut here]"
        return replace(whole(shown, "rewrite", name), stopped=reason)
    return whole(text, "rewrite", name)
