"""From a derivation to text."""

import re
from collections.abc import Collection
from dataclasses import replace

from plainfuse.proposers.grammar.forest import Node, Option
from plainfuse.text.spelling import article_before
from plainfuse.text.surface import Span, joined, typeset


def realised(source: str, root: Node, derivation: Collection[Option]) -> tuple[Span, ...]:
    """The main sentence, then each one that was split off, in the source's order."""
    later: list[tuple[int, list[Span]]] = []
    last: list[Span] = []

    def said(node: Node) -> list[Span]:
        option = next(option for option in node.options if option in derivation)
        start, end = option.body or (0, 0)
        body = []
        for child in option.children:
            body += [Span(source[start : child.start], "source"), *said(child)]
            start = child.end
        body.append(Span(source[start:end], "source"))
        if not option.rule:
            return body
        if option.kind == "split":
            later.append((node.start, [Span(f"{option.text} ".lstrip(), option.rule.name), *body]))
        elif option.kind == "reorder":
            text = joined(body)
            last.append(Span(f" {text[0].lower()}{text[1:]}", option.rule.name))
        # An empty span stays where text was taken out, to name the rule that did it.
        return [Span(option.text if option.kind == "substitute" else "", option.rule.name)]

    main = said(root)
    if last:
        stop = main[-1].text[-1:] if main[-1].text.endswith((".", "!", "?")) else ""
        main = [*main[:-1], replace(main[-1], text=main[-1].text.removesuffix(stop)), *last]
    spans = _sentence(main, source)
    for _, pieces in sorted(later, key=lambda each: each[0]):
        first, *rest = _sentence(pieces, "A.")
        spans = [
            *(spans if source.endswith((".", "!", "?", '"', "”")) else _sentence(spans, "A.")),
            replace(first, text=f" {first.text}"),
            *rest,
        ]
    return tuple(spans)


def _sentence(pieces: list[Span], like: str) -> list[Span]:
    gone = [piece for piece in pieces if not piece.text and piece.parent != "source"]
    spans = [piece for piece in pieces if piece.text]
    for at, span in enumerate(spans[:-1]):
        article, word = re.search(r"\b([Aa])n?\s*$", span.text), re.match(r"\s*([^\W\d]+)", joined(spans[at + 1 :]))
        if article and word and (right := article_before(word[1])) and (article[1] == "a" or not article.start()):
            spans[at] = replace(span, text=re.sub(r"\b([Aa])n?(\s*)$", rf"\g<1>{right[1:]}\2", span.text))
    return [*typeset(spans, like), *gone] if spans else []
