"""The texts that candidates are made from and checked against: parsed, rid of junk, and mended."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from plainfuse.fusion.mend import mended
from plainfuse.grammar.rewriter import proposals
from plainfuse.guards import objections
from plainfuse.guards.case import Case, Reason
from plainfuse.guards.junk import junk
from plainfuse.pipeline.propose import propose, whole
from plainfuse.pipeline.records import Candidate, Work
from plainfuse.ranking.ranker import Crowd
from plainfuse.rewriting.verification import verified
from plainfuse.settings import Settings
from plainfuse.text.nltk_tagger import tag
from plainfuse.text.parser import parse
from plainfuse.text.surface import joined
from plainfuse.text.tokens import Parse


@dataclass(frozen=True)
class Family:
    proposed: list[Candidate]  # the source, the texts proposed for it, and their mended forms
    refused: list[Candidate]
    parents: dict[str, Parse]  # by name: what enters the graph, the source first
    voters: list[str]
    sources: list[Parse]  # the source, and the same with the glossary's terms if that differs
    parses: dict[str, Parse]  # by text
    crowd: Crowd

    def parse_together(self, texts: Iterable[str]) -> None:
        """Parse now what will be needed, as one call costs about half as much as one for each."""
        missing = sorted(set(texts) - self.parses.keys())
        self.parses.update(zip(missing, parse(missing), strict=True))

    def guarded(self, candidate: Candidate, settings: Settings) -> Candidate:
        """The candidate, with the first objection to it unless it is true to one of the sources."""
        if not settings.guards.enabled:
            return candidate
        parsed = self.parses.get(candidate.text) or parse([candidate.text])[0]
        reason: Reason | None = None
        for source in self.sources:
            case = Case(source, parsed, settings, tuple(self.parents.values()), candidate.origin == "fusion")
            if not (reason := next(objections(case), None)):
                break
        return replace(candidate, stopped=reason)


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
    crowd: Crowd = "rewrites" if "rewrite" in origins else "model" if "model" in origins else "grammar"
    kin = Family(proposed, [each for each in others if each.stopped], dict(written), [], [source], parses, crowd)
    if settings.guards.enabled:
        _add_mended(kin, written, settings)
    kin.voters.extend(parent.text for parent in kin.parents.values() if parent not in kin.sources)
    if "grammar" in settings.candidates and len(source.roots) == 1:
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
            found[each.text] = replace(each, stopped=Reason("unverified", f"its sound edits give: {text}"))
            del parses[each.text]
        if text not in found or found[text].origin == "model":
            kept.setdefault(text, whole(text, "model", name))
    new = [text for text in kept if text not in parses]
    parses.update(zip(new, parse(new), strict=True))
    return list((found | kept).values())


def _add_mended(kin: Family, written: Mapping[str, Parse], settings: Settings) -> None:
    """A mended rewrite takes its writer's place in the graph. The source with the glossary's terms joins it."""
    forms = {name: mended(name, written, settings.glossary) for name in written}
    fresh = {joined(spans): (name, spans) for name, spans in reversed(forms.items()) if joined(spans) not in kin.parses}
    kin.parse_together(fresh)
    kin.proposed.extend(
        Candidate(text, "grammar" if name == "source" else "fusion", spans) for text, (name, spans) in fresh.items()
    )
    for name, spans in forms.items():
        parent = kin.parses[joined(spans)]
        if name != "source":
            kin.parents[name] = parent
        elif parent is not written[name]:
            kin.parents["glossary"] = parent
            kin.sources.append(parent)


def _add_the_grammars(kin: Family, settings: Settings) -> None:
    """Its first answer joins a crowd's graph, with no vote. Where people wrote, it gives no other."""
    for spans, features in islice(proposals(kin.sources[-1], settings), 1 if kin.crowd == "rewrites" else None):
        if (text := joined(spans)) not in kin.parses:
            kin.proposed.append(Candidate(text, "grammar", spans, features))
            if kin.voters and "grammar" not in kin.parents:
                kin.parse_together([text])
                kin.parents["grammar"] = kin.parses[text]


def faithful_rewrites(source: str, rewrites: Sequence[str], settings: Settings) -> list[str]:
    """The rewrites, mended, that no guard stops."""
    settings = settings.model_copy(update={"candidates": ("rewrites",)})
    passage, *more = propose(Work(source, tuple(rewrites)), settings).passages
    if more or passage.skipped:
        return []
    kin = family(passage.candidates, settings)
    return [text for text in kin.voters if not kin.guarded(whole(text, "rewrite"), settings).stopped]
