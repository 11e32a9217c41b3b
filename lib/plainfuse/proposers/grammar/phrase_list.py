"""Substitutions that a plain-English phrase list suggests, for words too rare for a corpus to teach.

A list knows nothing of context. So each entry counts as one rewrite that made the change, and the corpus, where
it has the word, can outvote it.
"""

from collections.abc import Iterator, Mapping

from plainfuse.proposers.grammar.rules import Rule
from plainfuse.text import thesaurus

_PRIOR_CHANCES = 4
_MOST_SYNONYMS = 12  # a word with more has too many senses to be replaced unseen
# The frames in which a like word can stand without governing something else.
_FRAMES = {"ADJ": ("",), "ADV": ("",), "NOUN": ("", " +of"), "VERB": (" +dobj", " +passive", " +ccomp")}


def listed_patterns(phrases: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The pattern and rewrite of each entry of one word, where WordNet too relates the two."""
    from lemminflect import getAllLemmas

    for old, new in phrases.items():
        ours, theirs = getAllLemmas(old), getAllLemmas(new)
        for pos in ours.keys() & theirs.keys() & _FRAMES.keys():
            word, plainer = ours[pos][0], theirs[pos][0]
            if len(thesaurus.synonyms(word)) <= _MOST_SYNONYMS and thesaurus.are_related(word, plainer):
                yield from ((f"{word}/{pos}{frame}", plainer) for frame in _FRAMES[pos])


def listed_rule(pattern: str, rewrite: str, count: int, chances: int, sources: int) -> Rule:
    """From the corpus's own counts for it."""
    count, chances = count + 1, chances + _PRIOR_CHANCES
    return Rule("substitute", pattern, rewrite, count, chances, sources + 1, round(count / chances, 4))
