"""Lists and titles that were typed into a paragraph, and that no parser knows: "(a)", "2.1", "•"."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from plainfuse.formats.visible import Visible
from plainfuse.text.lexicon import word_list

MARKER = re.compile(
    r"(?:[•◦▪■□●○‣·\uf0a7\uf0b7]|[-*+–—]"
    r"|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,6}|[IVX]{2,6})\)|\((?P<doubled>[a-z])(?P=doubled)\)"
    r"|(?:\d{1,3}|[a-uw-z]|[ivx]{2,6})\."  # "v." is "versus"
    r"|(?:\d{1,3}(?:\.\d{1,3}){1,5}\.?|(?:[A-Z]|[IVX]{2,6})\.)(?=\s[A-Z](?!\.))"  # not "1.5 mg", "E. coli"
    r")\s+(?=\S)"
)
_ENDS_A_CLAUSE = re.compile(r"(?:[.:;!?—][\"'”’)]*|[;,] (?:and|or))$")
_SHORT_LINE = 60  # characters; no common wrap width is below it
_TITLE_WORDS = 10


class Part(NamedTuple):
    """A stretch of a block's text. The marker, if there is one, runs from `marker_start` to `start`."""

    marker_start: int
    start: int
    end: int
    is_title: bool = False


def parts(visible: Visible, has_titles: bool, is_marked: Callable[[int], bool]) -> list[Part]:
    """The block, cut at each typed item and title. `is_marked` says whether markup runs across a place."""
    text = visible.text
    line_ends = [at for at in sorted(visible.line_ends | visible.breaks) if not is_marked(at)]
    starts = [0, *(at + 1 for at in line_ends)]
    lines = [text[start:end] for start, end in zip(starts, [*line_ends, len(text)], strict=True)]
    markers = [_marker_end(visible, start, is_marked) for start in starts]
    last_marked = max((number for number, marker in enumerate(markers) if marker), default=0)
    width = max(map(len, lines))

    def openings() -> Iterator[tuple[int, int, bool]]:
        in_item = after_title = False
        for number, (start, line, marker) in enumerate(zip(starts, lines, markers, strict=True)):
            above = lines[number - 1] if number else ""
            is_fresh = not number or after_title or bool(_ENDS_A_CLAUSE.search(above[-8:]))
            # A wrapped line may open with the "(b)" of "paragraph (b)", so a marker needs other evidence.
            opens_a_series = len(above) < _SHORT_LINE and number < last_marked
            is_bullet = not line[:1].isascii() and line[:1] not in "–—"
            follows_an_item = in_item and markers[number - 1] is not None
            below = lines[number + 1] if has_titles and start + len(line) in visible.line_ends else ""
            is_title = is_fresh and not in_item and not marker and _is_title(line, below, width)
            if marker and (is_fresh or is_bullet or follows_an_item or opens_a_series or start - 1 in visible.breaks):
                in_item = True
                yield start, marker, False
            elif not number or is_title or after_title or (in_item and _leaves_the_list(above, line, width)):
                in_item = False
                yield start, start, is_title
            after_title = is_title

    found: list[tuple[int, int, bool]] = []
    for opening in openings():
        if not found or opening[0] > found[-1][1]:  # a tab after a marker opens no second part
            found.append(opening)
    ends = [*(marker_start - 1 for marker_start, _, _ in found[1:]), len(text)]
    return [Part(first, start, end, is_title) for (first, start, is_title), end in zip(found, ends, strict=True)]


def style_of(marker: str, previous: str) -> str:
    """What the markers of one list share: "(a)" for "(c)", and "(i)" for "(iv)". After "(h)", "(i)" is a letter."""
    count, previous_count = (text.strip("(). ") for text in (marker, previous))
    if not count.isalpha():
        return re.sub(r"\d+", "1", marker.strip())
    is_next_letter = len(count) == len(previous_count) == 1 and ord(count) == ord(previous_count) + 1
    first = "i" if set(count.lower()) <= set("ivx") and not is_next_letter else "a"
    return marker.strip().replace(count, first.upper() if count.isupper() else first)


def could_be_title(line: str) -> bool:
    words = line.split()
    is_unfinished = not line[-1:].isalnum() and not line.endswith(")")
    return 0 < len(words) <= _TITLE_WORDS and not is_unfinished and not line[0].islower()


def _marker_end(visible: Visible, start: int, is_marked: Callable[[int], bool]) -> int | None:
    if not (marker := MARKER.match(visible.text, start)):
        return None
    last = start + len(marker[0].rstrip()) - 1
    is_escaped = visible.text[last].isascii() and visible.end_of(last) - visible.start_of(last) > 1
    return None if is_escaped or is_marked(last + 1) else marker.end()


def _ends_early(line: str, below: str, width: int) -> bool:
    """Whether the line has ample room for the next word, so that wrapping did not end it."""
    return len(line) + len(below.partition(" ")[0]) < 0.75 * width


def _is_title(line: str, below: str, width: int) -> bool:
    if not (below[:1].isupper() and could_be_title(line)):
        return False
    return _ends_early(line, below, width) and line.split()[-1].lower() not in word_list("stopwords")


def _leaves_the_list(above: str, line: str, width: int) -> bool:
    return above.endswith(".") and line[:1].isupper() and _ends_early(above, line, width)
