"""A document that is a text file. Each edited paragraph is read again, to be sure that new text stayed text."""

import re
from abc import abstractmethod
from collections.abc import Collection, Mapping

from plainfuse.formats.blocks import Block
from plainfuse.formats.document import NOTHING, Document, Edits, Patch
from plainfuse.formats.paragraphs import Paragraph
from plainfuse.formats.removal import removals
from plainfuse.formats.splices import applied, in_order

_MOST_TRIES = 64  # for one paragraph, so that the cost stays linear in its length


class TextDocument(Document):
    indentation = " \t"  # what may stand before a line's text

    def __init__(self, source: str, blocks: list[Block]) -> None:
        self.source = source
        super().__init__(blocks, [0, *(line_end.end() for line_end in re.finditer(r"\r\n?|\n", source))])

    @abstractmethod
    def _spelt(self, block: Block, text: str, strictly: bool) -> str:
        """New text with the escapes that it is likely to need here, or, `strictly`, all that it could need."""

    @abstractmethod
    def _read_again(self, block: Block, source: str) -> list[Block]:
        """What a reader makes of this source in that block's place."""

    def edited(self, edits: Edits, notes: Mapping[int, str] = NOTHING, tracked: bool = True) -> str:
        patches = list(self._patches(edits))
        emptied = [patch.paragraph.block for patch in patches if patch.empties]
        splices = [splice for patch in patches for splice in patch.splices]
        return applied(self.source, in_order([*splices, *removals(self.source, emptied, self.indentation)]))

    def _safe_patch(self, paragraph: Paragraph, edits: Edits) -> Patch:
        """Edits that fail together are halved. One that fails alone is written strictly, or else left out."""

        def attempt(numbers: Collection[int], whole: Collection[int]) -> Patch:
            chosen = {number: edits[number] for number in numbers}
            return self._patch(paragraph, chosen, lambda *text: self._spelt(paragraph.block, *text), whole)

        safe = Patch(paragraph, {}, [], paragraph.text)
        strict: set[int] = set()
        groups, tries = [list(edits)], 0
        while groups:
            group, tries = groups.pop(), tries + 1
            if self._reads_as_meant(patch := attempt([*safe.edits, *group], strict)):
                safe = patch
            elif len(group) > 1 and tries < _MOST_TRIES:
                groups += [group[len(group) // 2 :], group[: len(group) // 2]]
            elif self._reads_as_meant(patch := attempt([*safe.edits, *group], strict | set(group))):
                safe, strict = patch, strict | set(group)
        return safe

    def _reads_as_meant(self, patch: Patch) -> bool:
        """Markup that was opened swallows characters, and markup that was broken shows them. A typed list does not."""
        if patch.empties:
            return True
        block = patch.paragraph.block
        blocks = self._read_again(block, applied(self.source, patch.splices, block.start, block.end))
        read = [Paragraph(again) for again in blocks]
        if [again.text for again in read] != ([patch.text] if patch.text else []):
            return False
        if all(patch.edits.values()) and len(read[0].visible.breaks) < len(patch.paragraph.visible.breaks):
            return False  # the word before a break has come to end the block
        return block.role == "heading" or sum(map(_typed_items, read)) <= _typed_items(patch.paragraph)


def _typed_items(paragraph: Paragraph) -> int:
    return sum(part.marker_start < part.start for part in paragraph.parts)
