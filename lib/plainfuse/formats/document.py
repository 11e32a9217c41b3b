"""What every format offers: pieces out, and edits back in."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from types import MappingProxyType
from typing import NamedTuple

from plainfuse.formats.blocks import Block
from plainfuse.formats.changes import dropping, rewording
from plainfuse.formats.kept import holds
from plainfuse.formats.paragraphs import Paragraph
from plainfuse.formats.pieces import Piece, located_pieces
from plainfuse.formats.splices import Splice, applied, erased, in_order, reworded

Edits = Mapping[int, str | None]
NOTHING: Mapping[int, str] = MappingProxyType({})

_WHITE_SPACE = re.compile(r"[ \t\r\n\f\v\x85\u2028\u2029]+")
UNWRITABLE = re.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # no XML file may hold these


class Patch(NamedTuple):
    """The edits to one paragraph, as splices, and the visible text that they should leave."""

    paragraph: Paragraph
    edits: Edits
    splices: list[Splice]
    text: str

    @property
    def empties(self) -> bool:
        return not self.text and not self.paragraph.has_more_than_text


class Document(ABC):
    def __init__(self, blocks: Iterable[Block], lines: list[int]) -> None:
        self._lines = lines
        self.located = list(located_pieces(map(Paragraph, blocks), lines))
        self.pieces: Sequence[Piece] = tuple(located.piece for located in self.located)

    def line_at(self, offset: int) -> int:
        """From 1; in Word, the paragraph's number."""
        return bisect_right(self._lines, offset)

    @abstractmethod
    def edited(self, edits: Edits, notes: Mapping[int, str] = NOTHING, tracked: bool = True) -> str | bytes:
        """The file with each numbered piece's new text, or without the piece where that is None.

        An edit that `accepted` leaves out is passed over. Only Word has a use for `notes` and `tracked`.
        """

    def accepted(self, edits: Edits) -> dict[int, str | None]:
        """The edits that `edited` makes, as it makes them: on one line, and with no control characters.

        It leaves out an edit that changes nothing, is to a fixed piece, loses a kept phrase, or cannot be written
        without changing the markup around it.
        """
        return {number: text for patch in self._patches(edits) for number, text in patch.edits.items()}

    def prose(self, edits: Edits = NOTHING) -> str:
        """The pieces with the accepted edits, as plain paragraphs."""
        accepted = self.accepted(edits)
        paragraphs = []
        for _, block in groupby(enumerate(self.located), key=lambda pair: pair[1].piece.block):
            numbers, located = zip(*block, strict=True)
            texts = [accepted.get(number, self.pieces[number].text) for number in numbers]
            part = located[0].sentence.part
            if any(texts):
                marker = located[0].paragraph.text[part.marker_start : part.start]
                paragraphs.append(marker + " ".join(filter(None, texts)))
        return "\n\n".join(paragraphs)

    def _patches(self, edits: Edits) -> Iterator[Patch]:
        allowed = dict(self._allowed(edits))
        for paragraph, numbers in groupby(allowed, key=lambda number: self.located[number].paragraph):
            patch = self._safe_patch(paragraph, {number: allowed[number] for number in numbers})
            if patch.edits:
                yield patch

    def _allowed(self, edits: Edits) -> Iterator[tuple[int, str | None]]:
        for number in sorted(edits):
            piece, text = self.pieces[number], edits[number]
            if piece.kind == "fixed" or text == piece.text:
                continue
            if text is None:
                yield number, None
                continue
            text = _WHITE_SPACE.sub(" ", UNWRITABLE.sub("", text)).strip()
            if text != piece.text and holds(piece.kept, text):
                yield number, text or None

    def _safe_patch(self, paragraph: Paragraph, edits: Edits) -> Patch:
        """A format in which text can turn into markup does more."""
        return self._patch(paragraph, edits, lambda text, is_whole: text)

    def _patch(
        self, paragraph: Paragraph, edits: Edits, spelt: Callable[[str, bool], str], whole: Collection[int] = ()
    ) -> Patch:
        """The pieces in `whole` are written anew, and not word by word. `spelt` is told which it is given."""
        sentences = {self.located[number].sentence: number for number in sorted(edits)}
        changes = list(dropping(paragraph, [sentence for sentence, number in sentences.items() if not edits[number]]))
        splices = [splice for change in changes for splice in erased(paragraph, change)]
        for sentence, number in sentences.items():
            if text := edits[number]:
                own = list(rewording(paragraph, sentence, text, by_word=number not in whole))
                splices += [
                    splice._replace(text=spelt(splice.text, number in whole))
                    for splice in reworded(paragraph, sentence, own)
                ]
                changes += own
        in_text_order = sorted(changes, key=lambda change: change[:2])
        return Patch(paragraph, edits, in_order(splices), applied(paragraph.text, in_text_order))
