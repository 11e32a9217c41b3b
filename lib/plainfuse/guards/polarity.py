"""Yes stays yes and no stays no: "not lawful" may become "illegal", never "not illegal"."""

from collections import Counter

from plainfuse.guards.case import Case, Reason
from plainfuse.guards.clauses import is_negated, is_verb
from plainfuse.guards.cues import cues
from plainfuse.guards.opposites import swapped_opposites
from plainfuse.text.thesaurus import antonyms, are_related, is_word
from plainfuse.text.tokens import Parse, Token

_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non")
_PLAIN_VERBS = ("stop", "miss", "prevent")


def polarity(case: Case) -> Reason | None:
    """Count the changes of sign. An even number keeps the meaning; a word that may be negative can make it even."""
    before, now = (cues(parse, "polarity", "explicit") for parse in (case.source, case.candidate))
    lost, gained = (_negative_words(case, side) for side in (False, True))
    counted = {token.lemma for token in (*lost, *gained)}
    opposites = [pair for pair in swapped_opposites(case) if not counted & {pair[0].lemma, pair[1].lemma}]
    maybe = _weak(case.source) ^ _weak(case.candidate)
    if _exception_became_only(case):
        maybe -= {"only", "except", "other than", "apart from"}
    explicit = len(now) - len(before)
    flips = len(lost) + len(gained) + len(opposites) + _exception_became_only(case)
    said = ", ".join(
        dict.fromkeys([*(cue.phrase for cue in (*before, *now) if explicit), *(t.lower for t in (*lost, *gained))])
    )
    if opposites and not explicit and flips % 2:
        return Reason("polarity", f"{opposites[0][0].text} became {opposites[0][1].text}")
    if explicit and flips < abs(explicit) and not _reworded(case, explicit, maybe):
        return Reason("polarity", f"a negation was {'added' if explicit > 0 else 'dropped'}: {said}")
    if flips and (explicit + flips) % 2 and not (maybe or _paraphrased(case, lost, gained, explicit)):
        return Reason("polarity", f"the sense is reversed: {said}")
    return _moved(case) if not flips else None


def is_negative_form(token: Token) -> bool:
    """ "unsafe", "illegal", "non-refundable": a word whose opposite is itself without the prefix."""
    for word in (token.lower, token.lemma) if token.pos != "ADP" else ():
        for prefix in filter(word.startswith, _PREFIXES):
            base = word.removeprefix(prefix)
            if base in antonyms(word) or (prefix in ("un", "non") and token.pos == "ADJ" and is_word(base)):
                return True
    return False


def _negative_words(case: Case, in_candidate: bool) -> list[Token]:
    parse, changed = (case.candidate, case.new) if in_candidate else (case.source, case.lost)
    implicit = {cue.first for cue in cues(parse, "polarity", "implicit")}
    others = [token for token in (case.lost if in_candidate else case.new) if token.is_content]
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
    return bool(maybe & {"only", "except", "instead", "rather than", "free", "nor"}) or not all(
        plain.has(word) for word in _negated_words(negative)
    )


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


def _moved(case: Case) -> Reason | None:
    """The negation went from one verb to another."""

    def signs(parse: Parse) -> Counter[tuple[str, bool]]:
        words = (t for t in parse.tokens if t.is_content and (t.dep == "acomp" or (is_verb(t) and t.dep != "amod")))
        return Counter((token.stem, is_negated(parse, token)) for token in words)

    before, now = signs(case.source), signs(case.candidate)
    turned = {negated: stem for stem, negated in now if (stem, negated) not in before and (stem, not negated) in before}
    return (
        Reason("polarity", f"the negation moved from {turned[False]} to {turned[True]}") if len(turned) == 2 else None
    )
