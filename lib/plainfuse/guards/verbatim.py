"""Links, addresses, codes, quoted titles and a publisher's protected terms stay whole."""

import re

from plainfuse.guards.case import Case, Reason
from plainfuse.text.glossary import term_pattern

# A link, an e-mail address, a telephone number, or code in backticks.
ADDRESS = re.compile(
    r"`[^`]+`|(?:https?://|www\.)[^\s<>\"]*[\w/]|(?<![\w.+-])[\w.+-]+@[\w.-]+\w"
    r"|(?<![\w.-])[\w.-]+\.(?:com|org|net|gov|edu|uk|info)\b(?:/[^\s<>\"]*[\w/])?|(?<!\d)[0+]\d[\d -]{6,14}\d"
)
# Markdown and HTML inside a sentence: links, images, footnote marks, emphasis, tags.
MARKUP = re.compile(
    r"!?\[[^\]\n]*\](?:\([^)\n]*\)|\[[^\]\n]*\])|\[\^\w+\]|(?:\*+|~~|\b_+)\w[^*_~]*(?:\*+|~~|_+\b)|</?[a-z][^<>\n]*>"
)
_CODE = re.compile(r"\b[A-Z]+[-/]?\d[\w/-]*\b|\b\d+[A-Z]+\b(?<![AP]M)|\b\d+(?:\(\w+\))+")
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')


def verbatim(case: Case) -> Reason | None:
    source, text = case.source.text, case.candidate.text
    for pattern in (ADDRESS, MARKUP):
        if changed := set(pattern.findall(source)) ^ set(pattern.findall(text)):
            return Reason("verbatim", f"{min(changed)} was changed, dropped or added")
    if invented := set(_CODE.findall(text)) - set(_CODE.findall(source)):
        return Reason("verbatim", f"{min(invented)} is not in the source")
    quoted = [_bare(quote) for quote in _QUOTED.findall(source)]
    for quote in map(_bare, _QUOTED.findall(text)):
        cut = any(quote != whole and quote in whole for whole in quoted)
        if quote not in quoted and (cut or quote not in _bare(source)):
            return Reason("verbatim", f'the quoted "{quote}" is not as in the source')
    return None


def _bare(quote: str) -> str:
    return " ".join(re.findall(r"\w+", quote.lower()))


def protected_terms(case: Case) -> Reason | None:
    for term in case.settings.glossary.protect:
        found = term_pattern(term).search(case.source.text)
        if found and found.group()[1:] not in (now[1:] for now in term_pattern(term).findall(case.candidate.text)):
            return Reason("glossary", f"{found.group()} is protected")
    return None
