"""Words that a model cannot spell, or might miscopy, go through it under another name."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import count

from plainfuse.text.literals import ADDRESS, MARKUP, literal_spans

# A link or markup, or a word without the punctuation at its ends.
_UNIT = re.compile(rf"""{ADDRESS.pattern}|{MARKUP.pattern}|(?P<word>[^\s"“(\[](?:\S*[^\s"”)\].,;:!?])?)""")


class StandIns:
    def __init__(self, source: str, can_spell: Callable[[str], bool]) -> None:
        self._originals: dict[str, str] = {}
        names: dict[str, str] = {}

        def replaced(unit: re.Match[str]) -> str:
            word = unit.group()
            if unit["word"] and can_spell(word) and not _is_literal(word):
                return word
            if word not in names:
                free = (name for name in _names_for(word) if name not in source and name not in self._originals)
                names[word] = next(filter(can_spell, free))
                self._originals[names[word]] = word
            return names[word]

        self.text = _UNIT.sub(replaced, source)

    def applied(self, text: str) -> str:
        """A rewrite of the source, with the same stand-ins."""
        names = {word: name for name, word in self._originals.items()}
        return _UNIT.sub(lambda unit: names.get(unit.group(), unit.group()), text)

    def restored(self, text: str) -> str:
        if not self._originals:
            return text
        names = "|".join(map(re.escape, self._originals))
        return re.sub(rf"(?<!\w)(?:{names})(?!\w)", lambda name: self._originals[name.group()], text)


def _names_for(word: str) -> Iterator[str]:
    """The word without its accents, which keeps what it says of the sentence, and then mere labels."""
    bare = "".join(part for part in unicodedata.normalize("NFKD", word) if not unicodedata.combining(part))
    if bare.isascii() and bare.isalpha():
        yield bare
    yield from (f"X{number}" for number in count(1))


def _is_literal(word: str) -> bool:
    return not word.isalnum() and any(kind in ("placeholder", "path") for _, _, kind in literal_spans(word))
