"""Reads the numbers of a text, each with its unit and bound."""

import re
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from plainfuse.text.clauses import is_negated
from plainfuse.text.cues import Cue, cues
from plainfuse.text.lexicon import data_file
from plainfuse.text.tokens import Parse, Token

_DATA = data_file("plainfuse.text", "quantities")
CALENDAR = frozenset(_DATA["calendar"]["names"].split())
_DIGITS = re.compile(r"(?:(?<![\w.])\.)?\d+(?:,\d{3}(?!\d))*(?:[.:/]\d+)*|[¼½¾]")
_FRACTIONS = {"¼": 0.25, "½": 0.5, "¾": 0.75, "1/2": 0.5, "1/4": 0.25, "3/4": 0.75}
_BEFORE_A_UNIT = ("-", "per", "°", "degrees", "working", "business", "calendar")  # as an adjective may be
_NEGATED = {"over": "at_most", "under": "at_least"}


@dataclass(frozen=True)
class Quantity:
    value: float | str  # text for what is no plain number: a time of day, a date, a section
    tokens: tuple[Token, ...]
    unit: str | None
    bound: str | None
    is_date: bool
    negated: bool

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def text(self) -> str:
        return "".join(token.gap + token.text for token in self.tokens).strip()

    @property
    def limit(self) -> str | None:
        """The bound with its clause's sign: "do not take more than 8" is "take at most 8"."""
        return _NEGATED.get(self.bound or "", self.bound) if self.negated else self.bound

    @property
    def measure(self) -> tuple[float | str, str]:
        """Its size and its base unit, which are the same however it is expressed."""
        times, base = _DATA["conversions"].get(self.unit, (1, self.unit or ""))
        return round(self.value * times, 6) if isinstance(self.value, float) else self.value, base

    @property
    def is_vague(self) -> bool:
        """ "One" and "first" are often no count at all."""
        return self.text.lower() in ("one", "first", "once")


@cache
def _units() -> dict[str, str]:
    return {word: unit for unit, words in _DATA["units"].items() for word in words.split()}


def _unit(word: str) -> str | None:
    return _units().get(word) or (_units().get(word[:-1]) if word.endswith("s") and len(word) > 2 else None)


@lru_cache(maxsize=256)
def quantities(parse: Parse) -> tuple[Quantity, ...]:
    found, at = [], 0
    while at < len(parse.tokens):
        values, end = _read(parse.tokens, at)
        found += [_described(parse, value, at, end) for value in values]
        at = end
    for index in reversed(range(len(found) - 1)):  # in "40 to 50 mph" both have the unit
        first, second = found[index : index + 2]
        between = [token.lower for token in parse.tokens[first.tokens[-1].index + 1 : second.tokens[0].index]]
        if not (first.unit or first.is_date) and between in (["to"], ["and"], ["or"], ["-"], ["–"]):
            found[index] = replace(first, unit=second.unit)
    return tuple(found)


def rate_words(parse: Parse) -> list[Token]:
    """The last words of "daily", "per week" and "twice a year"."""
    found = [token for token in parse.tokens if token.lower in _DATA["rates"]]
    for before, token in zip(parse.tokens, parse.tokens[1:], strict=False):
        is_span = before.lower in ("a", "an") and parse.at(before.index - 1).pos == "ADP"  # "within a week"
        is_rate = before.lower in ("a", "an", "per", "each", "every", "/") and not is_span
        if is_rate and token.lemma in _DATA["rates"].values():
            found.append(token)
    return found


def rates(parse: Parse) -> set[str]:
    """The periods that those words name."""
    return {_DATA["rates"].get(token.lower, token.lemma) for token in rate_words(parse)}


def _read(tokens: tuple[Token, ...], at: int) -> tuple[list[float | str], int]:
    """The values that begin at a token, and the index after them."""
    word, following = tokens[at].lower, tokens[at + 1].lower if at + 1 < len(tokens) else ""
    if digits := _DIGITS.findall(word):
        *values, last = map(_value, digits)
        if not isinstance(last, float):
            return [*values, last], at + 1
        times, end = _scale(tokens, at)
        sign = -1 if re.match(r"[-−]\d", word) and not values else 1
        return [*values, round(sign * last * times, 6)], end
    period = tokens[at + 2].lemma if following in ("a", "per", "every", "each", "-") and at + 2 < len(tokens) else ""
    is_once = word == "once" and (following in _DATA["rates"] or period in _DATA["rates"] or bool(_unit(period)))
    if is_once or (word == "a" and following in _DATA["multiples"]):
        return [1.0], at + 1
    if word in _DATA["ordinals"] and not (word == "second" and tokens[at].tag.startswith("NN")):
        return [float(_DATA["ordinals"][word])], at + 1
    if word in _DATA["numbers"] or word in _DATA["multipliers"]:
        value, end = _in_words(tokens, at)
        return [value], end
    return [], at + 1


def _scale(tokens: tuple[Token, ...], at: int) -> tuple[float, int]:
    """What follows digits and multiplies them, as in "5 million", "£5m" and "40k"; and the index after it."""
    end, suffix = at + 1, re.sub(r"^.*\d", "", tokens[at].lower).rstrip(".")
    is_money = any(sign in token.text for token in tokens[max(0, at - 1) : end] for sign in "£$€")
    following = tokens[end].lower.rstrip(".") if end < len(tokens) else ""
    if not suffix and following in _DATA["suffixes"] and (is_money or not tokens[end].gap):
        end, suffix = end + 1, following
    counts_things = end < len(tokens) and tokens[end].tag == "NNS"
    if suffix in _DATA["suffixes"] and (is_money or counts_things or suffix in ("k", "bn")):  # else "5m" is in metres
        return _DATA["suffixes"][suffix], end
    times, end = 1.0, at + 1
    while words := [token.lower for token in tokens[end : end + 2]]:
        skip = words[0] == "-" and len(words) > 1
        if words[skip] not in _DATA["multipliers"]:
            break
        times, end = times * _DATA["multipliers"][words[skip]], end + 1 + skip
    return times, end


def _in_words(tokens: tuple[Token, ...], at: int) -> tuple[float, int]:
    """A group such as "two hundred and five" is added to the total when "thousand" or a larger word closes it."""
    total, group, end = 0.0, 0.0, at
    while words := [token.lower for token in tokens[end : end + 2]]:
        skip = end > at and len(words) > 1 and words[0] in ("-", "and", "a")
        word, is_joined = words[skip], skip and words[0] == "and"
        small = _DATA["numbers"].get(word, _DATA["ordinals"].get(word))
        times = None if is_joined else _DATA["multipliers"].get(word)
        so_far = total + group
        is_round = small is not None and so_far % (10 if small < 10 else 100) == 0
        has_room = is_round and so_far >= (100 if is_joined else 20)
        if times and times >= 1_000:
            scales_it_all = 0 < total <= times  # "two thousand million"
            total = so_far * times if scales_it_all else total + (group or 1) * times
            group = 0.0
        elif times:
            group = (group or 1) * times
        elif end == at or (has_room and words[0] != "a"):
            group += small
        else:
            break
        end += 1 + skip
    return total + group, end


def _value(text: str) -> float | str:
    text = text.replace(",", "").removesuffix(":00")
    return _FRACTIONS.get(text) or (float(text) if re.fullmatch(r"\d*\.?\d+", text) else text)


def _described(parse: Parse, value: float | str, start: int, end: int) -> Quantity:
    tokens = parse.tokens
    unit, first, last = _unit_around(tokens, start, end)
    around = {token.lower for token in tokens[max(0, start - 2) : end + 2] if token.text.istitle()}
    is_year = bool(re.fullmatch(r"(1\d|20)\d\d(s|[-–/]\d+)?", tokens[start].lower)) and tokens[start].dep != "quantmod"
    is_date = unit in (None, "bc") and (is_year or unit == "bc" or bool(around & CALENDAR))
    if tokens[start].lower == "first":
        return Quantity(value, tokens[start:end], None, None, is_date, False)
    bound = _bound(parse, first, last, is_date, unit)
    if unit in _DATA["multiples"] and isinstance(value, float) and tokens[start].tag != "JJ":  # not "the 20th century"
        times, unit = _DATA["multiples"][unit]
        value *= times
    return Quantity(value, tokens[start:end], unit, bound, is_date, is_negated(parse, tokens[start]))


def _unit_around(tokens: tuple[Token, ...], start: int, end: int) -> tuple[str | None, int, int]:
    """A number's unit, and the first and last token of the two together."""
    unit = _unit(tokens[start - 1].lower) if start and tokens[start - 1].pos == "SYM" else None  # "£5"
    first = start - 1 if unit else start
    if attached := re.fullmatch(r".*\d(\D*[^\W\d])", tokens[end - 1].lower):  # "5mg"
        unit = unit or _unit(attached[1])
    if tokens[start].lower in ("once", "twice", "thrice"):
        unit = "time"
    if unit:
        return unit, first, end - 1
    for token in tokens[end : end + 3]:
        if unit := _unit(token.lower):
            is_working = tokens[token.index - 1].lower in ("working", "business")
            return f"working {unit}" if is_working else unit, first, token.index
        if token.pos != "ADJ" and token.lower not in _BEFORE_A_UNIT:
            break
    return None, first, end - 1


def _bound(parse: Parse, first: int, last: int, is_date: bool, unit: str | None) -> str | None:
    filler = {"the", "a", "an", "age", "aged", "of", "be", "total", *CALENDAR}
    while first and parse.at(first - 1).lemma in filler and not _cue_ending_at(parse, first - 1):
        first -= 1
    found = [cue for cue in cues(parse, "bound_after") if last < cue.first.index <= last + 4]
    found = [cue for cue in found if not any(t.tag == "CD" for t in parse.tokens[last + 1 : cue.first.index])]
    cue = found[0] if found else _cue_ending_at(parse, first - 1)
    if not cue or (cue.phrase in ("by", "before", "after", "prior to") and not is_date and unit not in ("am", "pm")):
        return None
    return cue.kind


def _cue_ending_at(parse: Parse, index: int) -> Cue | None:
    return next((cue for cue in cues(parse, "bound") if cue.last.index == index), None)
