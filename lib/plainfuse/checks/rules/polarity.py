"""Yes stays yes and no stays no: "not lawful" may become "illegal", never "not illegal"."""

from collections import Counter
from collections.abc import Iterator

from plainfuse.checks.case import Case
from plainfuse.checks.finding import Finding, in_source, in_text
from plainfuse.checks.rules.opposites import swapped_opposites
from plainfuse.text.clauses import in_aside, is_negated, is_rule, is_verb, leading_verb
from plainfuse.text.cues import Cue, cues
from plainfuse.text.lexicon import word_list, zipf
from plainfuse.text.quantities import quantities
from plainfuse.text.thesaurus import antonyms, are_related, is_word
from plainfuse.text.tokens import Parse, Token

_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non")
_PLAIN_VERBS = ("stop", "miss", "prevent")


def polarity(case: Case) -> Iterator[Finding]:
    """Count the changes of sign. An even number keeps the meaning; a word that may be negative can make it even."""
    before = [cue for cue in cues(case.source, "polarity", "explicit") if not _went_with_an_aside(case, cue)]
    now = _unrepeated(case, before)
    lost = _negative_words(case.source, case.lost, case.new)
    gained = _negative_words(case.candidate, case.new, case.lost)
    counted = {token.lemma for token in (*lost, *gained)}
    opposites = [pair for pair in swapped_opposites(case) if not counted & {pair[0].lemma, pair[1].lemma}]
    maybe = _weak(case.source) ^ _weak(case.candidate)
    became_only = _exception_became_only(case)
    if became_only:
        maybe -= {"only", "except", "other than", "apart from"}
    explicit = len(now) - len(before)
    flips = len(lost) + len(gained) + len(opposites) + became_only
    fewer = [cue for cue in before if not case.candidate.has(cue.first)] or before
    more = [cue for cue in now if not case.source.has(cue.first)] or now
    is_explained = flips >= abs(explicit) or _reworded(case, explicit, maybe)
    if any(case.source.children(token, "xcomp") for token in lost):  # nothing else that is lost undoes "failed to"
        maybe &= _weak(case.candidate)
    if opposites and not explicit and flips % 2:
        yield from (in_text("polarity", f"{old.text} became {new.text}", new) for old, new in opposites)
    elif not is_explained and explicit > 0:
        yield in_text("polarity", f'"{more[-1].phrase}" was added', more[-1])
    elif not is_explained:
        yield in_source("polarity", f'"{fewer[-1].phrase}" was dropped', fewer[-1])
    elif flips and (explicit + flips) % 2 and not (maybe or _paraphrased(case, lost, gained, explicit)):
        turned = [*gained, *(new for _, new in opposites)] or case.candidate.roots
        reason = "the sense is reversed"
        yield in_source("polarity", reason, lost[0]) if lost else in_text("polarity", reason, turned[0])
    elif not flips:
        yield from _moved(case)


def _went_with_an_aside(case: Case, cue: Cue) -> bool:
    """Whether the negation was in a side remark that is gone altogether."""
    if is_rule(case.source) or not in_aside(case.source, cue.first):
        return False
    remark = case.source.subtree(case.source.tokens[cue.first.head] if cue.phrase != "without" else cue.first)
    return len(case.new) < 3 and not any(case.candidate.has(word) for word in remark if word.is_content)


def _unrepeated(case: Case, before: list[Cue]) -> list[Cue]:
    """The candidate's negations, but for those that say again what the source says once, or say a maximum."""
    now = cues(case.candidate, "polarity", "explicit")
    denied = {token.stem for token in case.source.tokens if is_verb(token) and _is_denied(case.source, token)}
    capped = {each.value for each in quantities(case.source) if each.bound == "at_most" and not each.negated}
    capping = {
        each.tokens[0].sentence
        for each in quantities(case.candidate)
        if each.negated and each.bound == "over" and each.value in capped
    }
    spare = []
    for cue in now:
        is_said_again = cue.first.sentence > 0 and case.candidate.tokens[cue.first.head].stem in denied
        if is_said_again or cue.first.sentence in capping:
            spare.append(cue)
    surplus = max(0, len(now) - len(before))
    return [cue for cue in now if cue not in spare[:surplus]]


def _is_denied(parse: Parse, verb: Token) -> bool:
    """Whether the verb is negative, as "sign" is in "do not drive or sign"."""
    verb = leading_verb(parse, verb)
    joined_by = {word.lower for word in parse.children(verb, "cc")}
    return is_negated(parse, verb) and not joined_by & {"but", "and"}


def is_negative_form(token: Token) -> bool:
    """ "unsafe", "illegal", "non-refundable": a word whose opposite is itself without the prefix."""
    if token.pos == "ADP" or token.lower.startswith(tuple(word_list("not_negative"))):
        return False
    describes = token.pos == "ADJ" or token.tag == "VBN"
    for word in (token.lower, token.lemma):
        for prefix in filter(word.startswith, _PREFIXES):
            base = word.removeprefix(prefix)
            if base in antonyms(word) or (describes and _is_plain_base(base, prefix)):
                return True
    return False


def _is_plain_base(base: str, prefix: str) -> bool:
    """ "dis" is a negative only before a participle such as "satisfied"."""
    if prefix == "dis":
        return base in ("satisfied", "qualified", "pleased")
    return prefix in ("un", "non") and (is_word(base) or zipf(base) > 2.5)


def _negative_words(parse: Parse, changed: list[Token], in_their_place: list[Token]) -> list[Token]:
    implicit = {cue.first for cue in cues(parse, "polarity", "implicit")}
    others = [token for token in in_their_place if token.is_content]
    negative = [token for token in changed if token in implicit or (token.pos != "NOUN" and is_negative_form(token))]
    # A word that takes the place of its synonym changes no sign.
    return [token for token in negative if not any(are_related(token.lemma, other.lemma) for other in others)]


def _exception_became_only(case: Case) -> bool:
    """ "All but A" and "only A" pick out opposite sets."""
    before, now = (
        (bool(cues(p, "exception", "firm")), bool(cues(p, "restriction", "firm")))
        for p in (case.source, case.candidate)
    )
    return {before, now} == {(True, False), (False, True)}


def _weak(parse: Parse) -> set[str]:
    return {cue.phrase for cue in cues(parse, "polarity", "weak")}


def _reworded(case: Case, explicit: int, maybe: set[str]) -> bool:
    """One negation for a weak negative ("no charge", "free"), where the negated word itself is gone."""
    plain, negative = (case.source, case.candidate) if explicit > 0 else (case.candidate, case.source)
    if abs(explicit) > 1 or not maybe & _weak(plain):
        return False
    if maybe & {"only", "except", "instead", "rather than", "free", "nor"}:
        return True
    return not all(map(plain.has, _negated_words(negative)))


def _paraphrased(case: Case, lost: list[Token], gained: list[Token], explicit: int) -> bool:
    """A negative word that only describes a noun may go, or come, as any other adjective may."""
    words = (*lost, *gained)
    if gained and not lost and not explicit and any(token.is_content for token in case.lost):
        # So may one that takes a lost word's place ("stop" for "quell"), if it governs no verb of the source.
        governed = [verb for token in gained for verb in case.candidate.children(token, "xcomp")]
        if not any(map(case.source.has, governed)) and not any(_base_in(case, token) for token in gained):
            return all(is_verb(token) and token.lemma in _PLAIN_VERBS for token in gained)
    return (
        not explicit
        and bool(words)
        and all(token.dep in ("amod", "advmod", "compound", "pobj") and not _base_in(case, token) for token in words)
    )


def _base_in(case: Case, token: Token) -> bool:
    return any(
        other.lemma in antonyms(token.lemma) or token.lower.endswith(other.lower)
        for other in (*case.lost, *case.new)
        if other.is_content and other.lower != token.lower
    )


def _negated_words(parse: Parse) -> list[Token]:
    words = []
    for cue in cues(parse, "polarity", "explicit"):
        head = parse.tokens[cue.first.head]
        if cue.phrase == "without":
            words += parse.children(cue.first, "pobj", "pcomp")
        else:
            words += parse.children(head, "acomp", "attr") if head.lemma == "be" else [head]
    return words


def _moved(case: Case) -> Iterator[Finding]:
    """The negation went from one verb to another."""

    def signs(parse: Parse) -> Counter[tuple[str, bool]]:
        words = (t for t in parse.tokens if t.is_content and (t.dep == "acomp" or (is_verb(t) and t.dep != "amod")))
        return Counter((token.stem, is_negated(parse, token)) for token in words)

    before, now = signs(case.source), signs(case.candidate)
    turned = {negated: stem for stem, negated in now if (stem, negated) not in before and (stem, not negated) in before}
    if len(turned) == 2:
        denied = next(token for token in case.candidate.tokens if token.stem == turned[True])
        yield in_text("polarity", f'the negation moved to "{denied.text}" from another word', denied)
