"""What the steps hand to each other. All of it is plain data, so it can cross a process boundary as JSON."""

from dataclasses import dataclass, field

from plainfuse.checks.finding import Finding
from plainfuse.proposers.protocol import Proposal, Rewrite
from plainfuse.ranking.ranker import Voters
from plainfuse.text.surface import Span


@dataclass(frozen=True)
class Rated:
    """The mean of people's ratings of one candidate."""

    source: str
    text: str
    origin: str
    adequacy: float
    simplicity: float


@dataclass(frozen=True)
class Text:
    """A row of the input, or a document, with what people said of it."""

    source: str
    rewrites: tuple[Rewrite, ...] = ()
    ratings: tuple[Rated, ...] = ()
    approved: str | None = None
    is_document: bool = False
    category: str | None = None


@dataclass(frozen=True)
class Candidate:
    text: str
    origin: str
    spans: tuple[Span, ...]
    author: str | None = None
    features: dict[str, float] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    stopped: Finding | None = None  # the finding that keeps it from winning
    shortlisted: bool = False
    scores: dict[str, float] = field(default_factory=dict)  # by dial level, as "0.50"
    ranks: dict[str, int] = field(default_factory=dict)  # from 1, among the candidates that were not stopped


def whole(text: str, origin: str, name: str | None = None) -> Candidate:
    return Candidate(text, origin, (Span(text, name or origin),))


def candidate_of(proposal: Proposal) -> Candidate:
    return Candidate(proposal.text, proposal.origin, proposal.spans, proposal.author, proposal.features)


@dataclass(frozen=True)
class Passage:
    """What is simplified as one: a sentence, or a whole text that has rewrites.

    It does not know its place, so passages that are alike are computed once.
    """

    candidates: tuple[Candidate, ...]  # the source first
    rewrites: tuple[Rewrite, ...] = ()  # until they are proposed
    ratings: tuple[Rated, ...] = ()
    skipped: str | None = None  # its status, if it is not to be simplified
    wants_choices: bool = False  # whether `join` may take another candidate than the winner
    voters: Voters = "grammar"  # whose texts vote on its edits; with none, there is only the grammar
    seconds: dict[str, float] = field(default_factory=dict)  # by step
    error: str | None = None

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
    author: str | None = None
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class Outcome:
    """What became of one sentence, heading or fixed block of a document."""

    source: str
    simplification: str | None  # None if it was dropped
    origin: str
    status: str


@dataclass(frozen=True)
class Simplified:
    """What became of a text."""

    passages: tuple[Passage, ...] = ()
    results: tuple[Result, ...] = ()  # one for each dial level
    sentences: tuple[Outcome, ...] = ()  # this and the next are for documents
    grade_reached: bool | None = None
    seconds: dict[str, float] = field(default_factory=dict)  # by step
    error: str | None = None
