"""What the checks say of a passage's candidates, and so whether each may win."""

from collections.abc import Sequence
from dataclasses import replace

from plainfuse.backends.chat.exchange import Request, looked_up
from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, Verdict, of_whole
from plainfuse.checks.protocol import by_rules
from plainfuse.checks.reading import checker_verdicts
from plainfuse.checks.risk import DOUBT, SURPRISE, UNPROVEN, VERIFIER, certain, doubt_of, passes, risk
from plainfuse.checks.verifier import Trust, unproven_writers, verdict_of, verifier_request
from plainfuse.pipeline.cut import too_long
from plainfuse.pipeline.parents import has_author, premise, voting
from plainfuse.pipeline.records import Candidate, Passage
from plainfuse.ranking.features.neural import neural_features
from plainfuse.settings import Settings
from plainfuse.text.differences import moved
from plainfuse.text.parser import parse

# The checker is surer than this of a quarter of our own sound candidates. Hoping for no more halves its work.
_NO_FAULT = Verdict(evidence={"checker": -4.0})
_IF_UNPROVEN = 1.3  # log odds; docs/results.md says how it was chosen
Asked = Sequence[tuple[Passage, Candidate]]


def ruled(passage: Passage, candidate: Candidate, settings: Settings) -> Candidate:
    """With what the rules find."""
    if not settings.guards.enabled:
        return candidate
    if candidate.text in (passage.source, premise(passage)):
        return replace(candidate, risk=0.0)
    if unread := too_long(passage.source, candidate.text, settings):
        return _told(passage, candidate, Verdict((unread,)), settings)
    source, text, *writers = parse([premise(passage), candidate.text, *voting(passage)])
    parents = (
        (source, *writers, *parse([passage.parents["grammar"]])) if "grammar" in passage.parents else (source, *writers)
    )
    is_fusion = candidate.origin == "fusion" and bool(writers)
    is_spliced = is_fusion or (candidate.repairs > 0 and len(candidate.spans) > 1)
    (verdict,) = by_rules([Case(source, text, settings, parents, is_fusion, passage.context, is_spliced)])
    own = {"changed": 1.0} | (doubt_of(candidate.features) or _surprise(passage, candidate))
    own |= {} if DOUBT in own else _unproven(passage, candidate, settings)
    return _told(passage, candidate, verdict + Verdict(evidence=own), settings)


def _surprise(passage: Passage, candidate: Candidate) -> dict[str, float]:
    """A fusion or a repair is as unsure as the least sure of the texts that it is made from."""
    parents = {span.parent for span in candidate.spans}
    written = (each for each in passage.candidates if SURPRISE in each.features and each.spans[0].parent in parents)
    surprises = [each.features[SURPRISE] for each in written if not each.repairs]
    surprises += [candidate.features[SURPRISE]] if SURPRISE in candidate.features else []
    return {SURPRISE: max(surprises), "has_surprise": 1.0} if surprises else {}


def _unproven(passage: Passage, candidate: Candidate, settings: Settings) -> dict[str, float]:
    """Where no model reads a text, its risk is on the safe side already, whoever wrote it."""
    if not (settings.uses_checker or passage.trust):
        return {}
    return {UNPROVEN: _IF_UNPROVEN} if has_author(candidate, unproven_writers(settings.llm, passage.trust)) else {}


def awaits_checker(candidate: Candidate, settings: Settings) -> bool:
    return settings.uses_checker and bool(candidate.evidence) and candidate.risk is None


def awaits_verifier(passage: Passage, candidate: Candidate) -> bool:
    return bool(passage.trust and candidate.evidence) and VERIFIER not in candidate.evidence and candidate.risk != 1


def verified(passage: Passage, candidate: Candidate, settings: Settings) -> Candidate | Request:
    """With what the verifier said, or else what it must be asked."""
    source = premise(passage)
    answer = looked_up(verifier_request(source, candidate.text, settings.llm, passage.source), passage.answers)
    if isinstance(answer, Request):
        return answer
    return _told(passage, candidate, verdict_of(answer, source, candidate.text, passage.trust or Trust()), settings)


def read(asked: Asked, settings: Settings) -> list[Candidate]:
    """With what the checker says."""
    verdicts = checker_verdicts([(premise(passage), each.text) for passage, each in asked], settings.models)
    if settings.checks_entailment:
        verdicts = [verdict + more for verdict, more in zip(verdicts, _entailment(asked, settings), strict=True)]
    return [_told(passage, each, verdict, settings) for (passage, each), verdict in zip(asked, verdicts, strict=True)]


def _entailment(asked: Asked, settings: Settings) -> list[Verdict]:
    pairs = [(premise(passage), each.text) for passage, each in asked]
    chances = [each["entailment"] for each in neural_features(pairs, ["entailment"], settings.models)]
    return [
        Verdict((of_whole("entailment", f"it follows from the source with probability {chance:.2f}", text),))
        if chance < settings.guards.entailment
        else Verdict()
        for (_, text), chance in zip(pairs, chances, strict=True)
    ]


def _told(passage: Passage, candidate: Candidate, verdict: Verdict, settings: Settings) -> Candidate:
    """With one more verdict. Until the verifier has spoken, its risk is the least that it can come to."""
    findings = tuple(_in_the_source(passage, each) for each in verdict.findings)
    verdict = candidate.verdict + replace(verdict, findings=findings)
    candidate = replace(candidate, findings=verdict.findings, evidence=verdict.evidence)
    if stopped := certain(verdict, settings):
        return replace(candidate, risk=1.0, stopped=None if passage.is_decided else stopped)
    hoped = Verdict(evidence={VERIFIER: passage.trust.if_sound} if passage.trust else {})
    if settings.uses_checker and "checker" not in verdict.evidence:
        return replace(candidate, hoped_risk=risk(hoped + verdict + _NO_FAULT, settings))
    chance = risk(hoped + verdict, settings)
    if passage.is_decided or passes(chance, settings):
        return replace(candidate, risk=chance)
    chance = risk(verdict, settings)
    reason = verdict.findings[0].reason if verdict.findings else "nothing vouches for its changes"
    return replace(candidate, risk=chance, stopped=of_whole("risk", f"risk {chance:.2f}: {reason}", candidate.text))


def _in_the_source(passage: Passage, finding: Finding) -> Finding:
    """The checks saw the source with the glossary's terms."""
    if finding.side == "text" or premise(passage) == passage.source:
        return finding
    start, end = moved(premise(passage), passage.source, finding.start, finding.end)
    return replace(finding, start=start, end=end)
