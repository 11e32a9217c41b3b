"""Which of the counted rules make a grammar."""

import re
from collections.abc import Hashable, Sequence

from plainfuse.proposers.grammar.patterns import compiled
from plainfuse.proposers.grammar.rules import Rule
from plainfuse.text import thesaurus
from plainfuse.text.lexicon import is_content, zipf
from plainfuse.text.readability import syllables


def selected(counted: Sequence[Rule], suggested: Sequence[Rule]) -> list[Rule]:
    """A suggestion stands in for whatever else was counted for its words, as it may say in which sense they change."""
    spoken_for = {_left_side(rule) for rule in suggested}
    return [*(rule for rule in counted if _left_side(rule) not in spoken_for and is_sound(rule)), *suggested]


def _left_side(rule: Rule) -> Hashable:
    return compiled(rule.pattern).words if rule.kind == "substitute" else rule.pattern


def is_sound(rule: Rule) -> bool:
    """A substitute must be plainer, and either the thesaurus or the corpus must vouch for it strongly."""
    if rule.kind != "substitute":
        return rule.score >= 0.01
    old, new = [min(word.forms) for word in compiled(rule.pattern).words], rule.rewrite.split()
    shorter = sum(map(syllables, old)) - sum(map(syllables, new))
    commoner = min(map(zipf, new)) - min(map(zipf, old))
    is_plain_already = not any(map(is_content, old)) and min(map(zipf, old)) > 5.5
    if is_plain_already or commoner + 0.3 * shorter < 0.3 or shorter < 0:
        return False
    if len(old) > 1 or "/" not in rule.pattern:
        return rule.sources >= 3 and rule.score >= 0.08
    if thesaurus.are_opposite(old[0], new[0]):
        return False
    if re.search(r"/VERB \+(?!dobj|xcomp|ccomp|oprd|passive|before)\w+$", rule.pattern) and rule.sources < 3:
        return False  # a synonym seldom takes the same preposition: "suffer from" is not "get from"
    if len(new) == 1 and thesaurus.are_synonyms(old[0], new[0]):
        if "/NOUN" in rule.pattern and rule.sources < 3:  # nouns change most with their subject
            return rule.score >= 0.2
        return rule.score >= {1: 0.16, 2: 0.08}.get(rule.sources, 0.05)
    return (rule.sources >= 7 and rule.score >= 0.06) or (rule.sources >= 3 and rule.score >= 0.15)


def context_model(contexts: Sequence[str], taken: Sequence[int], chances: Sequence[int]) -> list[Rule]:
    """Logistic regression of deletion on the facts of a site. Facts seen at under twelve sites are left out."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    if len(contexts) < 50 or not 0 < sum(taken) < sum(chances):
        return []
    facts = CountVectorizer(analyzer=lambda context: context.split("\t"), min_df=12)
    matrix = facts.fit_transform([*contexts, *contexts])
    # Ten rewrites of one sentence say less than ten of different ones.
    passed = [total - count for total, count in zip(chances, taken, strict=True)]
    weights = [count / total**0.5 for count, total in zip([*taken, *passed], [*chances, *chances], strict=True)]
    labels = [1] * len(taken) + [0] * len(passed)
    model = LogisticRegression(C=0.3, fit_intercept=False, max_iter=500).fit(matrix, labels, weights)
    found = zip(facts.get_feature_names_out(), model.coef_[0], strict=True)
    return [
        Rule("context", str(fact), "", 0, 0, 0, round(float(weight), 3))
        for fact, weight in found
        if abs(weight) >= 0.02
    ]
