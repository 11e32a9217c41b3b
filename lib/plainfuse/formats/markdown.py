"""A Markdown document, and how new text is written in it."""

import re

from plainfuse.formats.blocks import Block
from plainfuse.formats.front_matter import body_start
from plainfuse.formats.html import html_blocks, spelt_in_html
from plainfuse.formats.markdown_blocks import LABEL, Reader, defined_labels, normal_label
from plainfuse.formats.templates import OPENS_A_TAG
from plainfuse.formats.text_document import TextDocument
from plainfuse.formats.typed_lists import MARKER

# What a block is put inside, to be read again by itself.
_SURROUNDINGS = {
    "markdown": ("", ""),
    "markdown item": ("- ", ""),
    "markdown heading": ("# ", ""),
    "markdown cell": ("| ", " |\n|-|"),
}

_DASHES_BELOW = re.compile(r"[ \t#]*\r?\n[ \t>]*-+[ \t\r]*$", re.M)
# Sparing, since plain text is read as Markdown too: "R&D", "x < 5" and "5 * 3" need no backslash.
_LIKELY_MARKUP = re.compile(
    r"[`|]|(?<! )[*~]|[*~](?! )|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/!?])|&(?=#?\w+;)|\\(?![\w ])|(?<=\])\(|"
    + OPENS_A_TAG
)
_ANY_MARKUP = re.compile(r"[\\`*_\[\]<&|~$#{]|^[-+>=(:!]|!$|(?<=\])\(")


class Markdown(TextDocument):
    indentation = " \t>"

    def __init__(self, source: str) -> None:
        reader = Reader(source, body_start(source))
        self._labels = reader.footnotes | defined_labels(reader.masked)
        super().__init__(source, reader.blocks)

    def _spelt(self, block: Block, text: str, strictly: bool) -> str:
        if block.syntax == "html":
            return spelt_in_html(text, strictly)
        escaped = (_ANY_MARKUP if strictly else _LIKELY_MARKUP).sub(r"\\\g<0>", text)
        if strictly and (MARKER.match(text + " A") or re.match(r"\d+[.)](?: |$)", text)):
            escaped = re.sub(r"^(\S+)([.)])(?=\s|$)", r"\1\\\2", escaped)
        # Above a line of dashes, some parsers take even an escaped bar for a table.
        return escaped.replace("\\|", "&#124;") if _DASHES_BELOW.match(self.source, block.end) else escaped

    def _read_again(self, block: Block, source: str) -> list[Block]:
        unindented = re.sub(r"(?<=[\r\n])[ \t>]+", "", source)
        if block.syntax == "html":
            ends_early = re.search(r"\n\r?\n", unindented)  # at a blank line
            return [] if ends_early else html_blocks(unindented)
        before, after = _SURROUNDINGS[block.syntax]
        labels = [label for label in dict.fromkeys(LABEL.findall(unindented)) if normal_label(label) in self._labels]
        definitions = "".join(f"\n\n[{label}]: {'' if label.startswith('^') else '#'}" for label in labels)
        return Reader(before + unindented + after + definitions, 0).blocks
