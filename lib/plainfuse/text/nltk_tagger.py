"""Tokens as the fusion paper makes them: NLTK's sentence splitter, tagger and stopwords, and no trees."""

import json
from collections import defaultdict
from functools import cache
from typing import Any

from plainfuse.models.resolver import nltk_folder
from plainfuse.text.tokens import Parse, Token

_SENTENCE_END = "</s>"


def tag(text: str) -> Parse:
    """Between two sentences stands a token with no text, so that fusions can share a sentence's end."""
    splitter, tokeniser, tagger = _tools()
    tokens: list[Token] = []

    def add(start: int, word: str, tag: str, sentence: int) -> None:
        index, gap, lower = len(tokens), text[tokens[-1].end if tokens else 0 : start], word.lower() or _SENTENCE_END
        tokens.append(
            Token(index, start, gap, word, lower, lower, "", tag, "", index, sentence, lower, is_content(word))
        )

    for sentence, (first, last) in enumerate(splitter.span_tokenize(text)):
        if tokens:
            add(tokens[-1].end, "", _SENTENCE_END, sentence - 1)
        spans = list(tokeniser.span_tokenize(text[first:last]))
        words = [text[first + start : first + end] for start, end in spans]
        for (start, _), (word, its_tag) in zip(spans, tagger.tag(words), strict=True):
            add(first + start, word, its_tag, sentence)
    return Parse(text, tuple(tokens))


def is_content(word: str) -> bool:
    return word.lower() not in _stopwords() and any(map(str.isalnum, word))


@cache
def _stopwords() -> frozenset[str]:
    return frozenset((nltk_folder() / "stopwords.txt").read_text(encoding="utf-8").split())


@cache
def _tools() -> tuple[Any, Any, Any]:
    from nltk.tag.perceptron import PerceptronTagger
    from nltk.tokenize import NLTKWordTokenizer
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    punkt, weights = (json.loads((nltk_folder() / f"{name}.json").read_bytes()) for name in ("punkt", "tagger"))
    learnt = PunktParameters()
    learnt.abbrev_types, learnt.sent_starters = set(punkt["abbrev_types"]), set(punkt["sent_starters"])
    learnt.collocations = set(map(tuple, punkt["collocations"]))
    learnt.ortho_context = defaultdict(int, punkt["ortho_context"])
    return PunktSentenceTokenizer(learnt), NLTKWordTokenizer(), PerceptronTagger.decode_json_obj(weights)
