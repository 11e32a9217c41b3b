"""Texts in pieces, with the words that a check doubts set apart."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, Literal, NamedTuple

from plainfuse.text.differences import stretches

Findings = Iterable[Mapping[str, Any]]  # as the tables hold them


class Marked(NamedTuple):
    change: Literal["same", "cut", "new"]
    text: str
    is_doubtful: bool = False


def doubted(text: str, side: str, findings: Findings) -> list[Marked]:
    """One side of a pair, whole."""
    return list(_pieces("same", text, _flags(text, side, findings)))


def marked_changes(source: str, text: str, findings: Findings) -> list[Marked]:
    """The pieces that are not new spell the source, and those that are not cut spell the text."""
    findings, found = list(findings), []
    old, new = _flags(source, "source", findings), _flags(text, "text", findings)
    for is_same, i, j, k, m in stretches(source, text):
        if is_same:
            found += _pieces("same", source[i:j], list(map(max, old[i:j], new[k:m])))
        else:
            found += [*_pieces("cut", source[i:j], old[i:j]), *_pieces("new", text[k:m], new[k:m])]
    return found


def doubts(source: str, text: str, findings: Findings) -> list[str]:
    """Each finding in a line, with its words unless the reason gives them or they are all of the text."""
    lines = []
    for finding in findings:
        whole = source if finding["side"] == "source" else text
        words = whole[finding["start"] : finding["end"]].strip()
        is_told = words in finding["reason"] or words == whole.strip()
        lines.append(finding["reason"] + ("" if is_told else f' (at "{words}")'))
    return list(dict.fromkeys(lines))


def _flags(text: str, side: str, findings: Findings) -> list[bool]:
    flags = [False] * len(text)
    for finding in (each for each in findings if each["side"] == side):
        place = slice(finding["start"], finding["end"])
        flags[place] = [True] * len(flags[place])
    return flags


def _pieces(change: Literal["same", "cut", "new"], text: str, flags: list[bool]) -> Iterator[Marked]:
    for is_doubtful, run in groupby(zip(flags, text, strict=True), key=lambda pair: pair[0]):
        yield Marked(change, "".join(letter for _, letter in run), is_doubtful)
