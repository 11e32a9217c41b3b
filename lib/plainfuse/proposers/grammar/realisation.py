"""From the chosen uses to text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from plainfuse.proposers.grammar.uses import Case, Stretch, Use
from plainfuse.text.spelling import article_before
from plainfuse.text.surface import Span, merged

_ARTICLE = re.compile(r"(?:(?<![\w(/.-])a|^A)(n?)\s+$")
_PLAIN_WORD = re.compile(r"[^\W\d][a-zà-ÿ]*(?![\w@]|[./]\w)")  # not "iPhone", and no address


def realised(source: str, uses: Iterable[Use]) -> tuple[Span, ...]:
    """The source with these uses made. Each must lie apart from any other, or within one of its stretches."""
    ordered = sorted(uses, key=lambda use: (use.start, -use.end))

    def said(start: int, end: int, around: Use | None) -> Iterator[Span | Case]:
        for use in ordered:
            if start <= use.start and use.end <= end and use is not around:
                yield Span(source[start : use.start], "source")
                yield Span("", use.rule.name)  # it names the rule, even one that only takes text out
                for piece in use.pieces:
                    if isinstance(piece, Stretch):
                        yield from said(*piece, use)
                    else:
                        yield piece if isinstance(piece, Case) else Span(piece, use.rule.name)
                start = use.end
        yield Span(source[start:end], "source")

    pieces = [span for span in _cased(said(0, len(source), None)) if span.text or span.parent != "source"]
    return tuple(_with_articles_mended(merged(pieces)))


def _cased(pieces: Iterable[Span | Case]) -> Iterator[Span]:
    """Of two wishes for one letter the first holds, as it comes from the rule that moved the other's words."""
    wish = None
    for piece in pieces:
        if isinstance(piece, Case):
            wish = wish or piece
        elif wish and piece.text:
            letter = piece.text[0].upper() if wish is Case.UPPER else piece.text[0].lower()
            yield replace(piece, text=letter + piece.text[1:]) if _PLAIN_WORD.match(piece.text) else piece
            wish = None
        else:
            yield piece


def _with_articles_mended(spans: list[Span]) -> Iterator[Span]:
    for at, span in enumerate(spans):
        if article := _ARTICLE.search(span.text):
            following = next((each.text for each in spans[at + 1 :] if each.text), "")
            word = re.match(r"[^\W\d]+", following)
            if word and (right := article_before(word[0])):
                span = replace(span, text=span.text[: article.start(1)] + right[1:] + span.text[article.end(1) :])
        yield span
