"""A number as a spreadsheet shows it, by its format code (ECMA-376, part 1, 18.8.31)."""

import re
from decimal import Decimal

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|E[+-]|.', re.IGNORECASE)
_PLACES = ("0", "#", "?")  # for digits; only "0" shows where the number has none
_OTHER_NOTATION = re.compile(r"General|E[+-]|[/@]|\[[<>=].*", re.IGNORECASE)  # exponents, fractions and conditions


def shown_number(number: float, code: str) -> str:
    """With the format's zeros, separators and words. It is never rounded, so two ids or ratings never become one."""
    value = Decimal(number if isinstance(number, int) else f"{number:.15g}")  # Excel's digits
    sections = _sections(code)
    has_own_sign = value < 0 and len(sections) > 1
    tokens = sections[1 if has_own_sign else 0]
    places = [at for at, token in enumerate(tokens) if token in _PLACES]
    is_scaled = bool(places) and tokens[places[-1] + 1 :][:1] == [","]  # as in thousands
    if not places or is_scaled or any(map(_OTHER_NOTATION.fullmatch, (*sections[0], *tokens))):
        return f"{value:f}"
    whole, _, fraction = f"{abs(value).scaleb(2 * tokens.count('%')):f}".partition(".")
    point = tokens.index(".") if "." in tokens else places[-1] + 1
    fraction = fraction.rstrip("0").ljust(tokens[point:].count("0"), "0")
    before = _whole_part(whole, tokens[:point], is_alone=not fraction)
    after = "".join(_literal(token) for token in tokens[point:] if token not in (*_PLACES, "."))
    sign = "-" if value < 0 and not has_own_sign else ""
    return f"{sign}{before}{'.' if fraction else ''}{fraction}{after}".strip()


def _sections(code: str) -> list[list[str]]:
    """The tokens for a positive number, then those for a negative one, if it has its own."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _whole_part(digits: str, tokens: list[str], is_alone: bool) -> str:
    """The places are filled from the right, and the first takes all the digits that are left."""
    digits = digits.lstrip("0").zfill(tokens.count("0") or is_alone)  # a 0 never comes out as nothing
    if "," in tokens:
        digits = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", digits)
    places = [at for at, token in enumerate(tokens) if token in _PLACES]
    shown = ["" if token in (*_PLACES, ",") else _literal(token) for token in tokens]
    if not places:
        return "".join(shown) + digits
    for at in reversed(places[1:]):
        digits, shown[at] = digits[:-1], digits[-1:]
    shown[places[0]] = digits
    return "".join(shown)


def _literal(token: str) -> str:
    if currency := re.match(r"\[\$([^-\]]*)", token):  # [$£-809], with the number of a locale
        return currency[1]
    if token[0] in "[_*":  # a colour, or padding
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')
