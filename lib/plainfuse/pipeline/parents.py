"""The texts that candidates are made from and checked against: parsed, rid of junk, and mended."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice

from plainfuse.checks.rules.junk import junk
from plainfuse.pipeline.records import Candidate, Passage, candidate_of
from plainfuse.proposers.fusion.mend import mended
from plainfuse.proposers.grammar.proposals import grammar_proposals
from plainfuse.proposers.protocol import DELETES, Brief
from plainfuse.ranking.ranker import Voters
from plainfuse.settings import Settings
from plainfuse.text.nltk_tagger import tag
from plainfuse.text.parser import parse
from plainfuse.text.plainness import is_plain
from plainfuse.text.surface import Span, joined
from plainfuse.text.tokens import Parse

_OUR_OWN = ("glossary", "grammar")  # these parents are their own authors
_NO_VOTE = ("source", *_OUR_OWN)


def parsed(texts: Mapping[str, str], settings: Settings) -> dict[str, Parse]:
    found = map(tag, texts.values()) if settings.models.parser == "nltk" else parse(list(texts.values()))
    return dict(zip(texts, found, strict=True))


def voting(passage: Passage) -> list[str]:
    return [text for name, text in passage.parents.items() if name not in _NO_VOTE]


def premise(passage: Passage) -> str:
    """What candidates must be true to: the source, with the glossary's terms."""
    return passage.parents.get("glossary", passage.source)


def author_of(passage: Passage, spans: Iterable[Span], earlier: str | None = None) -> str | None:
    """Those who wrote the parents that a text is made from, with the `earlier` authors of one that is repaired."""
    by_parent = {each.spans[0].parent: each.author for each in passage.candidates if len(each.spans) == 1}
    by_parent = {name: name for name in _OUR_OWN} | by_parent
    authors = [*(by_parent.get(span.parent) for span in spans), *(earlier or "").split(" + ")]
    return " + ".join(sorted(set(filter(None, authors)))) or None


def has_author(candidate: Candidate, authors: Iterable[str]) -> bool:
    """Whether one of these wrote it, or a part of it."""
    return any(f" + {author} + " in f" + {candidate.author} + " for author in authors)


def with_parents(passage: Passage, settings: Settings) -> Passage:
    """Junk is stopped, and the mended rewrites and the grammar's proposals are added."""
    if settings.guards.enabled:
        passage = _without_junk(passage)
    standing = [each for each in passage.candidates if not each.stopped and not each.features.get(DELETES)]
    origins = {each.origin for each in standing}
    voters: Voters = "rewrites" if "rewrite" in origins else "model" if "model" in origins else "grammar"
    passage = replace(passage, parents={each.spans[0].parent: each.text for each in standing}, voters=voters)
    if settings.guards.enabled:
        passage = _with_mended(passage, settings)
    return _with_the_grammars(passage, settings) if "grammar" in settings.candidates else passage


def _without_junk(passage: Passage) -> Passage:
    standing = [each for each in passage.candidates if not each.stopped]
    parses = parse([each.text for each in standing])
    stopped = []
    for each, text in zip(standing[1:], parses[1:], strict=True):
        if why := junk(parses[0], text, parses):
            stopped.append(replace(each, findings=(why,), risk=1.0, stopped=why))
    return passage.with_changed(stopped)


def _with_mended(passage: Passage, settings: Settings) -> Passage:
    """A mended rewrite takes its writer's place in the graph. The source with the glossary's terms joins it."""
    written, parents, new = parsed(passage.parents, settings), dict(passage.parents), []
    known = {each.text for each in passage.candidates}
    for name in written:
        spans = mended(name, written, settings.glossary)
        text = joined(spans)
        if any(text.count(phrase) < parents[name].count(phrase) for phrase in passage.context.kept):
            continue  # no check reads the source with the glossary's terms, so its markup is guarded here
        if text != parents[name]:
            parents["glossary" if name == "source" else name] = text
        if text not in known:
            known.add(text)
            new.append(Candidate(text, "grammar" if name == "source" else "fusion", spans, author_of(passage, spans)))
    return replace(passage.with_changed(new), parents=parents)


def _with_the_grammars(passage: Passage, settings: Settings) -> Passage:
    """Its first answer joins the voters' graph, with no vote. Where people wrote, it gives no other."""
    brief = Brief(passage.source, context=passage.context, parents=parsed(passage.parents, settings))
    proposals: Iterable[Candidate] = map(candidate_of, grammar_proposals([brief], settings)[0])
    if is_plain(passage.source):  # a formal word may go, but the sentence needs no new shape
        proposals = (each for each in proposals if not each.features.get("split_rules"))
    known, parents, new = {each.text: each for each in passage.candidates}, dict(passage.parents), []
    for each in islice(proposals, 1 if passage.voters == "rewrites" else None):
        twin = known.get(each.text)  # the grammar vouches for another's text too
        new.append(replace(twin, features=each.features) if twin else each)
        if voting(passage) and not twin and not each.features.get(DELETES):
            parents.setdefault("grammar", each.text)
    return replace(passage.with_changed(new), parents=parents)
