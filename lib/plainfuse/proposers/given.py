"""The rewrites that came with a text: people's, or another system's."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice

from plainfuse.checks.rules.junk import unwrapped
from plainfuse.proposers.protocol import Brief, Proposal, Rewrite
from plainfuse.settings import Settings
from plainfuse.text.surface import Span
from plainfuse.text.tokens import terms


def given_rewrites(briefs: Sequence[Brief], settings: Settings) -> list[list[Proposal]]:
    return [
        [
            Proposal((Span(each.text, f"rewrite {number}"),), "rewrite", each.author)
            for number, each in enumerate(brief.rewrites, start=1)
        ]
        for brief in briefs
    ]


def usable(source: str, rewrites: Iterable[Rewrite], settings: Settings) -> tuple[Rewrite, ...]:
    """Distinct rewrites, sorted. One that differs from the source only in case or spacing is a copy."""
    if not settings.reads_rewrites:
        return ()
    authors: defaultdict[str, set[str]] = defaultdict(set)
    for each in rewrites:
        if text := (each.text or "").strip():
            text = unwrapped(source, text) if settings.guards.enabled else text
            authors[text].update([each.author] if each.author else [])
    copy = terms(source)
    sample = sorted(authors, key=lambda text: hashlib.sha256(text.encode(errors="replace")).digest())
    texts = sorted(islice((text for text in sample if terms(text) != copy), settings.limits.rewrites))
    return tuple(Rewrite(text, ", ".join(sorted(authors[text])) or None) for text in texts)
