"""Rules that a phrase list suggests: for words too rare for a corpus to teach, and for one sense of a word.

Each entry counts as one rewrite that made the change, and the corpus, where it has the pattern, settles its score.
"""

import re
from collections.abc import Iterator, Mapping

from plainfuse.proposers.grammar.rules import Rule
from plainfuse.text import thesaurus

_PRIOR_CHANCES = 4
_MOST_SYNONYMS = 12  # a word with more has too many senses to be replaced unseen
# The frames in which a like word can stand without governing something else.
_FRAMES = {"ADJ": ("",), "ADV": ("",), "NOUN": ("", " +of"), "VERB": (" +dobj", " +passive", " +ccomp")}


def suggested_rules(phrases: Mapping[str, str]) -> list[Rule]:
    """With the counts that they have before the corpus is asked."""
    found = sorted({entry for old, new in phrases.items() for entry in _entries(old, new)})
    return [Rule(*entry, 1, _PRIOR_CHANCES, 1, 1 / _PRIOR_CHANCES) for entry in found]


def _entries(old: str, new: str) -> Iterator[tuple[str, str, str]]:
    """A phrase or a pattern is taken as it is. A bare word is taken only where WordNet too relates the two."""
    from lemminflect import getAllLemmas

    if old.startswith("<"):
        yield "split", old, new
    elif " " in old or "/" in old:
        yield "substitute", re.sub(r"/\w+", lambda tag: tag[0].upper(), old), new
    else:
        ours, theirs = getAllLemmas(old), getAllLemmas(new)
        for pos in ours.keys() & theirs.keys() & _FRAMES.keys():
            word, plainer = ours[pos][0], theirs[pos][0]
            # The list may have meant another part of speech: "to hound" is not "to dog".
            is_clear = len(ours) == 1 and len(thesaurus.synonyms(word)) <= _MOST_SYNONYMS
            if is_clear and thesaurus.are_related(word, plainer):
                yield from (("substitute", f"{word}/{pos}{frame}", plainer) for frame in _FRAMES[pos])


def with_evidence(rule: Rule, count: int, chances: int, sources: int) -> Rule:
    """A suggested rule, with the corpus's own counts for it."""
    count, chances = rule.count + count, rule.chances + chances
    return Rule(
        rule.kind, rule.pattern, rule.rewrite, count, chances, rule.sources + sources, round(count / chances, 4)
    )
