"""A block cut into sentences, each with what its markup allows an edit to do."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from plainfuse.formats.blocks import Block, Mark
from plainfuse.formats.kept import is_inside_a_word
from plainfuse.formats.quotations import quoted
from plainfuse.formats.typed_lists import Part, parts
from plainfuse.formats.visible import Visible
from plainfuse.text.lexicon import word_list
from plainfuse.text.sentences import sentence_spans

# A piece past either limit is fixed, as comparing two texts costs the square of their size.
LONGEST_PIECE = 5_000  # characters
MOST_KEPT = 50  # phrases


class Spot(NamedTuple):
    """A mark's words in the visible text. A mark with none sits at the end of the word before it."""

    start: int
    end: int
    mark: Mark


class Kept(NamedTuple):
    """A kept phrase in the visible text, and in the source with all its markup."""

    start: int
    end: int
    source_start: int
    source_end: int


@dataclass(eq=False)
class Sentence:
    """A piece's stretch of its paragraph's visible text."""

    start: int
    end: int
    part: Part
    kept: list[Kept] = field(default_factory=list)
    is_quoted: bool = False
    is_locked: bool = False  # a locked mark touches it
    is_fixed: bool = False  # for that reason or any other


class Paragraph:
    def __init__(self, block: Block) -> None:
        self.block = block
        self.visible = Visible(block.runs)
        self.text = self.visible.text
        spots = [self._spot(mark) for mark in block.marks]
        self.spots = sorted(spot for spot in spots if spot)
        # An image that opens the block, or a template's tag, belongs to no sentence and outlives them all.
        self.has_more_than_text = None in spots or any(mark.kind == "logic" for mark in block.marks)
        if block.role == "heading":
            self.parts = [Part(0, 0, len(self.text), is_title=True)]
        else:
            has_titles = block.has_lines and block.place == "paragraph"
            self.parts = parts(self.visible, has_titles, self._interior("styled", "literal").__contains__)
        self.sentences = list(self._sentences())
        self._apply_marks()
        for number in quoted(self.text, [(sentence.start, sentence.end) for sentence in self.sentences]):
            self.sentences[number].is_quoted = True

    def spots_within(self, start: int, end: int) -> Iterator[Spot]:
        for spot in self.spots[bisect_left(self.spots, (start,)) : bisect_left(self.spots, (end + 1,))]:
            if start < spot.end <= end:
                yield spot

    def _spot(self, mark: Mark) -> Spot | None:
        first = self.visible.index(mark.start)
        start, end = self.visible.stripped(first, self.visible.index(mark.end))
        if start < end or mark.kind in ("locked", "logic"):
            return Spot(start, end, mark)
        _, word_end = self.visible.stripped(0, first)
        opens_a_line = not word_end or (word_end < first and word_end in self.visible.breaks)
        return None if opens_a_line else Spot(word_end, word_end, mark)

    def _interior(self, *kinds: str) -> set[int]:
        """The spaces that lie inside marks of these kinds."""
        inside: set[int] = set()
        reached = 0
        for start, end, mark in self.spots:
            if mark.kind in kinds and end > reached:
                inside.update(at for at in range(max(start, reached), end) if self.text[at].isspace())
                reached = end
        return inside

    def _sentences(self) -> Iterator[Sentence]:
        literal = self._interior("literal")
        dividers = [at for at in sorted(self.visible.breaks) if self._divides(at)]
        for part in self.parts:
            spans: list[tuple[int, int]] = []
            for start, end in self._spans(part, dividers):
                if spans and spans[-1][1] in literal:
                    start = spans.pop()[0]
                spans.append((start, end))
            for start, end in spans:
                if any(map(str.isalnum, self.text[start:end])):
                    yield Sentence(start, end, part)

    def _spans(self, part: Part, dividers: list[int]) -> Iterator[tuple[int, int]]:
        if part.is_title:
            yield self.visible.stripped(part.start, part.end)
            return
        cuts = dividers[bisect_left(dividers, part.start) : bisect_left(dividers, part.end)]
        for first, last in zip([part.start, *cuts], [*cuts, part.end], strict=True):
            yield from ((first + start, first + end) for start, end in sentence_spans(self.text[first:last]))

    def _divides(self, at: int) -> bool:
        """Whether a break parts two texts, as in an address, and does not fall inside a sentence."""
        word = self.text[self._word_start(at) : at]
        return not (self.text[at + 1].islower() or word.endswith(",") or word in word_list("stopwords"))

    def _word_start(self, end: int) -> int:
        return self.text.rfind(" ", 0, end) + 1

    def _apply_marks(self) -> None:
        starts, ends = [sentence.start for sentence in self.sentences], [sentence.end for sentence in self.sentences]
        own: list[list[Spot]] = [[] for _ in self.sentences]
        for spot in self.spots:
            if spot.start < spot.end:
                touched = range(bisect_right(ends, spot.start), bisect_left(starts, spot.end))
            else:
                touched = range(bisect_left(ends, spot.start), bisect_right(starts, spot.start))
            for number in touched:
                own[number].append(spot)
        for sentence, spots in zip(self.sentences, own, strict=True):
            sentence.is_locked = any(spot.mark.kind == "locked" for spot in spots)
            if sentence.end - sentence.start > LONGEST_PIECE:
                sentence.is_fixed = True
                continue
            spots = [spot for spot in spots if _matters(spot, sentence)]
            is_tangled = any(_tangles(spot, sentence) for spot in spots)
            sentence.kept = _merged(sorted(self._phrases(sentence, spots)))
            sentence.is_fixed = sentence.is_locked or is_tangled or len(sentence.kept) > MOST_KEPT

    def _phrases(self, sentence: Sentence, spots: list[Spot]) -> Iterator[Kept]:
        for start, end, mark in spots:
            if mark.kind not in ("locked", "logic"):
                phrase = self._whole_words(sentence, start if start < end else self._word_start(end), end)
                source_start, source_end = min(phrase.source_start, mark.start), max(phrase.source_end, mark.end)
                yield Kept(phrase.start, phrase.end, source_start, source_end)
        for at in self.visible.breaks.intersection(range(sentence.start, sentence.end)):
            yield self._whole_words(sentence, self._word_start(at), at)
        joints = self.visible.joints
        for at in joints[bisect_right(joints, sentence.start) : bisect_left(joints, sentence.end)]:
            yield self._whole_words(sentence, at - 2 if self.text[at - 1] == "-" else at - 1, at + 1)

    def _whole_words(self, sentence: Sentence, start: int, end: int) -> Kept:
        start, end = max(start, sentence.start), min(end, sentence.end)
        while start > sentence.start and is_inside_a_word(self.text, start):
            start -= 1
        while end < sentence.end and is_inside_a_word(self.text, end):
            end += 1
        return Kept(start, end, self.visible.start_of(start), self.visible.end_of(end - 1))


def _matters(spot: Spot, sentence: Sentence) -> bool:
    if spot.mark.kind == "logic":
        return sentence.start < spot.start < sentence.end
    surrounds = spot.start <= sentence.start and sentence.end <= spot.end
    return spot.end > sentence.start and not (spot.mark.kind == "wrapper" and surrounds)


def _tangles(spot: Spot, sentence: Sentence) -> bool:
    return spot.mark.kind == "logic" or spot.start < sentence.start or spot.end > sentence.end


def _merged(phrases: list[Kept]) -> list[Kept]:
    """Phrases that overlap or touch are one."""
    merged: list[Kept] = []
    for phrase in phrases:
        if merged and phrase.start <= merged[-1].end:
            last = merged.pop()
            source = min(last.source_start, phrase.source_start), max(last.source_end, phrase.source_end)
            phrase = Kept(last.start, max(last.end, phrase.end), *source)
        merged.append(phrase)
    return merged
