"""A publisher's glossary, applied so that the grammar holds. Where that is in doubt, the term is left as it is."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from plainfuse.proposers.address import PRONOUNS, agreement, as_pronouns
from plainfuse.settings import Glossary, plain_term
from plainfuse.text.glossary import discouraged, first_uses
from plainfuse.text.inflection import VERB_TAGS, inflected, other_forms, parts_of_speech
from plainfuse.text.lexicon import is_content, word_list
from plainfuse.text.literals import literal_offsets
from plainfuse.text.spelling import article_before
from plainfuse.text.surface import Edit, capitalised
from plainfuse.text.tokens import Parse, Token

_EXPLAINED_AFTER = re.compile(
    r"""["'”’]?(?:\s*[(:]|\s[–—-]\s|—|,?\s(?:which\s|that\s)?(?:means?|(?:is|are)\s(?:an?|the|when))\s"""
    r"|,\s(?:or|also\s(?:called|known)|that\sis|i\.e)\b)"
)
_EXPLAINED_BEFORE = re.compile(r"""(?:\(|\b(?:called|known as)\s(?:an?\s|the\s)?)["'“‘]?$""")


class _Form(NamedTuple):
    preferred: str  # as the glossary has it
    is_listed: bool  # False for a plural or a verb form of a listed term


def breaches(text: str, glossary: Glossary) -> list[tuple[int, int, str]]:
    """Where a term to replace stands in any of its forms, outside quotations and the like, and the preferred term."""
    wanted = {term: form.preferred for term, form in _forms(tuple(glossary.replace.items())).items()}
    found = discouraged(text, wanted, glossary.protect)
    fixed = literal_offsets(text) if found else set()
    return [(start, end, preferred) for start, end, preferred in found if fixed.isdisjoint(range(start, end))]


def in_house_style(parse: Parse, glossary: Glossary) -> list[Edit]:
    """The edits that put the preferred terms in, and mend the words that depend on them. No two overlap."""
    if not (found := breaches(parse.text, glossary)):
        return []
    forms, fixed = _forms(tuple(glossary.replace.items())), literal_offsets(parse.text)
    starts = {token.start: token.index for token in parse.tokens}
    ends = {token.end: token.index for token in parse.tokens}
    edits: list[Edit] = []
    mentions: dict[str, list[Sequence[Token]]] = {}
    for start, end, _ in found:
        if start in starts and end in ends:
            words = parse.tokens[starts[start] : ends[end] + 1]
            form = forms[plain_term(parse.text[start:end])]
            if form.preferred.lower() in PRONOUNS:
                mentions.setdefault(form.preferred.lower(), []).append(words)
            else:
                edits += _replaced(parse, words, form)
    for pronoun, phrases in mentions.items():
        others = [token for other, some in mentions.items() if other != pronoun for words in some for token in words]
        edits += as_pronouns(parse, phrases, pronoun, others)
    return _apart([_in_its_case(parse, edit) for edit in edits if fixed.isdisjoint(range(edit.start, edit.end))])


@lru_cache(maxsize=8)
def _forms(pairs: tuple[tuple[str, str], ...]) -> dict[str, _Form]:
    forms = {form: _Form(preferred, False) for term, preferred in pairs for form in other_forms(term)}
    return forms | {term: _Form(preferred, True) for term, preferred in pairs}


def _replaced(parse: Parse, words: Sequence[Token], form: _Form) -> list[Edit]:
    first, last, before = words[0], words[-1], parse.at(words[0].index - 1)
    new = _worded(words, form)
    if not new or (before.tag in ("DT", "PRP$") and new[0].lower() in ("a", "an", "the", "your", "our")):
        return []
    end = last.end
    if last.tag == "NNS" and parse.at(last.index + 1).text in ("'", "’") and not new[-1].endswith("s"):
        new, end = [*new[:-1], f"{new[-1]}{parse.at(last.index + 1).text}s"], end + 1  # "infants'" is "children's"
    edits = [Edit(first.start, end, " ".join(new), "glossary")]
    plural = _is_plural(new[-1])
    if last.tag in ("NN", "NNS") and last.dep != "compound" and plural not in (None, last.tag == "NNS"):
        verbs = agreement(parse, last, plural=bool(plural))
        counted = any(word.lower != "the" for word in parse.children(last, "det", "nummod") if word not in words)
        if verbs is None or counted:
            return []
        edits += verbs
    if before.lower in ("a", "an") and before.tag == "DT":
        if (article := article_before(new[0].split("-")[0]) or _article_of_initials(new[0])) is None:
            return []
        edits += [Edit(before.start, before.end, article, "glossary")] if article != before.lower else []
    return edits


def _worded(words: Sequence[Token], form: _Form) -> list[str] | None:
    """The preferred term in the form that the text has. None if it has no such form, or is another part of speech."""
    new, first, last = form.preferred.split(), words[0], words[-1]
    is_a_verb = first.pos == "VERB"
    head = new[0] if is_a_verb else new[-1]
    has_two_uses = len(words) == 1 and {"NOUN", "VERB"} <= parts_of_speech(first.lemma)
    can_be = parts_of_speech(new[0].lower()) | parts_of_speech(head.lower()) if len(new) > 1 else parts_of_speech(head)
    if has_two_uses and first.pos in ("NOUN", "VERB") and can_be and first.pos not in can_be:
        return None
    if form.is_listed:
        return new
    if is_a_verb:
        verb = inflected(head, first.tag) if first.tag in VERB_TAGS and "VERB" in parts_of_speech(head) else None
        return [verb, *new[1:]] if verb else None
    if last.tag not in ("NNS", "NNPS"):
        return None
    # The noun is the word before a preposition, as in "head of state", or else the last.
    at = next((at - 1 for at, word in enumerate(new) if at and word in ("of", "for", "with", "in")), len(new) - 1)
    plural = _plural_of(new[at])
    return [*new[:at], plural, *new[at + 1 :]] if plural else None


def _plural_of(noun: str) -> str | None:
    if _is_plural(noun):
        return noun
    return "people" if noun == "person" else inflected(noun, "NNS")


def _is_plural(noun: str) -> bool | None:
    """None for a word that is no noun, or is both, as "staff" is."""
    from lemminflect import getAllLemmas

    lemmas = getAllLemmas(noun.lower(), upos="NOUN").get("NOUN", ())
    if noun == "people":
        return True
    return None if not lemmas or noun.lower() in word_list("collectives") else noun.lower() not in lemmas


def _article_of_initials(word: str) -> str | None:
    """Up to three capitals are read letter by letter: "an NHS card"."""
    if not (word.isalpha() and word.isupper() and len(word) < 4):
        return None
    return "an" if word[0] in "AEFHILMNORSX" else "a"


def _in_its_case(parse: Parse, edit: Edit) -> Edit:
    """Capitals follow the text: at a sentence's start, and in a heading that is set in them."""
    old, words = parse.text[edit.start : edit.end], re.findall(r"[^\W\d]{4,}", parse.text)
    is_first = any(token.start == edit.start and parse.opens_sentence(token) for token in parse.tokens)
    if parse.text.isupper() and len(parse.tokens) > 1:
        text = edit.text.upper()
    elif len(words) > 1 and all(word[0].isupper() for word in words) and not old.islower():
        text = " ".join(
            capitalised(word) if is_content(word) or not at else word for at, word in enumerate(edit.text.split())
        )
    else:
        text = edit.text[:1].upper() + edit.text[1:] if is_first and old[:1].isupper() else edit.text
    return Edit(edit.start, edit.end, text, edit.parent)


def _apart(edits: list[Edit]) -> list[Edit]:
    """Two terms may both ask for the same change to a verb."""
    kept: list[Edit] = []
    for edit in sorted(edits):
        if not kept or kept[-1].end <= edit.start:
            kept.append(edit)
    return kept


def glosses(text: str, terms: Mapping[str, str]) -> list[Edit]:
    """A gloss in brackets after each term's first use, unless the text explains the term there or has the gloss."""
    by_term = {plain_term(term): gloss.strip() for term, gloss in terms.items()}
    said, edits = text.lower(), []
    for start, end, term in first_uses(text, tuple(by_term)):
        gloss = by_term[term]
        is_explained = _EXPLAINED_AFTER.match(text, end) or _EXPLAINED_BEFORE.search(text, max(0, start - 20), start)
        if gloss and not is_explained and gloss.lower() not in said:
            edits.append(Edit(end, end, f" ({gloss})", "glossary"))
    return edits
