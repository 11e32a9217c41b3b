"""What a rewrite did at each seam, subtree and phrase of its source. Summed over a corpus, these are the rules' counts.

The trees are aligned quasi-synchronously: a source subtree goes wherever its words went, whatever the shape there.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher

from plainfuse.proposers.grammar.patterns import OPEN_CLASSES
from plainfuse.proposers.grammar.reordering import passives
from plainfuse.proposers.grammar.rules import Grammar
from plainfuse.proposers.grammar.seams import Seam, Words, spoken
from plainfuse.proposers.grammar.sites import deletion_context, sites
from plainfuse.proposers.grammar.splitting import FIRST_PART, SUBJECT, seams
from plainfuse.proposers.grammar.substitution import substitutions
from plainfuse.proposers.grammar.surroundings import frame
from plainfuse.text.clauses import SUBJECTS
from plainfuse.text.lexicon import word_list
from plainfuse.text.thesaurus import are_synonyms, derived
from plainfuse.text.tokens import Parse, Token, terms

_LONGEST_PHRASE = 5
_LONGEST_OPENING = 6
Links = Mapping[int, Token]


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


def observe(source: Parse, target: Parse, suggested: Grammar | None = None) -> Iterator[Observation]:
    """A suggested substitution is observed under the kind `suggested`, as its pattern may be any."""
    before, after = [token.lower for token in source.tokens], [token.lower for token in target.tokens]
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    links = _links(source, target, changes)
    yield from _subtrees(source, target, changes, links)
    for seam in seams(source):
        yield Observation("split", seam.pattern, _opening(source, target, seam, links))
    for passive in passives(source):
        agent = links.get(passive.agent.index)
        yield Observation("reorder", passive.pattern, "active" if agent and agent.dep == "nsubj" else None)
    yield from _substitutions(source, target, changes)
    if suggested:
        yield from _suggestions(source, target, suggested)


def _links(source: Parse, target: Parse, changes: list) -> Links:
    """Each source token's counterpart: in an unchanged run, or else the one free word with its stem."""
    links = {
        i + step: target.tokens[k + step]
        for change, i, j, k, _ in changes
        if change == "equal"
        for step in range(j - i)
    }
    free = [token for token in target.tokens if token not in links.values()]
    for token in source.tokens:
        same = [each for each in free if each.stem == token.stem] if token.is_content else []
        if same and token.index not in links:
            links[token.index] = same[0]
            free.remove(same[0])
    return links


def _subtrees(source: Parse, target: Parse, changes: list, links: Links) -> Iterator[Observation]:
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
        if site.place == "front" and (root := links.get(source.roots[0].index)) and went:
            moved = all(token.sentence == root.sentence and token.index > root.index for token in went)
            yield Observation("reorder", site.pattern(source), "last" if moved else None)


def _opening(source: Parse, target: Parse, seam: Seam, links: Links) -> str | None:
    """If a new sentence began at the seam, the words put before what it kept: "but", "SUBJECT also", "say … then"."""
    first = links.get(seam.body.index)
    if first is None or not first.sentence:
        return None
    opening = [token for token in target.tokens[: first.index] if token.sentence == first.sentence]
    if len(opening) > _LONGEST_OPENING:
        return None
    if seam.shape == "result":
        return "this" if spoken(opening[:1]) == "this" else None
    subjects = target.children(target.roots[first.sentence], *SUBJECTS) if seam.subject else []
    subject = target.subtree(subjects[0]) if subjects else []
    words: list[str] = []
    for token in opening:
        is_filled_in = seam.shape in ("infinitive", "list") and (token.tag == "MD" or token.lemma == seam.lead)
        if token in subject:
            words += [] if SUBJECT in words else [SUBJECT]
        elif not is_filled_in:
            words.append(token.lower)
    if seam.shape == "front" and seam.lead in word_list("conditionals"):  # the condition must stay one
        prelude = target.tokens[0].lower
        return " ".join([prelude, FIRST_PART, *words]) if prelude in word_list("supposing") else None
    return " ".join(words) if (SUBJECT in words) == bool(seam.subject) else None


def _substitutions(source: Parse, target: Parse, changes: list) -> Iterator[Observation]:
    done = _replacements(source, target, changes)
    is_plain = [t.text.isalpha() and (t.text.islower() or (not t.index and t.pos != "PROPN")) for t in source.tokens]
    for first in range(len(source.tokens)):
        for last in range(first, min(first + _LONGEST_PHRASE, len(is_plain))):
            if not is_plain[last]:
                break
            old, new = source.tokens[first : last + 1], done.get((first, last), ())
            is_wording = new and all(token.text.isalpha() and token.text[1:] == token.lower[1:] for token in new)
            yield Observation("substitute", _pattern(source, old), _rewrite(old, new) if is_wording else None)


def _replacements(source: Parse, target: Parse, changes: list) -> dict[tuple[int, int], Words]:
    """Each short stretch that changed between two that did not. One that only lost words takes in a neighbour."""
    done: dict[tuple[int, int], Words] = {}
    for change, i, j, k, m in changes:
        old, new = source.tokens[i:j], target.tokens[k:m]
        if change not in ("replace", "delete") or max(len(old), len(new)) > _LONGEST_PHRASE:
            continue
        roots = {word for token in old for word in (token.stem, *derived(token.lemma))}
        is_unhidden = len(old) > len(new) == 1 and not roots.isdisjoint((new[0].stem, new[0].lemma))  # make a choice
        moved = any(target.has(t) for t in old if t.is_content) or any(source.has(t) for t in new if t.is_content)
        if new and (is_unhidden or not moved):
            done[i, j - 1] = new
        elif not moved and j < len(source.tokens) and m < len(target.tokens) and not source.tokens[j].is_content:
            done[i, j] = target.tokens[m : m + 1]
    # A lost word and a new synonym of it are a pair wherever they stand.
    fresh = [token for token in target.tokens if token.is_content and not source.has(token)]
    for lost in (token for token in source.tokens if token.is_content and not target.has(token)):
        for synonym in (token for token in fresh if token.pos == lost.pos and are_synonyms(lost.lemma, token.lemma)):
            if not target.children(synonym, "prt"):
                done.setdefault((lost.index, lost.index), (synonym,))
    return done


def _inflecting(words: Words) -> Token | None:
    """The word that a pattern knows by its lemma: a word alone, the verb that opens a phrase, or the closing noun."""
    if words[0].pos == "VERB" or (len(words) == 1 and words[0].pos in OPEN_CLASSES):
        return words[0]
    return words[-1] if all(token.pos in ("ADJ", "NOUN") for token in words) and words[-1].pos == "NOUN" else None


def _pattern(parse: Parse, words: Words) -> str:
    inflecting = _inflecting(words)
    pattern = " ".join(f"{token.lemma}/{token.pos}" if token == inflecting else token.lower for token in words)
    return pattern + frame(parse, inflecting) if inflecting == words[-1] else pattern


def _rewrite(old: Words, new: Words) -> str | None:
    model = _inflecting(old)
    if model is None or model.pos == "ADV":
        return spoken(new)
    inflecting = new[0] if model.pos == "VERB" else new[-1]
    if inflecting.pos != model.pos:
        return None
    return " ".join(token.lemma if token == inflecting else token.lower for token in new)


def _suggestions(source: Parse, target: Parse, suggested: Grammar) -> Iterator[Observation]:
    """One was followed if the target has less of the old words than the source, and more of the new."""
    had, has = (Counter(name for t in parse.tokens for name in {t.lower, t.lemma}) for parse in (source, target))
    for use in substitutions(source, suggested):
        old = terms(source.text[use.start : use.end])
        new = terms(use.new_words)
        fresh = [word for word in new if word not in old]
        is_followed = any(has[word] < had[word] for word in old) and all(has[word] > had[word] for word in fresh)
        yield Observation("suggested", use.rule.pattern, use.rule.rewrite if is_followed else None)
