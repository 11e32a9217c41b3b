"""Numbers stay what they were. Another value or unit is a certain fault, `number`; the rest is evidence, `amount`."""

from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_text
from plainfuse.checks.rules.movement import crossed, drift
from plainfuse.text.clauses import surroundings
from plainfuse.text.quantities import Quantity, quantities, rate_words, rates
from plainfuse.text.tokens import Parse

_PERIODS = ("minute", "hour", "day", "week", "month", "year")


def numbers(case: Case) -> Iterator[Finding]:
    had = quantities(case.source)
    has = quantities(case.candidate)
    gone = [before for before in had if all(before.value != now.value and before.measure != now.measure for now in has)]
    for now in has:
        same = [before for before in had if before.value == now.value]
        is_converted = not same and any(before.measure == now.measure for before in had)
        if is_converted or (_only_counts_off(now) and (same or not _counts_the_same_thing(case, now, gone))):
            continue
        if not same:
            # A date, a period or a word may be another way to say it: "the 1800s", "every 12 months", "two times".
            is_loose = now.unit in _PERIODS or now.is_date or now.text.isalpha()
            is_certain = (
                not is_loose or any(_alike(each, now) for each in gone) or _counts_the_same_thing(case, now, gone)
            )
            yield in_text("number" if is_certain else "amount", f"{now.text} is not in the source", now)
        elif not any(_same_unit(before, now) for before in same):
            is_certain = bool(now.unit) and all(before.unit for before in same)
            yield in_text("number" if is_certain else "amount", f"{now.text} has another unit than in the source", now)
        elif not any(_same_bound(before, now) for before in same):
            yield in_text("amount", f"{now.text} is another kind of limit than in the source", now)
        elif rival := next((each for each in had if _took_the_place_of(case, now, same, each)), None):
            yield in_text("amount", f"{now.text} stands where the source has {rival.text}", now)
    before_rates, now_rates = rates(case.source), rates(case.candidate)
    if before_rates - now_rates and now_rates - before_rates:
        reason = f"each {min(before_rates - now_rates)} became each {min(now_rates - before_rates)}"
        yield in_text("amount", reason, *rate_words(case.candidate))


def _only_counts_off(now: Quantity) -> bool:
    """A rewrite may number its own points: "in two cases. First, ..."."""
    return not now.unit and now.text.isalpha() and isinstance(now.value, float) and now.value <= 10


def _counts_the_same_thing(case: Case, now: Quantity, gone: list[Quantity]) -> bool:
    counted = case.candidate.tokens[now.tokens[0].head].stem
    return any(case.source.tokens[before.tokens[0].head].stem == counted for before in gone)


def _alike(before: Quantity, now: Quantity) -> bool:
    if before.is_date or now.is_date:
        return before.is_date and now.is_date and not now.text.endswith("0s")
    return bool(now.unit) and (before.unit == now.unit or {before.unit, now.unit} <= set(_PERIODS))


def _thing(parse: Parse, quantity: Quantity) -> str | None:
    """The noun that a number counts."""
    last = quantity.tokens[-1]
    counts = last.dep == "nummod" and not quantity.is_date and 0 < last.head - last.index < 4
    return parse.tokens[last.head].stem if counts and parse.at(last.index + 1).pos != "ADP" else None


def _same_unit(before: Quantity, now: Quantity) -> bool:
    """An age may gain or lose its "years", and a count its "times"."""
    return before.unit == now.unit or {before.unit, now.unit} in ({None, "year"}, {None, "time"})


def _same_bound(before: Quantity, now: Quantity) -> bool:
    same = before.bound == now.bound or before.limit == now.limit
    return same or (before.bound, now.bound) == (None, "about")


def _took_the_place_of(case: Case, now: Quantity, same: list[Quantity], rival: Quantity) -> bool:
    """Whether this number now has the rival's surroundings, and the rival is gone or has moved the other way."""
    is_alike = (rival.is_date, rival.tokens[0].tag) == (now.is_date, now.tokens[0].tag)
    if rival.value == now.value or not is_alike:
        return False
    counted = _thing(case.candidate, now)
    if counted and counted == _thing(case.source, rival) and all(counted != _thing(case.source, each) for each in same):
        return True
    rival_now = [other for other in quantities(case.candidate) if other.value == rival.value]
    if len(rival_now) == len(same) == 1 and rival.unit == now.unit and not now.is_date:
        then = same[0].tokens[0], rival.tokens[0]
        if crossed(case.source, case.candidate, then, (now.tokens[0], rival_now[0].tokens[0])):
            return True
    here, theirs = case.surroundings_now(now.tokens), surroundings(case.source, rival.tokens)
    if here.keys().isdisjoint(theirs):
        return False
    own = [surroundings(case.source, before.tokens) for before in same]
    moved = min(drift(ours, theirs, here) for ours in own)
    if not rival_now:
        return moved > 0.5 and rival.unit == now.unit and not rival.is_vague
    if moved <= 0:
        return False
    back = max(drift(theirs, own[0], case.surroundings_now(other.tokens)) for other in rival_now)
    return back > 0 and moved + back > 0.7
