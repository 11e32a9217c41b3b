"""The texts that candidates are made from and checked against: parsed, rid of junk, and mended."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from plainfuse.checks.case import Case
from plainfuse.checks.finding import of_whole
from plainfuse.checks.rules import rule_findings
from plainfuse.checks.rules.junk import junk
from plainfuse.pipeline.records import Candidate, candidate_of, whole
from plainfuse.proposers.builtin.verification import verified
from plainfuse.proposers.fusion.mend import mended
from plainfuse.proposers.given import usable
from plainfuse.proposers.grammar.proposals import grammar_proposals
from plainfuse.proposers.protocol import Brief, Rewrite
from plainfuse.ranking.ranker import Voters
from plainfuse.settings import Settings
from plainfuse.text.nltk_tagger import tag
from plainfuse.text.parser import parse
from plainfuse.text.prose import not_prose
from plainfuse.text.surface import Span, joined
from plainfuse.text.tokens import Parse


@dataclass(frozen=True)
class Family:
    proposed: list[Candidate]  # the source, the texts proposed for it, and their mended forms
    refused: list[Candidate]
    parents: dict[str, Parse]  # by name: what enters the graph, the source first
    voters: list[str]
    sources: list[Parse]  # the source, and the same with the glossary's terms if that differs
    parses: dict[str, Parse]  # by text
    voters_are: Voters

    def checked(self, candidate: Candidate, settings: Settings) -> Candidate:
        """With what the rules find, unless it is true to one of the sources."""
        if not settings.guards.enabled:
            return candidate
        (parsed,), parents = parse([candidate.text]), tuple(self.parents.values())
        cases = (Case(source, parsed, settings, parents, candidate.origin == "fusion") for source in self.sources)
        found = list(map(rule_findings, cases))
        return replace(candidate, findings=tuple(found[0]), stopped=found[0][0]) if all(found) else candidate

    def author_of(self, spans: Iterable[Span]) -> str | None:
        """Those who wrote the parents that a text is made from."""
        by_parent = {each.spans[0].parent: each.author for each in self.proposed if each.origin != "fusion"}
        authors = (by_parent.get(span.parent, span.parent if span.parent in self.parents else None) for span in spans)
        return " + ".join(sorted(set(filter(None, authors)))) or None


def family(candidates: Sequence[Candidate], settings: Settings) -> Family:
    texts = [each.text for each in candidates if not each.stopped]
    parses = dict(zip(texts, map(tag, texts) if settings.models.parser == "nltk" else parse(texts), strict=True))
    source = parses[texts[0]]
    if settings.rewriter.verify and any(each.origin == "model" for each in candidates):
        candidates = _with_verified_edits(candidates, parses, settings)
    others = [
        replace(each, stopped=each.stopped or junk(source, parses[each.text], parses.values()))
        if settings.guards.enabled
        else each
        for each in candidates[1:]
    ]
    proposed = [candidates[0], *(each for each in others if not each.stopped)]
    written = {each.spans[0].parent: parses[each.text] for each in proposed}
    origins = {each.origin for each in proposed}
    voters_are: Voters = "rewrites" if "rewrite" in origins else "model" if "model" in origins else "grammar"
    kin = Family(proposed, [each for each in others if each.stopped], dict(written), [], [source], parses, voters_are)
    if settings.guards.enabled:
        _add_mended(kin, written, settings)
    kin.voters.extend(parent.text for parent in kin.parents.values() if parent not in kin.sources)
    if "grammar" in settings.candidates:
        _add_the_grammars(kin, settings)
    return kin


def _with_verified_edits(
    candidates: Sequence[Candidate], parses: dict[str, Parse], settings: Settings
) -> list[Candidate]:
    """What the model wrote is stopped, and proposed again with only its sound edits, which join `parses`."""
    source, found = parses[candidates[0].text], {each.text: each for each in candidates}
    kept: dict[str, Candidate] = {}
    for each in (each for each in candidates if each.origin == "model"):
        name = each.spans[0].parent
        if (text := joined(verified(source, parses[each.text], name, settings))) != each.text:
            found[each.text] = replace(each, stopped=of_whole("unverified", f"its sound edits give: {text}", each.text))
            del parses[each.text]
        if text not in found or found[text].origin == "model":
            kept.setdefault(text, replace(whole(text, "model", name), author=each.author))
    new = [text for text in kept if text not in parses]
    parses.update(zip(new, parse(new), strict=True))
    return list((found | kept).values())


def _add_mended(kin: Family, written: Mapping[str, Parse], settings: Settings) -> None:
    """A mended rewrite takes its writer's place in the graph. The source with the glossary's terms joins it."""
    forms = {name: mended(name, written, settings.glossary) for name in written}
    fresh = {joined(spans): (name, spans) for name, spans in reversed(forms.items()) if joined(spans) not in kin.parses}
    kin.parses.update(zip(fresh, parse(list(fresh)), strict=True))
    kin.proposed.extend(
        [
            Candidate(text, "grammar", spans, "glossary")
            if name == "source"
            else Candidate(text, "fusion", spans, kin.author_of(spans))
            for text, (name, spans) in fresh.items()
        ]
    )
    for name, spans in forms.items():
        parent = kin.parses[joined(spans)]
        if name != "source":
            kin.parents[name] = parent
        elif parent is not written[name]:
            kin.parents["glossary"] = parent
            kin.sources.append(parent)


def _add_the_grammars(kin: Family, settings: Settings) -> None:
    """Its first answer joins the voters' graph, with no vote. Where people wrote, it gives no other."""
    (proposals,) = grammar_proposals([Brief(kin.proposed[0].text, parents=kin.parents)], settings)
    for each in map(candidate_of, islice(proposals, 1 if kin.voters_are == "rewrites" else None)):
        if each.text not in kin.parses:
            kin.proposed.append(each)
            if kin.voters and "grammar" not in kin.parents:
                kin.parents["grammar"] = kin.parses[each.text] = parse([each.text])[0]


def faithful_rewrites(source: str, rewrites: Sequence[str], settings: Settings) -> list[str]:
    """The rewrites, mended, that no guard stops."""
    settings = settings.model_copy(update={"candidates": ("rewrites",)})
    if not_prose(source):
        return []
    given = usable(source, map(Rewrite, rewrites), settings)
    kin = family([whole(source, "source"), *(whole(each.text, "rewrite", each.text) for each in given)], settings)
    return [text for text in kin.voters if not kin.checked(whole(text, "rewrite"), settings).stopped]
