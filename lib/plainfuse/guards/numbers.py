"""Numbers stay what they were, with their units, bounds and owners."""

from plainfuse.guards.case import Case, Reason
from plainfuse.guards.clauses import crossed, drift, surroundings
from plainfuse.guards.quantities import Quantity, quantities, rates
from plainfuse.text.tokens import Parse


def numbers(case: Case) -> Reason | None:
    had = quantities(case.source)
    for now in quantities(case.candidate):
        same = [before for before in had if before.value == now.value]
        if now.is_vague and not now.unit and (same or not _counts_the_same_thing(case, now)):
            continue
        if not same:
            return Reason("number", f"{now.text} is not in the source")
        if not any(_same_unit(before, now) for before in same):
            return Reason("number", f"{now.text} has another unit than in the source")
        if not any(_same_bound(before, now) for before in same):
            return Reason("number", f"{now.text} has another limit than in the source: {now.bound or 'exactly'}")
        if rival := _took_the_place_of(case, now, same):
            return Reason("number", f"{now.text} stands where the source has {rival.text}")
    before_rates, now_rates = rates(case.source), rates(case.candidate)
    if before_rates - now_rates and now_rates - before_rates:
        return Reason("number", f"each {min(before_rates - now_rates)} became each {min(now_rates - before_rates)}")
    return None


def _counts_the_same_thing(case: Case, now: Quantity) -> bool:
    counted = case.candidate.tokens[now.tokens[0].head].stem
    return any(case.source.tokens[before.tokens[0].head].stem == counted for before in quantities(case.source))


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


def _took_the_place_of(case: Case, now: Quantity, same: list[Quantity]) -> Quantity | None:
    """A rival whose surroundings this number now has, if the rival is gone or has moved the other way."""
    here = case.in_source_terms(surroundings(case.candidate, now.tokens))
    own = [surroundings(case.source, before.tokens) for before in same]
    for rival in quantities(case.source):
        if rival.value == now.value or (rival.is_date, rival.tokens[0].tag) != (now.is_date, now.tokens[0].tag):
            continue
        theirs = surroundings(case.source, rival.tokens)
        moved = min(drift(ours, theirs, here) for ours in own)
        rival_now = [other for other in quantities(case.candidate) if other.value == rival.value]
        own_things = [_thing(case.source, before) for before in same]
        if _thing(case.candidate, now) == _thing(case.source, rival) not in (None, *own_things):
            return rival
        if len(rival_now) == len(same) == 1 and rival.unit == now.unit and not now.is_date:
            ends = [quantity.tokens[0] for quantity in (same[0], rival, now, rival_now[0])]
            if crossed(case.source, case.candidate, (ends[0], ends[1]), (ends[2], ends[3])):
                return rival
        if rival_now:
            places = (case.in_source_terms(surroundings(case.candidate, other.tokens)) for other in rival_now)
            back = max(drift(theirs, own[0], place) for place in places)
            if min(moved, back) > 0 and moved + back > 0.7:
                return rival
        elif moved > 0.5 and rival.unit == now.unit and not rival.is_vague:
            return rival
    return None
