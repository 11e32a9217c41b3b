"""Scores each shortlist, has the leaders read, repairs those that fail, and ranks what is left.

Reading is most of the cost. So only a candidate that would win if it were safe is read, and then the next, until the
leader has been read.
"""

from collections.abc import Sequence
from dataclasses import replace

from plainfuse.checks.risk import passes
from plainfuse.pipeline.checking import awaits_checker, awaits_verifier, read
from plainfuse.pipeline.consulting import consulted
from plainfuse.pipeline.documents.grading import most_for_a_grade
from plainfuse.pipeline.house_notes import with_breaches
from plainfuse.pipeline.records import Candidate, Passage
from plainfuse.pipeline.repair import with_repairs
from plainfuse.pipeline.scoring import in_order, levels_of, scored, without_dissimilar, worth
from plainfuse.settings import Settings
from plainfuse.text.readability import count


def judge(passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    judged = {at: each for at, each in enumerate(passages) if _has_rivals(each) or each.is_decided}
    if settings.fusion.similarity_filter != "off":
        contested = {at: each for at, each in judged.items() if not each.is_decided}
        filtered = without_dissimilar(list(contested.values()), settings.fusion.similarity_filter, settings)
        judged.update(zip(contested, filtered, strict=True))
    unsettled = list(judged)
    while unsettled:
        before = scored([judged[at] for at in unsettled], settings)
        after = _advanced(before, settings)
        judged.update(zip(unsettled, after, strict=True))
        unsettled = [
            at for at, old, new in zip(unsettled, before, after, strict=True) if new is not old and not new.wanted
        ]
    done = (judged.get(at, passage) for at, passage in enumerate(passages))
    return [passage if passage.wanted else with_breaches(_ranked(passage, settings), settings) for passage in done]


def _advanced(passages: Sequence[Passage], settings: Settings) -> list[Passage]:
    """Each passage one reading further, or the very same one if it is settled."""
    found, leaders = list(passages), [_leaders(passage, settings) for passage in passages]
    asked = [(at, each) for at, some in enumerate(leaders) for each in some if awaits_checker(each, settings)]
    answers = read([(passages[at], each) for at, each in asked], settings) if asked else []
    for (at, _), each in zip(asked, answers, strict=True):
        found[at] = with_repairs(found[at].with_changed([each]), each, settings)
    if not settings.llm.is_on:
        return found
    steps = zip(passages, found, leaders, strict=True)
    return [consulted(new, some, settings) if new is old else new for old, new, some in steps]


def _has_rivals(passage: Passage) -> bool:
    return any(each.shortlisted for each in passage.candidates[1:])


def _leaders(passage: Passage, settings: Settings) -> list[Candidate]:
    """Those that must be read, if they have not been."""
    if passage.is_decided:
        return list(passage.candidates[-1:])
    orders = [in_order(passage, level, settings) for level in settings.levels]
    leaders = list({order[0].text: order[0] for order in orders}.values())
    if passage.wants_choices and all(_is_read(passage, each, settings) for each in leaders):
        safe = [each for each in orders[0] if _is_read(passage, each, settings)]
        unread = [each for each in orders[0] if each not in safe and passes(each.hoped_risk, settings)]
        return _easier(unread, safe, most_for_a_grade(settings.max_risk))[:1]
    return leaders


def _is_read(passage: Passage, candidate: Candidate, settings: Settings) -> bool:
    return not awaits_checker(candidate, settings) and not awaits_verifier(passage, candidate)


def _easier(unread: Sequence[Candidate], safe: Sequence[Candidate], most_risk: float) -> list[Candidate]:
    """The wordings that a document might need: of a lower grade than any safe one, or much shorter."""
    grade, words = min(count(each.text).grade for each in safe), min(count(each.text).words for each in safe)
    counted = sorted(((count(each.text), each) for each in unread), key=lambda pair: pair[0].grade)
    return [
        each
        for counts, each in counted
        if (counts.grade < grade - 1 and each.hoped_risk <= most_risk) or counts.words < 0.8 * words
    ]


def _ranked(passage: Passage, settings: Settings) -> Passage:
    """Its scores become what each candidate is worth, with its risk."""
    levels = levels_of(settings)
    if passage.is_decided or not _has_rivals(passage):
        order = passage.candidates[::-1] if passage.is_decided else passage.candidates[:1]
        return passage.with_changed(
            replace(each, scores=dict.fromkeys(levels, 0.0), ranks=dict.fromkeys(levels, rank))
            for rank, each in enumerate(order, start=1)
        )
    ranks = {level: {each.text: n for n, each in enumerate(in_order(passage, level, settings), 1)} for level in levels}
    return passage.with_changed(
        replace(
            each,
            risk=each.risk if each.stopped or _is_read(passage, each, settings) else None,
            scores={level: worth(each, level, settings) for level in each.scores},
            ranks={level: found[each.text] for level, found in ranks.items() if each.text in found},
        )
        for each in passage.candidates
    )
