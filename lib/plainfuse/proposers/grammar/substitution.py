"""Plainer words that are inflected for their place and fit it."""

from collections.abc import Sequence

from plainfuse.proposers.grammar.patterns import ANY_WORD, NOTHING, Pattern
from plainfuse.proposers.grammar.rules import Grammar, Rule
from plainfuse.proposers.grammar.uses import Case, Piece, Use
from plainfuse.text.clauses import SUBJECTS
from plainfuse.text.inflection import inflected, is_plural, subject_of
from plainfuse.text.lexicon import is_content, word_list
from plainfuse.text.ngram_model import NgramModel
from plainfuse.text.spelling import article_before
from plainfuse.text.thesaurus import is_person
from plainfuse.text.tokens import Parse, Token, terms

_WORSE_FIT = 2.0  # nats: how much less likely the trigram model may find a substitute's neighbours
_ECHO = 5  # tokens within which a new word may not be said twice
_PARALLEL = 25  # tokens within which a later "and to" may lean on an earlier "to"


def substitutions(parse: Parse, grammar: Grammar) -> list[Use]:
    found = []
    for token in parse.tokens:
        for rule, pattern in grammar.substitutes_from(token):
            phrase = pattern.match(parse, token.index)
            if phrase and not _is_part_of_a_term(parse, phrase) and (use := _use(parse, phrase, rule, pattern)):
                found.append((phrase, use))
    # Two names would be read as two things, so a name changes everywhere in the sentence or nowhere.
    covered = {token for phrase, _ in found for token in phrase}
    staying = {_name(parse, token) for token in parse.tokens if token not in covered} - {""}
    return [use for (word, *more), use in found if more or _name(parse, word) not in staying]


def _name(parse: Parse, word: Token) -> str:
    """A noun, or an adjective with its noun. Other words name nothing."""
    if word.dep == "amod":
        return f"{word.lemma} {parse.tokens[word.head].lemma}"
    return word.lemma if word.pos == "NOUN" else ""


def _is_part_of_a_term(parse: Parse, phrase: Sequence[Token]) -> bool:
    """A word of a name, "motion" in "motion picture", or half of "pre-existing" or "he/she"."""
    first, last = phrase[0], phrase[-1]
    following = parse.at(last.index + 1)
    is_joined = parse.text[first.start - 1 : first.start] in ("-", "/") or parse.text.startswith(("-", "/"), last.end)
    is_joined |= parse.text.endswith(("- or ", "- and "), 0, first.start)  # "hyper- or hypotension"
    is_named = any(token.text != token.text.lower() for token in phrase if token.index)
    if not first.index and not first.text.islower():
        opens_a_name = following.text[0].isupper() and last.pos in ("NOUN", "ADJ")
        is_named |= first.pos == "PROPN" or opens_a_name or not first.text[1:].islower()
    is_compound = last.dep == "compound" or any(word not in phrase for word in parse.children(last, "compound"))
    is_compound |= last.dep == "amod" and parse.tokens[last.head].dep == "compound"
    return is_joined or is_named or is_compound


def _use(parse: Parse, phrase: Sequence[Token], rule: Rule, pattern: Pattern) -> Use | None:
    first, last = phrase[0], phrase[-1]
    capital: tuple[Piece, ...] = (Case.UPPER,) if first.text[0].isupper() else ()
    if rule.rewrite == NOTHING:
        following = parse.at(last.index + 1)
        can_go = following.gap and not (last.tag == "IN" and _is_said_again(parse, last))
        return Use(rule, first.start, following.start, capital, rule.score) if can_go else None
    words = _worded(parse, phrase, rule.rewrite, pattern)
    if not words or not _fits(parse, phrase, words):
        return None
    text = " ".join(words).replace(" ,", ",")
    if first.lower.startswith((",", "'")) and words[0] != ",":  # it was joined to the word before, as in "you're"
        text = f" {text}"
    return Use(rule, first.start, last.end, (*capital, text), rule.score)


def _worded(parse: Parse, phrase: Sequence[Token], rewrite: str, pattern: Pattern) -> list[str] | None:
    """A verb passes its form to the rewrite's first word, and a noun or adjective to its last."""
    matched = list(zip(pattern.words, phrase, strict=True))
    slots = (token for word, token in matched if ANY_WORD in word.forms)
    words: list[str | None] = []
    for part in rewrite.split():
        word, _, tag = part.partition("/")
        if word == ANY_WORD:
            slot = next(slots)
            if tag and _has_a_twin(parse, slot):
                return None
            word = slot.lemma if tag else slot.text
        if tag == "NOW":
            tag = _present_tag(parse, phrase[0])
            words.append(inflected(word, tag) if tag else None)
        else:
            words.append(inflected(word, tag) if tag else word)
    if model := next((token for word, token in matched if word.inflects), None):
        at = 0 if model.pos in ("VERB", "AUX") else -1
        words[at] = _in_the_form_of(parse, model, words[at] or "")
    return [word for word in words if word] if all(words) else None


def _has_a_twin(parse: Parse, word: Token) -> bool:
    """Whether a later word may be joined to this one, and so would need its new form too."""
    later = parse.tokens[word.index + 1 : word.index + _PARALLEL]
    return any(token.tag == word.tag and parse.at(token.index - 1).lower in ("and", "or", ",", "of") for token in later)


def _present_tag(parse: Parse, helper: Token) -> str:
    """The tag of a present tense that agrees with the subject of this auxiliary; nothing if that is in doubt."""
    verb = parse.tokens[helper.head] if helper.dep in ("aux", "auxpass") else helper
    leaning = [
        other for other in parse.children(verb, "conj") if not parse.children(other, *SUBJECTS, "aux", "auxpass")
    ]
    if leaning:
        return ""
    if helper.lower in ("is", "are"):
        return helper.tag
    subject = subject_of(parse, verb)
    if subject is None or subject.index > helper.index or _has_a_twin(parse, verb):
        return ""
    plural = is_plural(parse, subject)
    if plural is None:
        return ""
    return "VBP" if plural else "VBZ"


def _in_the_form_of(parse: Parse, token: Token, lemma: str) -> str | None:
    if token.tag in ("VBD", "VBN") and inflected(lemma, "VBD") != inflected(lemma, "VBN"):
        # The tagger confuses the two, which shows only in a verb such as "give". So the tree must bear it out.
        has_helper = any(word.lemma in ("be", "have") for word in parse.children(token, "aux", "auxpass"))
        has_subject, has_object = (bool(parse.children(token, *deps)) for deps in (SUBJECTS, ["dobj"]))
        is_participle = has_helper or not (has_subject or has_object or token.dep == "conj")
        is_finite = has_subject and not has_helper and (has_object or bool(parse.children(token, "ccomp", "xcomp")))
        if not (is_participle if token.tag == "VBN" else is_finite):
            return None
    return inflected(lemma, token.tag)


def _fits(parse: Parse, phrase: Sequence[Token], words: Sequence[str]) -> bool:
    first, last = phrase[0], phrase[-1]
    before, after = parse.at(first.index - 1), parse.at(last.index + 1)
    if before.lower in ("a", "an") and not (is_content(words[0]) or words[0] == "very"):
        return False  # "an about 8-hour tour"
    if words[-1] == after.lower or words[0] == before.lower:
        return False
    if words[-1] in word_list("particles") and last.pos == "VERB" and after.tag == "PRP":
        return False  # "carry out it"
    if last.tag in ("IN", "TO") and last.lower != words[-1] and _is_said_again(parse, last):
        return False  # "under the Act and with the rules"
    near = [*parse.tokens[max(0, first.index - _ECHO) : first.index], *parse.tokens[last.index + 1 :][:_ECHO]]
    new = set(filter(is_content, words)).difference(token.lower for token in phrase)
    return new.isdisjoint(name for token in near for name in (token.lower, token.lemma))


def _is_said_again(parse: Parse, word: Token) -> bool:
    later = parse.tokens[word.index + 1 : word.index + _PARALLEL]
    joins = ("and", "or", "but", "nor", "than", "not", "also")
    return any(token.lower == word.lower and parse.at(token.index - 1).lower in joins for token in later)


def is_likely(parse: Parse, use: Use, model: NgramModel) -> bool:
    """For a rule that nobody has read: whether the new words go with their neighbours about as well as the old."""
    for token in parse.tokens:
        objects = parse.children(token, "dobj", "nsubjpass") if token.start == use.start else ()
        is_of_people = any(is_person(word.lemma) or word.lower in word_list("people") for word in objects)
        if is_of_people and use.rule.rewrite in word_list("verbs_for_things"):
            return False
    left, right = terms(parse.text[: use.start])[-2:], terms(parse.text[use.end :])[:2]
    old = _misfit(model, left, terms(parse.text[use.start : use.end]), right)
    new = _misfit(model, left, terms(use.new_words), right)
    return new <= old + _WORSE_FIT


def _misfit(model: NgramModel, left: tuple[str, ...], words: tuple[str, ...], right: tuple[str, ...]) -> float:
    if words and left[-1:] in (("a",), ("an",)):
        left = (*left[:-1], article_before(words[0]) or left[-1])
    return sum(model.losses([*left, *words, *right])[len(left) : -1])
