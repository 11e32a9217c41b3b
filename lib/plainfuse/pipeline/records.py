"""What the steps hand to each other. All of it is plain data, so it can cross a process boundary as JSON."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from pydantic import ConfigDict

from plainfuse.backends.chat.exchange import Answer, Request
from plainfuse.checks.finding import Finding, Verdict
from plainfuse.checks.verifier import Trust
from plainfuse.proposers.protocol import Brief, Proposal, Rewrite
from plainfuse.ranking.ranker import Voters
from plainfuse.text.context import NO_CONTEXT, Context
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
class Decision:
    """The wording that an editor settled on for a passage of a document."""

    source: str
    text: str  # empty if they deleted it
    occurrence: str | None = None  # in this very document, as "1 of 2"; None if it was decided elsewhere

    @property
    def is_own(self) -> bool:
        return self.occurrence is not None


@dataclass(frozen=True)
class Text:
    """A row of the input, or a document, with what people said of it."""

    source: str
    rewrites: tuple[Rewrite, ...] = ()
    ratings: tuple[Rated, ...] = ()
    approved: str | None = None
    checked: str | None = None  # for `check`: the text to set against the source, in place of simplifying it
    is_document: bool = False
    category: str | None = None
    file_format: str | None = None  # a document's; it is guessed if there is none
    file_bytes: bytes | None = None  # a Word file, whose `source` is then only its prose
    decisions: tuple[Decision, ...] = ()

    __pydantic_config__ = ConfigDict(val_json_bytes="base64")  # as Spark writes them


@dataclass(frozen=True)
class Candidate:
    text: str
    origin: str
    spans: tuple[Span, ...]
    author: str | None = None
    features: dict[str, float] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    evidence: dict[str, float] = field(default_factory=dict)
    risk: float | None = None  # None until every check has read it, which only those that might win need
    hoped_risk: float = 0.0  # until the checker has read it, its risk if that finds no fault
    stopped: Finding | None = None  # the finding that keeps it from winning
    repairs: int = 0  # how many times it has been repaired
    shortlisted: bool = False
    scores: dict[str, float] = field(default_factory=dict)  # by dial level, as "0.50"
    ranks: dict[str, int] = field(default_factory=dict)  # from 1, among the candidates that were not stopped

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.findings, self.evidence)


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
    context: Context = NO_CONTEXT
    parents: dict[str, str] = field(default_factory=dict)  # by name, the texts of the word graph, the source first
    voters: Voters = "grammar"  # whose texts vote on its edits; with none, there is only the grammar
    answers: dict[str, Answer] = field(default_factory=dict)  # a served model's, by request
    wanted: tuple[Request, ...] = ()  # what must be answered before its step can go on
    outage: str | None = None  # why the server left those unanswered
    fetched: tuple[str, ...] = ()  # the requests whose answers this run got
    trust: Trust | None = None  # in the verifier, once that has been tried
    was_compared: bool = False  # whether the verifier has said which rewrite is easiest
    was_sent_back: bool = False  # whether its writer has had its one chance to mend a rewrite
    key: str | None = None  # under which its candidates are stored, if it is a document's
    is_reused: bool = False  # whether they came from there, so that no step need see it
    seconds: dict[str, float] = field(default_factory=dict)  # by step
    error: str | None = None

    @property
    def source(self) -> str:
        return self.candidates[0].text

    @property
    def brief(self) -> Brief:
        return Brief(self.source, self.rewrites, self.context, self.answers)

    @property
    def is_answered(self) -> bool:
        """Whether it was waiting, and need wait no more."""
        return bool(self.wanted) and all(asked.key in self.answers for asked in self.wanted)

    @property
    def is_decided(self) -> bool:
        """Whether its last candidate wins whatever the checks find."""
        return self.skipped in ("approved", "checked")

    def with_changed(self, changed: Iterable[Candidate]) -> "Passage":
        """These take the place of the candidates with the same texts, or else are added."""
        by_text = {each.text: each for each in (*self.candidates, *changed)}
        return replace(self, candidates=tuple(by_text.values()))

    def written_by(self, models: Collection[str]) -> list[Candidate]:
        return [each for each in self.candidates if each.origin == "model" and each.author in models]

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
    risk: float | None = None
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class Outcome:
    """What became of one piece of a document."""

    source: str
    simplification: str | None = None  # None if it was dropped
    origin: str = "source"
    status: str = "dropped"
    author: str | None = None
    risk: float | None = None
    findings: tuple[Finding, ...] = ()
    kind: str = "sentence"  # this and the rest are the piece's
    heading: str = ""
    block: int = 0
    line: int = 0


@dataclass(frozen=True)
class Wanted:
    key: str
    body: str  # the request, in JSON


@dataclass(frozen=True)
class Simplified:
    """What became of a text."""

    passages: tuple[Passage, ...] = ()
    results: tuple[Result, ...] = ()  # one for each dial level
    sentences: tuple[Outcome, ...] = ()  # this and the next two are for documents
    grade_reached: bool | None = None
    above_grade: tuple[str, ...] = ()
    wanted: tuple[Wanted, ...] = ()  # if any, it has no results yet
    outage: str | None = None
    answers: tuple[Answer, ...] = ()  # that this run fetched for it
    seconds: dict[str, float] = field(default_factory=dict)  # by step
    error: str | None = None
