"""A model's rewrite, with only the edits that the source's parse and the thesaurus bear out.

A small model that is left to itself puts a fault in over a third of its rewrites, in fluent words that no guard
objects to. Each edit kept here is sound in the source on its own, so the others can be undone.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from plainfuse.proposers.builtin.splits import sound_split
from plainfuse.proposers.grammar.licence import Licence
from plainfuse.proposers.grammar.patterns import is_by_lemma, phrase_patterns
from plainfuse.proposers.grammar.rules import load_grammar
from plainfuse.proposers.grammar.sites import sites
from plainfuse.settings import Settings
from plainfuse.text.clauses import is_verb
from plainfuse.text.lexicon import zipf
from plainfuse.text.spelling import article_before
from plainfuse.text.surface import Edit, Span, capitalised, edited, typeset
from plainfuse.text.thesaurus import are_synonyms
from plainfuse.text.tokens import Parse, Token

Change = tuple[int, int, str]  # the first token, the one after the last, and what replaces them


def verified(source: Parse, rewrite: Parse, name: str, settings: Settings) -> tuple[Span, ...]:
    licence = Licence(source, settings)
    before, after = ([token.lower for token in parse.tokens] for parse in (source, rewrite))
    edits = [
        edit
        for change, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        if change != "equal"
        for edit in _sound_parts(licence, i, j, rewrite, rewrite.tokens[k:m])
    ]
    spans = edited(source.text, "source", (each for edit in edits for each in _in_characters(source, *edit, name)))
    return typeset(spans, source.text) if any(span.text.strip() for span in spans) else (Span(source.text, "source"),)


def _sound_parts(licence: Licence, first: int, end: int, rewrite: Parse, new: Sequence[Token]) -> Iterator[Change]:
    """Of the change that put `new` in place of the source's tokens from `first` to before `end`."""
    old = licence.parse.tokens[first:end]
    if old and new and _is_substitution(licence, old, new):
        yield first, end, old[0].gap + rewrite.words(new[0].index, new[-1].index)
        return
    stop = next((token.index for token in new if token.text == "."), len(rewrite.tokens))
    if said := [token.lower for token in rewrite.tokens[stop + 1 :]]:
        for at in range(first, max(end, first + 1)):
            if split := sound_split(licence, at, said):
                yield at, split[0], f". {capitalised(split[1] + ' ')}".rstrip()
                break
    unexplained = [token for token in new if token.is_content and not licence.parse.has(token)]
    for word in old:
        if plainer := next((token for token in unexplained if _is_substitution(licence, [word], [token])), None):
            unexplained.remove(plainer)
            yield word.index, word.index + 1, word.gap + plainer.text
    if not unexplained:
        yield from _deletions(licence, first, end, rewrite)


def _in_characters(source: Parse, first: int, end: int, text: str, name: str) -> Iterator[Edit]:
    start = source.tokens[first - 1].end if first else 0
    yield Edit(start, source.tokens[end - 1].end if end > first else start, text, name)
    following, before = source.at(end), source.at(first - 1)
    if text == "." and following.text.islower():
        yield Edit(following.start, following.start + 1, following.text[0].upper(), name)
    opener = text.split()[0] if text.strip() else following.text
    if before.lower in ("a", "an") and (article := article_before(opener)) not in (None, before.lower):
        yield Edit(before.start + 1, before.end, str(article)[1:], name)


def _deletions(licence: Licence, first: int, end: int, rewrite: Parse) -> Iterator[Change]:
    """The subtrees in a stretch that the model cut, as far as they may go."""
    parse, done = licence.parse, 0
    for site in sites(parse, dashes=True):
        content = [token for token in site.tokens(parse) if token.is_content] or [site.token]
        was_cut = all(first <= token.index < end for token in content) and not rewrite.has(content[0])
        if was_cut and site.first >= done and licence.may_move(site) and licence.may_delete(site, is_seconded=True):
            done = site.last + 1
            yield site.first, done, ""


def _is_substitution(licence: Licence, old: Sequence[Token], new: Sequence[Token]) -> bool:
    """One that the grammar has learnt, or a plainer synonym in the same form."""
    parse, first, last = licence.parse, old[0].index, old[-1].index
    if not (licence.may_substitute(first, last) and licence.suits_its_object(old[0], new[0].lemma)):
        return False
    grammar, said = load_grammar(licence.settings.models.grammar), " ".join(token.lower for token in new[1:])
    same_form = old[0].tag == new[0].tag or {old[0].tag, new[0].tag} == {"VBD", "VBN"}
    for *place, pattern in phrase_patterns(parse):
        head = new[0].lemma if is_by_lemma(pattern) and same_form else new[0].lower
        if place == [first, last] and any(
            r.rewrite == f"{head} {said}".strip() for r in grammar.rules("substitute", pattern)
        ):
            return True
    if len(old) > 1 or len(new) > 1 or not (same_form and old[0].text.islower()) or old[0].dep == "compound":
        return False
    governs = is_verb(old[0]) and parse.at(last + 1).dep in ("prep", "prt") and old[0].tag != "VBN"
    governs &= parse.at(last + 1).lower not in ("from", "in", "on") or new[0].lemma not in ("come", "start", "begin")
    return not governs and zipf(new[0].lemma) > zipf(old[0].lemma) and are_synonyms(old[0].lemma, new[0].lemma)
