"""How likely a sentence is to be retold in a simpler, shorter article: a linear SVM, learnt without labels."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Literal

from pydantic import BaseModel, ValidationError

from plainfuse.errors import InputError
from plainfuse.models.resolver import model_bytes
from plainfuse.pipeline.documents.coherence import leans_back
from plainfuse.text.lexicon import is_content, zipf
from plainfuse.text.ngram_model import NgramModel
from plainfuse.text.tokens import terms

ANY = ""  # the category whose weights serve all the others
_ENOUGH = 200  # sentences that a category needs for weights of its own


class Salience(BaseModel):
    format: Literal[1] = 1
    weights: dict[str, dict[str, float]]  # by category in lower case, then by feature

    def scores(self, features: Sequence[dict[str, float]], category: str | None) -> list[float]:
        weights = self.weights.get((category or ANY).lower(), self.weights[ANY])
        return [sum(weight * each[name] for name, weight in weights.items()) for each in features]


def salience_features(sentences: Sequence[str], model: NgramModel) -> list[dict[str, float]]:
    words = [[word for word in terms(sentence) if is_content(word)] for sentence in sentences]
    whole, opening = model.tfidf([word for some in words for word in some]), set(words[0] if words else ())
    seen: Counter[str] = Counter()
    found = []
    for at, (sentence, own) in enumerate(zip(sentences, words, strict=True)):
        size = max(1, len(own))
        found.append(
            {
                "bias": 1.0,
                "first": float(not at),
                "earliness": 1 / (1 + math.log1p(at)),
                "position": at / len(sentences),
                "length": math.log(size),
                "centrality": sum(weight * whole[word] for word, weight in model.tfidf(own).items()),
                "like_the_first": sum(word in opening for word in own) / size,
                "novelty": sum(not seen[word] for word in own) / size,
                "names": sum(word[0].isupper() for word in sentence.split()[1:]) / size,
                "numbers": sum(word[0].isdigit() for word in own) / size,
                "rare_words": sum(zipf(word) < 3.5 for word in own) / size,
                "quotation": float('"' in sentence or "“" in sentence),
                "leans_back": float(leans_back(sentence)),
            }
        )
        seen.update(own)
    return found


def fit_salience(features: Sequence[dict[str, float]], retold: Sequence[bool], categories: Sequence[str]) -> Salience:
    from sklearn.svm import LinearSVC

    weights = {}
    for category in sorted({ANY, *categories}):
        rows = [at for at, own in enumerate(categories) if category in (ANY, own)]
        if len({retold[at] for at in rows}) == 2 and (category == ANY or len(rows) >= _ENOUGH):
            svm = LinearSVC(C=0.3, fit_intercept=False, dual=False, class_weight="balanced")
            svm.fit([list(features[at].values()) for at in rows], [retold[at] for at in rows])
            weights[category] = dict(zip(features[0], svm.coef_[0].round(4).tolist(), strict=True))
    if ANY not in weights:
        raise InputError("the simpler articles must retell some of their sources' sentences and leave out others")
    return Salience(weights=weights)


@cache
def load_salience(name: str) -> Salience:
    try:
        return Salience.model_validate_json(model_bytes(name))
    except ValidationError as error:
        raise InputError(f"{name} is not a model from `train-salience`: {error.errors()[0]['msg']}") from None
