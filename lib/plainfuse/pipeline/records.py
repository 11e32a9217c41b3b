"""What the steps hand to each other. All of it is plain data, so it can cross a process boundary as JSON."""

from dataclasses import dataclass, field

from plainfuse.guards.case import Reason
from plainfuse.ranking.ranker import Crowd
from plainfuse.text.surface import Span


@dataclass(frozen=True)
class Candidate:
    text: str
    origin: str
    spans: tuple[Span, ...]
    features: dict[str, float] = field(default_factory=dict)
    stopped: Reason | None = None
    shortlisted: bool = False
    scores: dict[str, float] = field(default_factory=dict)  # by dial level, as "0.50"
    ranks: dict[str, int] = field(default_factory=dict)  # from 1, among the candidates that no guard stopped


@dataclass(frozen=True)
class Rated:
    """The mean of people's ratings of one candidate."""

    source: str
    text: str
    origin: str
    adequacy: float
    simplicity: float


@dataclass(frozen=True)
class Passage:
    """What is simplified as one: a sentence, or a whole text that has rewrites."""

    start: int  # offset in the text
    candidates: tuple[Candidate, ...]  # the source first
    skipped: str | None = None  # what it is, if not an English sentence
    crowd: Crowd = "grammar"  # whose texts vote on its edits; with none, there is only the grammar
    ratings: tuple[Rated, ...] = ()

    @property
    def source(self) -> str:
        return self.candidates[0].text

    def winner(self, level: str) -> Candidate:
        return next(candidate for candidate in self.candidates if candidate.ranks.get(level) == 1)


@dataclass(frozen=True)
class Result:
    simplicity: str
    simplification: str
    origin: str
    changed: bool
    status: str
    score: float
    words_before: int
    words_after: int
    grade_before: float
    grade_after: float
    warning: str | None = None


@dataclass(frozen=True)
class Outcome:
    """What became of one sentence, heading or fixed block of a document."""

    source: str
    simplification: str | None  # None if it was dropped
    origin: str
    status: str


@dataclass(frozen=True)
class Work:
    """One input text on its way through the steps."""

    source: str
    rewrites: tuple[str, ...] = ()
    ratings: tuple[Rated, ...] = ()
    approved: str | None = None
    passages: tuple[Passage, ...] = ()
    results: tuple[Result, ...] = ()  # one for each dial level
    category: str | None = None  # this and the next two are for documents
    sentences: tuple[Outcome, ...] = ()
    grade_reached: bool | None = None
    seconds: dict[str, float] = field(default_factory=dict)  # by step
    error: str | None = None
