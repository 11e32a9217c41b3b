"""Which of the counted rules make a grammar."""

import re
from collections.abc import Sequence

from plainfuse.proposers.grammar.patterns import is_by_lemma
from plainfuse.proposers.grammar.rules import Rule
from plainfuse.text import thesaurus
from plainfuse.text.lexicon import is_content, zipf
from plainfuse.text.readability import syllables


def is_sound(rule: Rule, is_listed: bool = False) -> bool:
    """A substitute must be plainer, and either the thesaurus or the corpus must vouch for it strongly."""
    if rule.kind != "substitute":
        return rule.score >= 0.01
    old, new = [word.partition("/")[0] for word in rule.pattern.split(" +")[0].split()], rule.rewrite.split()
    if not any(map(is_content, old)) and zipf(old[0]) > 5.5:
        return False
    shorter = sum(map(syllables, old)) - sum(map(syllables, new))
    commoner = min(map(zipf, new)) - min(map(zipf, old))
    if commoner + 0.3 * shorter < 0.3 or shorter < 0 or not all(map(str.isalpha, old)):
        return False
    if not is_by_lemma(rule.pattern):
        # A phrase with a noun or adjective that is simply left out is a deletion, and no substitution.
        cuts = set(new) < set(old) and re.search(r"/(JJ|CC|RB)|/NN\S* .*/IN$", rule.pattern) and old[0] != "in"
        return rule.sources >= 4 and rule.score >= 0.08 and not cuts
    if thesaurus.are_opposite(old[0], new[0]):
        return False
    if re.search(r"/VERB \+(?!dobj|xcomp|ccomp|oprd|passive|before)\w+$", rule.pattern) and rule.sources < 3:
        return False  # a synonym seldom takes the same preposition: "suffer from" is not "get from"
    if is_listed:
        from lemminflect import getAllLemmas

        # Unless the corpus agrees, the list may have meant another part of speech: "to hound" is not "to dog".
        return rule.score >= 0.04 and (rule.count > 1 or len(getAllLemmas(old[0])) == 1)
    if len(new) == 1 and thesaurus.are_synonyms(old[0], new[0]):
        if "/NOUN" in rule.pattern and rule.sources < 3:  # nouns change most with their subject
            return rule.score >= 0.2
        return rule.score >= {1: 0.16, 2: 0.08}.get(rule.sources, 0.05)
    general = "/NOUN" not in rule.pattern or new[0] in thesaurus.broader(old[0])
    return general and ((rule.sources >= 7 and rule.score >= 0.06) or (rule.sources >= 3 and rule.score >= 0.15))


def context_model(contexts: Sequence[str], taken: Sequence[int], chances: Sequence[int]) -> list[Rule]:
    """Logistic regression of deletion on the facts of a site. Facts seen at under twelve sites are left out."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    if len(contexts) < 50 or not 0 < sum(taken) < sum(chances):
        return []
    facts = CountVectorizer(analyzer=lambda context: context.split("\t"), min_df=12)
    matrix = facts.fit_transform([*contexts, *contexts])
    # Ten rewrites of one sentence say less than ten of different ones.
    weights = [
        n / total**0.5
        for side in (taken, [c - t for c, t in zip(chances, taken, strict=True)])
        for n, total in zip(side, chances, strict=True)
    ]
    model = LogisticRegression(C=0.3, fit_intercept=False, max_iter=500).fit(
        matrix, [1] * len(taken) + [0] * len(taken), weights
    )
    found = zip(facts.get_feature_names_out(), model.coef_[0], strict=True)
    return [
        Rule("context", str(fact), "", 0, 0, 0, round(float(weight), 3))
        for fact, weight in found
        if abs(weight) >= 0.02
    ]
