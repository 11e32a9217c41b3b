"""The baselines of Woodsend and Lapata (2011)."""

from collections.abc import Mapping
from pathlib import Path

from benchmarks.corpora import lines
from plainfuse.pipeline.documents.salience import load_salience, salience_features
from plainfuse.settings import Models
from plainfuse.text.glossary import discouraged
from plainfuse.text.ngram_model import load_ngrams
from plainfuse.text.readability import count
from plainfuse.text.sentences import sentences
from plainfuse.text.surface import Edit, edited, joined


def substitution_list(data: Path) -> dict[str, str]:
    rows = (line.split("\t") for line in lines(data / "simple-english-substitutions/substitutions.tsv"))
    return {row[0].lower(): row[1] for row in rows if len(row) == 2}


def substituted(text: str, table: Mapping[str, str]) -> str:
    """Spencer Kelly's list, applied wherever it matches."""
    present = {phrase: simpler for phrase, simpler in table.items() if phrase in text.lower()}
    return joined(edited(text, "source", (Edit(*found, "list") for found in discouraged(text, present, ()))))


def lead(text: str, budget: int) -> str:
    """The opening sentences, as far as the budget goes."""
    kept = []
    for sentence in sentences(text):
        if (budget := budget - count(sentence).words) < 0:
            break
        kept.append(sentence)
    return " ".join(kept)


def extracted(text: str, budget: int, table: Mapping[str, str]) -> str:
    """The most salient sentences that fit, with the list's substitutions."""
    own = sentences(text)
    scores = load_salience(Models().salience).scores(salience_features(own, load_ngrams(Models().ngrams)), None)
    kept = {}
    for at in sorted(range(len(own)), key=lambda at: -scores[at]):
        if (words := count(simpler := substituted(own[at], table)).words) <= budget:
            kept[at], budget = simpler, budget - words
    return " ".join(kept[at] for at in sorted(kept))
