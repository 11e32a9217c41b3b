"""What the judge asks of a served model: which rewrite is easiest, whether the leaders are sound, and for a repair."""

from collections.abc import Sequence
from dataclasses import replace

from plainfuse.backends.chat.exchange import Request
from plainfuse.checks.risk import VERIFIER
from plainfuse.pipeline.checking import awaits_verifier, verified
from plainfuse.pipeline.preference import awaits_comparison, compared
from plainfuse.pipeline.records import Candidate, Passage
from plainfuse.pipeline.repair import sent_back
from plainfuse.pipeline.scoring import in_order
from plainfuse.settings import Settings

_RUNNERS_UP = 5


def consulted(passage: Passage, leaders: Sequence[Candidate], settings: Settings) -> Passage:
    """One question further, or the very same passage if none is left."""
    if awaits_comparison(passage, settings):
        passage = compared(passage, settings)
        if not (passage.wanted and settings.llm.batch):  # by files, the same round asks about the leaders too
            return passage
    if unverified := [each for each in leaders if awaits_verifier(passage, each)]:
        return _with_verdicts(passage, unverified, settings)
    return passage if passage.wanted else sent_back(passage, settings)


def _with_verdicts(passage: Passage, leaders: Sequence[Candidate], settings: Settings) -> Passage:
    told = [verified(passage, each, settings) for each in leaders]
    passage = passage.with_changed(each for each in told if isinstance(each, Candidate))
    wanted = [each for each in told if isinstance(each, Request)]
    if wanted and settings.llm.batch:
        wanted += _runners_up(passage, leaders, settings)
    return replace(passage, wanted=(*passage.wanted, *wanted))


def _runners_up(passage: Passage, leaders: Sequence[Candidate], settings: Settings) -> list[Request]:
    """A round of files can take a day. So once the verifier has failed one candidate, it is shown the next few too."""
    if not any(each.stopped and VERIFIER in each.evidence for each in passage.candidates):
        return []
    rivals = (each for each in in_order(passage, settings.levels[-1], settings) if each not in leaders)
    told = (verified(passage, each, settings) for each in rivals if awaits_verifier(passage, each))
    return [each for each in told if isinstance(each, Request)][:_RUNNERS_UP]
