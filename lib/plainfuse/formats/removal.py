"""Taking emptied paragraphs, items and lists out of a text file, with their markers and their lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plainfuse.formats.blocks import Block, Container
from plainfuse.formats.splices import Splice

_REST_OF_LINE = re.compile(r"[ \t]*(?:\r\n?|\n|\Z)")
_CODE_BELOW = re.compile(r"\s*\n(?: {4}|\t)[ \t]*\S")
# CommonMark's way to hold a place. An item that opened with nothing would lose the blocks below it, and a list
# would take in indented code that came to follow it.
_PLACEHOLDER = "<!-- -->"


class _Lines(NamedTuple):
    start: int
    end: int
    blank_line: str  # to leave in their place, if nothing else would part their neighbours


def removals(source: str, emptied: Sequence[Block], indentation: str) -> Iterator[Splice]:
    whole_lines: list[_Lines] = []
    for block, container in _outermost(emptied):
        start, end = (container.start, container.end) if container else (block.start, block.end)
        end = start + len(source[start:end].rstrip())
        line_start, rest = _line_start(source, start, indentation), _REST_OF_LINE.match(source, end)
        opens_an_item = line_start is None and block.syntax in ("markdown", "markdown item", "markdown heading")
        shields_code = line_start == start and block.syntax == "markdown" and _CODE_BELOW.match(source, end)
        if opens_an_item or shields_code:
            yield Splice(start, end, _PLACEHOLDER)
        elif container and (line_start is None or not rest):
            yield Splice(start, end)
        elif container and line_start is not None and rest:
            blank_line = source[line_start:start].rstrip() + rest[0].lstrip(" \t") if container.separates else ""
            if whole_lines and not source[whole_lines[-1].end : line_start].strip(indentation + "\r\n"):
                above = whole_lines.pop()
                line_start, blank_line = above.start, above.blank_line or blank_line
            whole_lines.append(_Lines(line_start, rest.end(), blank_line))
    for lines in whole_lines:
        yield _with_blank_lines(source, lines, indentation)


def _outermost(emptied: Sequence[Block]) -> Iterator[tuple[Block, Container | None]]:
    """Each largest container that has nothing left in it, and each block whose container stays."""
    lost: Counter[Container] = Counter()
    gone: set[Container] = set()
    for block in emptied:
        container = block.container
        while container:
            lost[container] += 1
            if not container.removable or lost[container] < container.children:
                break
            gone.add(container)
            container = container.parent
    last = None
    for block in emptied:
        container = block.container if block.container in gone else None
        while container and container.parent in gone:
            container = container.parent
        if container is None or container is not last:
            yield block, container
        last = container


def _line_start(source: str, at: int, indentation: str) -> int | None:
    """None if more than indentation stands before this place."""
    while at and source[at - 1] in indentation:
        at -= 1
    return at if not at or source[at - 1] in "\r\n\ufeff" else None


def _with_blank_lines(source: str, lines: _Lines, indentation: str) -> Splice:
    """The wider of the gaps above and below stays, so the blank line after a list outlives its last item."""
    blank = indentation + "\r\n"
    first, last = lines.start, lines.end
    while first and source[first - 1] in blank:
        first -= 1
    while last < len(source) and source[last] in blank:
        last += 1
    above = source[first : lines.start].splitlines(keepends=True)[1:]
    below = [line for line in source[lines.end : last].splitlines(keepends=True) if line[-1] in "\r\n"]
    is_first, is_last = source[: min(first, 2)] in ("", "\ufeff"), last == len(source)
    if is_first or (len(above) > len(below) and not is_last):
        return Splice(lines.start, lines.end + sum(map(len, below)))
    return Splice(lines.start - sum(map(len, above)), lines.end, "" if below or is_last else lines.blank_line)
