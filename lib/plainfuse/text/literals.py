"""Stretches of a sentence that are not words, and must come through as they are."""

import re

# A link, an e-mail address, a telephone number, or code in backticks.
ADDRESS = re.compile(
    r"`[^`]+`|(?:https?://|www\.)[^\s<>\"]*[\w/]|(?<![\w.+-])[\w.+-]+@[\w.-]+\w"
    r"|(?<![\w.-])[\w.-]+\.(?:com|org|net|gov|edu|uk|info)\b(?:/[^\s<>\"]*[\w/])?|(?<!\d)[0+]\d[\d -]{6,14}\d"
)
# Markdown and HTML inside a sentence: links, images, footnote marks, emphasis, tags.
MARKUP = re.compile(
    r"!?\[[^\[\]\n]*\](?:\([^)\n]*\)|\[[^\]\n]*\])|\[\^\w+\]|(?:\*{1,3}|~~|\b_+)[^\W_][^*_~]*(?:\*+|~~|_+\b)"
    r"|</?[a-z][^<>\n]*>"
)
# {x}, {{x}}, {% x %}, ${x}, $NAME, %s, %1$s, %(x)s, %NAME%, <x>, <<x>>, «x», [X], [[x]], and a blank to fill in.
_PLACEHOLDER = re.compile(
    r"[$#%]?\{{1,3}[^{}\n]*\}{1,3}|\$[A-Za-z_]\w*|%\(\w+\)[-#0+]?\d*(?:\.\d+)?[a-z]|%[A-Za-z_]\w*%"
    r"|(?<![\w%])%(?:\d+\$)?[-#0+]?\d*(?:\.\d+)?[sdifr@](?!\w)|<{1,2}[A-Za-z_%][^<>\n]*(?<!\s)>{1,2}|«[^«»\n]*»"
    r"|\[{1,2}[^\[\]\n]+\]{1,2}|_{3,}"
)
_FILE_ENDING = (
    r"\.(?:txt|md|pdf|docx?|xlsx?|pptx?|odt|rtf|csv|tsv|json|xml|ya?ml|toml|html?|png|jpe?g|zip|exe|py|js|log)\b"
)
# A file's name, or a path that a root or backslash marks as one: "and/or" and "mg/kg/day" are words.
_PATH = re.compile(
    rf"(?<![\w./\\~:-])(?:(?:[A-Za-z]:)?[\w./\\~-]*\w{_FILE_ENDING}|(?:~|\.\.?)?/[\w.-]+(?:/[\w.-]*)*(?<!\.)"
    r"|(?:[A-Za-z]:)?[\w.-]*\\[\w.\\-]*\w)"
)
_PART = (
    r"(?:sub-?)?(?:sections?|paragraphs?|paras?\.?|clauses?|chapters?|parts?|titles?|articles?|rules?|regulations?"
    r"|schedules?|append(?:ix|ices)|annex(?:es)?|exhibits?|tables?|figures?|forms?|comments?|items?|box(?:es)?)"
)
_IN_BRACKETS = r"\(\w{1,5}\)"
_LABEL = rf"(?:(?:\d\w*(?:[.:–-]\d\w*)*|(?-i:[A-Z]{{1,3}}-?\d\w*|[IVX]+\b|[A-Z]\b))|{_IN_BRACKETS})(?:{_IN_BRACKETS})*"
_MORE_LABELS = rf"(?:(?:,?\s(?:to|through|and|or)\s|,\s|\s?[–-]\s?|\s(?=\()){_LABEL})*"
# "paragraphs (6) to (8)", "§ 1026.5(b)", "15 U.S.C. 1692c", "12(3)(b)", and the label of a list's item.
_REFERENCE = re.compile(
    rf"(?:\b{_PART}\s|§§?\s?|\b\d+\s(?:U\.?S\.?C|C\.?F\.?R)\.?\s(?:§§?\s?|part\s)?){_LABEL}{_MORE_LABELS}"
    rf"|(?<![\w.])\d[\w.]*(?:{_IN_BRACKETS})+|(?<!\S)\((?:\d{{1,2}}|(?-i:[A-Za-z]|[ivx]+))\)(?:{_IN_BRACKETS})*",
    re.I,
)
# A quotation may have begun in an earlier sentence, or go on into a later one. An inch mark or an apostrophe is none.
_QUOTATION = re.compile(
    r"""(?<![\w.,!?])"[^"]*(?:"|$)|^[^"]*[.,!?]"(?!\w)|“[^”]*(?:”|$)|^[^“”]*(?<!\d)”"""
    r"""|(?<!\w)‘(?!\d\ds)(?:[^’]|’(?=\w))*(?:’|$)|^[^‘’]*[.!?]’"""
    r"""|(?<![\w'])'(?=\w)(?:[^']|(?<=\w)'(?=\w))*'(?!\w)"""
)
_BROKEN_WORD = re.compile(r"(?<!\w)\w+(?:[-\u00ad][ \t]*\r?\n[ \t]*|\u00ad)\w+")
# Of two kinds that cover the same stretch, the earlier one names it.
_KINDS = {
    "address": ADDRESS,
    "markup": MARKUP,
    "placeholder": _PLACEHOLDER,
    "path": _PATH,
    "reference": _REFERENCE,
    "quotation": _QUOTATION,
    "broken_word": _BROKEN_WORD,
}


def literal_spans(text: str) -> list[tuple[int, int, str]]:
    """The start, end and kind of each stretch, in order. Those that overlap become one, of the first one's kind."""
    found = [(*match.span(), kind) for kind, pattern in _KINDS.items() for match in pattern.finditer(text)]
    spans: list[tuple[int, int, str]] = []
    for start, end, kind in sorted(found, key=lambda span: (span[0], -span[1])):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]), spans[-1][2])
        else:
            spans.append((start, end, kind))
    return spans


def literal_offsets(text: str) -> set[int]:
    """The offset of each character in those stretches."""
    return {offset for start, end, _ in literal_spans(text) for offset in range(start, end)}
