"""The three steps in order."""

from collections.abc import Sequence

from plainfuse.errors import InputError
from plainfuse.pipeline.judge import judge
from plainfuse.pipeline.limits import past_limits
from plainfuse.pipeline.propose import propose
from plainfuse.pipeline.records import Work
from plainfuse.pipeline.shortlist import shortlist
from plainfuse.settings import Settings

STEPS = (propose, shortlist, judge)


def simplify_text(source: str, rewrites: Sequence[str], settings: Settings) -> Work:
    if reason := past_limits(source, any(rewrites), settings.limits):
        raise InputError(f"{reason.code}: {reason.detail}")
    return through_the_steps(Work(source, tuple(rewrites)), settings)


def through_the_steps(work: Work, settings: Settings) -> Work:
    for step in STEPS:
        work = step(work, settings)
    return work
