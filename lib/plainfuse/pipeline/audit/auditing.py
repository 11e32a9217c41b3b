"""One text's audit: its figures, and each finding with its place."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from plainfuse import formats
from plainfuse.checks.finding import Finding
from plainfuse.formats.pieces import Located
from plainfuse.formats.text_document import TextDocument
from plainfuse.pipeline.audit.abbreviations import abbreviations
from plainfuse.pipeline.audit.hidden_verbs import hidden_verbs
from plainfuse.pipeline.audit.passives import passives
from plainfuse.pipeline.audit.rare_words import rare_words
from plainfuse.pipeline.audit.sentences import counted, heavy
from plainfuse.pipeline.audit.terms import ALLOWED, house_style, jargon, terms_of
from plainfuse.pipeline.audit.wording import HIDDEN, Remark, Wording, plainly_punctuated
from plainfuse.settings import Settings
from plainfuse.text.lexicon import data_file
from plainfuse.text.literals import literal_spans
from plainfuse.text.prose import is_foreign
from plainfuse.text.readability import summed

# Raise this when the same text, settings and word lists give another audit: stored rows then count as stale.
AUDIT_VERSION = 2
_AROUND = 60  # characters of an excerpt on each side of a finding
_SHORTEST = 100  # words; a shorter text is ranked as if it had these, so that one finding cannot put it first
_ONCE = ("rare_word", "abbreviation")  # one explanation mends every use, so only the first is a finding

Numbered = tuple[int, Remark]  # with the number of its piece


@dataclass(frozen=True)
class Excerpt:
    """A finding as the reader sees it."""

    line: int
    term: str | None
    before: str
    words: str
    after: str


@dataclass(frozen=True)
class Audit:
    source: str  # what the findings' offsets count: a text file as it is, or a Word file's prose
    grade: float | None  # None if it has no sentence
    words: int
    sentences: int
    hard_share: float
    priority: float
    findings: tuple[Finding, ...]
    excerpts: tuple[Excerpt, ...]  # one for each finding


def audit(document: formats.Document, settings: Settings) -> Audit:
    pieces = document.pieces
    foreign = [is_foreign(piece.text[: settings.limits.sentence_characters]) for piece in pieces]
    wordings = [_wording(*each, settings) for each in zip(document.located, foreign, strict=True)]
    counts = [counted(wording.seen) for wording in wordings]
    sentences = {
        number: counts[number]
        for number, piece in enumerate(pieces)
        if piece.kind in ("sentence", "fixed") and not foreign[number]
    }
    on_sentences: list[Numbered] = []
    for number, own in sentences.items():
        on_sentences += ((number, remark) for remark in heavy(pieces[number].text, own, settings))
    hard = sum(remark.kind == "hard_sentence" for _, remark in on_sentences)
    found = (*on_sentences, *_on_words(wordings, settings))
    remarks = [(number, remark) for number, remark in found if remark.kind not in settings.audit.skip]
    remarks.sort(key=_reading_order)
    source, in_source = _source(document)
    words = sum(own.words for own in counts)
    return Audit(
        source=source,
        grade=round(summed(sentences.values()).grade, 2) if sentences else None,
        words=words,
        sentences=len(sentences),
        hard_share=round(hard / max(1, len(sentences)), 4),
        priority=round(100 * len(remarks) / max(words, _SHORTEST), 2),
        findings=tuple(
            Finding(remark.kind, "source", *in_source(number, remark), remark.reason) for number, remark in remarks
        ),
        excerpts=tuple(_excerpt(document.located[number], remark, document) for number, remark in remarks),
    )


def signature(settings: Settings) -> str:
    """A hash of all that an audit depends on but its text."""
    chosen = settings.model_dump(mode="json", include={"audit": True, "glossary": {"protect", "replace"}})
    lists = [data_file("plainfuse.pipeline.audit", name) for name in ("jargon", "patterns")]
    lists += [data_file("plainfuse.formats", name) for name in ("html", "word")]
    content = [AUDIT_VERSION, chosen, settings.limits.sentence_characters, lists, data_file("plainfuse.text", "words")]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def _reading_order(numbered: Numbered) -> tuple[int, int, int]:
    """Of two that start together, the longer comes first."""
    number, remark = numbered
    return number, remark.start, -remark.end


def _wording(located: Located, is_not_english: bool, settings: Settings) -> Wording:
    piece, paragraph, sentence = located
    seen = plainly_punctuated(piece.text)
    if piece.kind == "quotation" or len(seen) > settings.limits.sentence_characters or is_not_english:
        return Wording(seen, "")
    spots = paragraph.spots_within(sentence.start, sentence.end)
    code = [(start - sentence.start, end - sentence.start) for start, end, mark in spots if mark.kind == "literal"]
    own = list(seen)
    for start, end in (*code, *(span[:2] for span in literal_spans(seen))):
        own[max(0, start) : end] = HIDDEN * (end - max(0, start))
    return Wording(seen, "".join(own))


def _on_words(wordings: Sequence[Wording], settings: Settings) -> Iterator[Numbered]:
    """No word gets two findings, but for being passive. The glossary has the first say, and may allow a term."""
    terms = terms_of(settings.glossary)
    rules: list[Callable[[Wording], Iterator[Remark]]] = [lambda each: house_style(each, terms), hidden_verbs, jargon]
    found = [(number, remark) for rule in rules for number, each in enumerate(wordings) for remark in rule(each)]
    taken: set[tuple[int, int]] = set()
    said: set[tuple[str, str | None]] = set()
    for number, remark in (*found, *rare_words(wordings), *abbreviations(wordings)):
        characters = {(number, at) for at in range(remark.start, remark.end)}
        is_repeated = remark.kind in _ONCE and (remark.kind, remark.term) in said
        if taken.isdisjoint(characters) and not is_repeated:
            taken |= characters
            said.add((remark.kind, remark.term))
            if remark.kind != ALLOWED:
                yield number, remark
    yield from ((number, remark) for number, each in enumerate(wordings) for remark in passives(each))


def _source(document: formats.Document) -> tuple[str, Callable[[int, Remark], tuple[int, int]]]:
    """The text that offsets count, and the way to them from a piece's own."""

    def in_the_file(number: int, remark: Remark) -> tuple[int, int]:
        _, paragraph, sentence = document.located[number]
        first, last = sentence.start + remark.start, sentence.start + remark.end - 1
        return paragraph.visible.start_of(first), paragraph.visible.end_of(last)

    if isinstance(document, TextDocument):
        return document.source, in_the_file
    prose, starts, reached = document.prose(), [], 0
    for piece in document.pieces:
        starts.append(prose.index(piece.text, reached))
        reached = starts[-1] + len(piece.text)
    return prose, lambda number, remark: (starts[number] + remark.start, starts[number] + remark.end)


def _excerpt(located: Located, remark: Remark, document: formats.Document) -> Excerpt:
    piece, paragraph, sentence = located
    start, end = remark.start, remark.end
    before, after = piece.text[:start], piece.text[end:]
    if len(before) > _AROUND:
        before = "…" + before[-_AROUND:].split(" ", 1)[-1]
    if len(after) > _AROUND:
        after = after[:_AROUND].rsplit(" ", 1)[0] + "…"
    line = document.line_at(paragraph.visible.start_of(sentence.start + start))
    return Excerpt(line, remark.term, before, piece.text[start:end], after)
