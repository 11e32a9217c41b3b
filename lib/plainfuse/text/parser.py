"""The dependency parser."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from cachetools import LRUCache

from plainfuse.errors import ModelError
from plainfuse.models.resolver import parser_folder
from plainfuse.text.lexicon import is_content
from plainfuse.text.sentences import sentence_spans
from plainfuse.text.thesaurus import stem
from plainfuse.text.tokens import Parse, Token

_BATCH = 32
_MOST_CHARACTERS = 600_000  # of the texts whose parses are remembered
_remembered: LRUCache = LRUCache(_MOST_CHARACTERS, getsizeof=lambda parsed: min(10_000, len(parsed.text) + 1))
_CONTRACTED = {"n't": "not", "n’t": "not", "ca": "can", "wo": "will", "'ll": "will", "’ll": "will"}


def parse(texts: Sequence[str]) -> list[Parse]:
    """One call for many texts costs half as much as one for each. So a step first parses its whole batch, and
    finds the parses remembered when it comes to each passage."""
    found = {text: _remembered[text] for text in texts if text in _remembered}
    missing = sorted((text for text in dict.fromkeys(texts) if text not in found), key=len)
    docs = _spacy().pipe(map(_tokenise, missing), batch_size=_BATCH) if missing else ()
    for text, doc in zip(missing, docs, strict=True):
        found[text] = _remembered[text] = _convert(text, doc)
    return [found[text] for text in texts]


@cache
def _spacy() -> Any:
    import spacy
    from thinc.api import NumpyOps

    folder = parser_folder()
    try:
        pipeline = spacy.load(folder, exclude=["ner", "senter"])
    except Exception as error:
        raise ModelError(f"cannot load the parser from {folder} ({error}); delete it and fetch it again") from error
    for name in ("tok2vec", "tagger", "parser"):
        for layer in pipeline.get_pipe(name).model.walk():
            layer.ops = NumpyOps(use_blis=False)  # NumPy's own BLAS parses in two thirds of the time
    return pipeline


def _tokenise(text: str) -> Any:
    """Tokens with our own sentence starts. White space is evened out, as the parser takes a line break for a word."""
    pieces = [re.sub(r"\s+", " ", text[start:end]) for start, end in sentence_spans(text)]
    doc = _spacy().make_doc(" ".join(pieces))
    starts, offset = set(), 0
    for piece in pieces:
        starts.add(offset)
        offset += len(piece) + 1
    for token in doc:
        token.is_sent_start = token.idx in starts
    return doc


def _convert(text: str, doc: Any) -> Parse:
    tokens = []
    end, sentence = 0, -1
    for token in doc:
        start = text.index(token.text, end)
        sentence += bool(token.is_sent_start)
        lower, lemma = token.lower_.replace("’", "'"), _CONTRACTED.get(token.lower_, token.lemma_.lower())
        tokens.append(
            Token(
                index=token.i,
                start=start,
                gap=text[end:start],
                text=token.text,
                lower=lower,
                lemma=lemma,
                pos=token.pos_,
                tag=token.tag_,
                dep=token.dep_,
                head=token.head.i,
                sentence=sentence,
                stem=stem(lemma),
                is_content=is_content(lower),
            )
        )
        end = tokens[-1].end
    return Parse(text, tuple(tokens))
