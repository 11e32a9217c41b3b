"""A good candidate with one fault, proposed again without it. A repair is checked like any other candidate."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from plainfuse.backends.chat.exchange import Request, looked_up
from plainfuse.checks.risk import SURPRISE
from plainfuse.pipeline.checking import ruled
from plainfuse.pipeline.parents import author_of, parsed, premise
from plainfuse.pipeline.rankers import Describing
from plainfuse.pipeline.records import Candidate, Passage
from plainfuse.pipeline.scoring import in_order
from plainfuse.proposers.fusion.repair import around, undone
from plainfuse.proposers.protocol import DELETES
from plainfuse.proposers.served.replies import tidied
from plainfuse.proposers.served.writing import repair_request
from plainfuse.settings import Settings
from plainfuse.text.differences import moved
from plainfuse.text.parser import parse
from plainfuse.text.surface import Span, joined

_MOST = 2  # repairs of one passage; a third seldom wins, and each must be read
_WORTH_ASKING = 1.2  # times the winner's lead


def with_repairs(passage: Passage, failed: Candidate, settings: Settings) -> Passage:
    if (
        not failed.stopped
        or failed.stopped.kind != "risk"
        or sum(each.repairs > 0 for each in passage.candidates) >= _MOST
    ):
        return passage
    known = {each.text for each in passage.candidates}
    for spans in islice((spans for spans in _repairs(passage, failed, settings) if joined(spans) not in known), 1):
        origin = failed.origin if {span.parent for span in spans} <= {"source", "repaired"} else "fusion"
        spans = tuple(
            replace(span, parent=failed.spans[0].parent) if span.parent == "repaired" else span for span in spans
        )
        return _with_repair(passage, failed, spans, origin, settings)
    return passage


def sent_back(passage: Passage, settings: Settings) -> Passage:
    """The served rewrite that would have won but for its faults goes back to its writer, once."""
    if passage.was_sent_back or passage.is_decided or not settings.uses_served_writer:
        return passage
    level = settings.levels[-1]
    written = passage.written_by(settings.llm.model)
    failed = [each for each in written if each.stopped and each.findings and each.scores and not each.repairs]
    best = max(failed, key=lambda each: each.scores[level], default=None)
    if not best or best.scores[level] <= _WORTH_ASKING * in_order(passage, level, settings)[0].scores[level]:
        return passage
    asked = repair_request(passage.brief, str(best.author), best.text, best.findings[:4], settings)
    if isinstance(answer := looked_up(asked, passage.answers), Request):
        return replace(passage, wanted=(answer,))
    passage, text = replace(passage, was_sent_back=True), tidied(passage.source, answer.reply)
    if answer.problem or text in (each.text for each in passage.candidates):
        return passage
    return _with_repair(passage, best, (Span(text, f"{best.spans[0].parent}, mended"),), "model", settings)


def _with_repair(
    passage: Passage, failed: Candidate, spans: tuple[Span, ...], origin: str, settings: Settings
) -> Passage:
    author = author_of(passage, spans, failed.author) if origin == "fusion" else failed.author
    given = {DELETES: 1.0} if failed.features.get(DELETES) else {}
    given |= {SURPRISE: failed.evidence[SURPRISE]} if SURPRISE in failed.evidence else {}
    repair = Candidate(joined(spans), origin, spans, author, given, repairs=failed.repairs + 1, shortlisted=True)
    return passage.with_changed([ruled(passage, Describing(passage, settings)(repair), settings)])


def _repairs(passage: Passage, failed: Candidate, settings: Settings) -> Iterator[tuple[Span, ...]]:
    """Another writer's words keep more of the gain than the source's do, so they are tried first."""
    source = premise(passage)
    doubts = [each for each in failed.findings if each.kind in ("false", "lost", "broken")]
    in_text = [(each.start, each.end) for each in doubts if each.side == "text"]
    in_source = [moved(passage.source, source, each.start, each.end) for each in doubts if each.side == "source"]
    others = {name: text for name, text in passage.parents.items() if text != failed.text and name != "glossary"}
    if "fusion" in settings.candidates and in_text and len(others) > 1:
        parents = parsed({**others, "source": source, "repaired": failed.text}, settings)
        yield from islice(around(parents, in_text, settings), 1)
    before, after = parse([source, failed.text])
    yield from undone(before, after, in_source[:1], in_text[:1])  # the likeliest fault alone
    yield from undone(before, after, in_source, in_text)
