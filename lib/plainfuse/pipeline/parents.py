"""The texts that candidates are made from and checked against: parsed, rid of junk, and mended."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from plainfuse.fusion.mend import mended
from plainfuse.grammar.rewriter import Proposal, proposals
from plainfuse.guards import objections
from plainfuse.guards.case import Case, Reason
from plainfuse.guards.junk import junk
from plainfuse.pipeline.records import Candidate
from plainfuse.settings import Settings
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

    def parse_together(self, texts: Iterable[str]) -> None:
        """Parse now what will be needed, as one call costs about half as much as one for each."""
        missing = sorted(set(texts) - self.parses.keys())
        self.parses.update(zip(missing, parse(missing), strict=True))

    def guarded(self, candidate: Candidate, settings: Settings) -> Candidate:
        """The candidate, with the first objection to it unless it is true to one of the sources."""
        parsed = self.parses.get(candidate.text) or parse([candidate.text])[0]
        reason: Reason | None = None
        for source in self.sources:
            case = Case(source, parsed, settings, tuple(self.parents.values()), candidate.origin == "fusion")
            if not (reason := next(objections(case), None)):
                break
        return replace(candidate, stopped=reason)


def family(candidates: Sequence[Candidate], settings: Settings) -> Family:
    texts = [each.text for each in candidates if not each.stopped]
    parses = dict(zip(texts, parse(texts), strict=True))
    source = parses[texts[0]]
    others = [replace(each, stopped=each.stopped or junk(source, parses[each.text])) for each in candidates[1:]]
    proposed = [candidates[0], *(each for each in others if not each.stopped)]
    written = {each.spans[0].parent: parses[each.text] for each in proposed}

    parents, sources = dict(written), [source]
    for name, parent in written.items():
        spans = mended(name, written, settings.glossary)
        if (text := joined(spans)) == parent.text:
            continue
        if text not in parses:
            parses[text] = parse([text])[0]
            proposed.append(Candidate(text, "grammar" if parent is source else "fusion", spans))
        if parent is source:
            parents["glossary"] = parses[text]
            sources.append(parses[text])
        else:
            parents[name] = parses[text]
    voters = [parent.text for parent in parents.values() if parent not in sources]
    if "grammar" in settings.candidates and len(source.roots) == 1:
        for spans, features in _from_the_grammar(sources[-1], bool(voters), settings):
            if (text := joined(spans)) not in parses:
                proposed.append(Candidate(text, "grammar", spans, features))
                if voters:
                    parents["grammar"] = parses[text] = parse([text])[0]
    return Family(proposed, [each for each in others if each.stopped], parents, voters, sources, parses)


def _from_the_grammar(source: Parse, has_rewrites: bool, settings: Settings) -> list[Proposal]:
    """Beside people's rewrites the grammar is one more writer, with no vote; alone it gives all its answers."""
    return list(islice(proposals(source, settings), 1 if has_rewrites else None))
