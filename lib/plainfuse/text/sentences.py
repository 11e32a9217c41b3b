"""Where sentences begin and end."""

import re

from plainfuse.text.lexicon import word_list

_BOUNDARY = re.compile(
    r"""(?<![.!?])(?P<stop>[.!?]+)["'”’)\]]*\s+(?=["'“‘(\[]*[£$€]?(?P<next>\w[\w']*))|\n[ \t\r]*\n\s*"""
)
_LAST_WORD = re.compile(r"[\w.'’]*$")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)*[^\W\d]")
_LONGEST_ABBREVIATION = 12


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The offsets of each sentence, without the white space around it. A blank line always ends one."""
    cuts = [0]
    for boundary in _BOUNDARY.finditer(text):
        if _ends_sentence(text, boundary, cuts[-1]):
            cuts.append(boundary.end())
    spans = []
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        piece = text[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _ends_sentence(text: str, boundary: re.Match[str], sentence_start: int) -> bool:
    if boundary.group().count("\n") > 1:
        return True
    following = boundary["next"]
    if following.islower() and not following[0].isdigit():
        return False
    if boundary["stop"] != ".":
        return True
    before = text[max(sentence_start, boundary.start() - _LONGEST_ABBREVIATION) : boundary.start()]
    word = _LAST_WORD.findall(before)[0].lower()
    if word.isdigit() and len(word) < 3 and before.strip() == word:
        return False  # the number of a list item
    if word in word_list("abbreviations"):
        return False
    if word in word_list("ambiguous_abbreviations") or _INITIALS.fullmatch(word):
        is_initial = len(following) == 1 and text.startswith(".", boundary.end() + 1)
        return following.lower() in word_list("sentence_openers") and not is_initial
    return True
