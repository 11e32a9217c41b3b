"""What a rewrite did to each subtree and phrase of its source. Summed over a corpus, these are the rules' counts.

The trees are aligned quasi-synchronously: a source subtree goes wherever its words went, whatever the shape there.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from plainfuse.proposers.grammar.patterns import (
    LONGEST_PHRASE,
    deletion_context,
    is_by_lemma,
    phrase_patterns,
    split_pattern,
)
from plainfuse.proposers.grammar.sites import Site, sites
from plainfuse.text.clauses import SUBJECTS
from plainfuse.text.thesaurus import are_synonyms
from plainfuse.text.tokens import Parse, Token

_PRONOUNS = ("he", "she", "it", "they", "this", "these")
_BE = {"is": "is", "are": "is", "was": "was", "were": "was"}


@dataclass(frozen=True)
class Observation:
    kind: str
    pattern: str
    rewrite: str | None  # None: a chance that was not taken


def is_parallel(source: Parse, target: Parse) -> bool:
    """Whether the target is a changed retelling of the source, and not a copy or another statement."""
    had, has = ([token for token in parse.tokens if token.is_content] for parse in (source, target))
    if not had or not has or [t.lower for t in source.tokens] == [t.lower for t in target.tokens]:
        return False
    return sum(map(target.has, had)) >= 0.4 * len(had) and sum(map(source.has, has)) >= 0.6 * len(has)


def observe(source: Parse, target: Parse) -> Iterator[Observation]:
    changes = SequenceMatcher(
        None, [t.lower for t in source.tokens], [t.lower for t in target.tokens], autojunk=False
    ).get_opcodes()
    links = _links(source, target, changes)
    replaced = {
        index
        for change, i, j, k, m in changes
        if change == "replace" and any(t.is_content and not source.has(t) for t in target.tokens[k:m])
        for index in range(i, j)
    }
    for site in sites(source):
        words = [token for token in site.tokens(source) if token.is_content] or [site.token]
        went = [links[token.index] for token in words if token.index in links]
        deleted = not went and not all(token.index in replaced for token in words)
        if site.token.head in links or site.label == "brackets":
            yield Observation("delete", site.pattern(source), "" if deleted else None)
            yield Observation("context", "\t".join(deletion_context(source, site)), "" if deleted else None)
        yield Observation("split", split_pattern(source, site), _opening(source, target, site, links))
        if site.place == "front" and (root := links.get(source.roots[0].index)) and went:
            moved = all(token.sentence == root.sentence and token.index > root.index for token in went)
            yield Observation("reorder", site.pattern(source), "last" if moved else None)
    yield from _substitutions(source, target, changes)


def _links(source: Parse, target: Parse, changes: list) -> dict[int, Token]:
    """Each source token's counterpart: in an unchanged run, or else the one free word with its stem."""
    links = {
        i + step: target.tokens[k + step]
        for change, i, j, k, _ in changes
        if change == "equal"
        for step in range(j - i)
    }
    free = [token for token in target.tokens if token not in links.values()]
    for token in source.tokens:
        if (
            token.index not in links
            and token.is_content
            and (same := [each for each in free if each.stem == token.stem])
        ):
            links[token.index] = same[0]
            free.remove(same[0])
    return links


def _opening(source: Parse, target: Parse, site: Site, links: dict[int, Token]) -> str | None:
    """If the subtree became a later sentence, the words put before it: "PRONOUN was", "SUBJECT also", "however ,"."""
    first, before = links.get(site.body[0]), [links[index] for index in range(site.first) if index in links]
    if first is None or not first.sentence or not any(token.sentence < first.sentence for token in before[-3:]):
        return None
    opening = [token for token in target.tokens[: first.index] if token.sentence == first.sentence]
    subjects = target.children(target.roots[first.sentence], *SUBJECTS)
    subject = target.subtree(subjects[0]) if subjects else []
    words: list[str] = []
    for token in opening:
        if token in subject and token.lower in _PRONOUNS and len(subject) == 1:
            words.append("PRONOUN")
        elif token in subject and source.has(subjects[0]):
            words += [] if "SUBJECT" in words else ["SUBJECT"]
        elif token.is_content and token.pos != "ADV":
            return None
        else:
            words.append(_BE.get(token.lower, token.lower))
    return " ".join(words) if len(words) <= 3 else None


def _substitutions(source: Parse, target: Parse, changes: list) -> Iterator[Observation]:
    """A short stretch that changed between two that did not. One that only lost words takes in a neighbour."""
    done: dict[tuple[int, int], tuple[Token, ...]] = {}
    for change, i, j, k, m in changes:
        old, new = source.tokens[i:j], target.tokens[k:m]
        moved = any(target.has(token) for token in old if token.is_content) or any(
            source.has(token) for token in new if token.is_content
        )
        if change == "replace" and len(old) == len(new) == 1 and not moved:
            done[i, i] = new
        elif (
            change in ("replace", "delete")
            and not moved
            and 0 < len(old) < LONGEST_PHRASE
            and len(new) < LONGEST_PHRASE
        ):
            if new:
                done[i, j - 1] = new
            elif j < len(source.tokens) and m < len(target.tokens) and not source.tokens[j].is_content:
                done[i, j] = target.tokens[m : m + 1]
    # A lost word and a new synonym of it are a pair wherever they stand.
    fresh = [token for token in target.tokens if token.is_content and not source.has(token)]
    for lost in (token for token in source.tokens if token.is_content and not target.has(token)):
        for synonym in (token for token in fresh if token.pos == lost.pos and are_synonyms(lost.lemma, token.lemma)):
            if not any(following.dep == "prt" for following in target.children(synonym)):
                done.setdefault((lost.index, lost.index), (synonym,))
    for first, last, pattern in phrase_patterns(source):
        new = done.get((first, last), ())
        rewrite = None
        if new and all(token.text.isalpha() and (token.text.islower() or not token.index) for token in new):
            if not is_by_lemma(pattern):
                rewrite = " ".join(token.lower for token in new)
            elif new[0].pos == source.tokens[first].pos and all(token.dep == "prt" for token in new[1:]):
                rewrite = " ".join([new[0].lemma, *(token.lower for token in new[1:])])
            elif source.tokens[first].pos == "ADV":
                rewrite = " ".join(token.lower for token in new)
        yield Observation("substitute", pattern, rewrite)
