"""Counts for the grammar's rules."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import pandas as pd
from pyspark.sql import DataFrame, Row, Window
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.models.resolver import parser_folder
from plainfuse.proposers.grammar.alignment import aligned
from plainfuse.proposers.grammar.induction import Observation, is_parallel, observe
from plainfuse.proposers.grammar.phrase_list import suggested_rules, with_evidence
from plainfuse.proposers.grammar.rules import Grammar, Rule
from plainfuse.proposers.grammar.selection import context_model, selected
from plainfuse.reports.plurals import count_of
from plainfuse.settings import Settings
from plainfuse.spark.training.pairs import LONGEST_SENTENCE
from plainfuse.text.ngram_model import load_ngrams
from plainfuse.text.parser import parse
from plainfuse.text.sentences import sentences

MOST_ROWS = 300_000  # of rules, and of deletion sites: all that the driver holds


def train_grammar(pairs: DataFrame, settings: Settings, min_sources: int, phrases: Mapping[str, str]) -> list[Rule]:
    """Rules that were seen in at least `min_sources` different sentences, or that a phrase list suggests."""
    suggested = suggested_rules(phrases)
    Grammar(suggested)  # a bad pattern is refused here, and not in a task

    def counted(batches: Iterator[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        suggestions = Grammar(suggested)
        for batch in batches:
            uses: Counter[Observation] = Counter()
            sources: Counter[Observation] = Counter()
            for source, targets in batch.itertuples(index=False):
                for seen in _observed(source, targets, suggestions, settings):
                    uses.update(seen)
                    sources.update(seen.keys())
            if uses:
                rows = [(each.kind, each.pattern, each.rewrite, count, sources[each]) for each, count in uses.items()]
                yield pd.DataFrame(rows, columns=["kind", "pattern", "rewrite", "count", "sources"])

    parser_folder()  # fetched once, before the tasks need it
    texts = pairs.groupBy("source").agg(F.array_distinct(F.flatten(F.collect_list("targets"))).alias("targets"))
    schema = "kind string, pattern string, rewrite string, count long, sources long"
    counts = (
        texts.repartition(32)
        .mapInPandas(counted, schema)
        .groupBy("kind", "pattern", "rewrite")
        .agg(F.sum("count").alias("count"), F.sum("sources").alias("sources"))
        .withColumn("chances", F.sum("count").over(Window.partitionBy("kind", "pattern")))
        .persist()
    )
    # One sentence is enough for a substitution that several writers made there: `is_sound` asks the thesaurus.
    enough = f"sources >= {min_sources} or (kind = 'substitute' and count >= {min_sources})"
    taken = counts.where(f"kind not in ('context', 'suggested') and rewrite is not null and ({enough})")
    commonest = taken.sort(F.desc("count"), "kind", "pattern", "rewrite").limit(MOST_ROWS)
    rules = list(map(_rule, commonest.collect()))
    sites = (
        counts.where("kind = 'context'")
        .groupBy("pattern", "chances")
        .agg(F.sum(F.when(F.col("rewrite").isNotNull(), F.col("count")).otherwise(0)).alias("taken"))
        .sort(F.xxhash64("pattern"))
        .limit(MOST_ROWS)
        .collect()
    )
    weighed = _weighed(counts, suggested)
    counts.unpersist()
    if not (sound := selected(rules, weighed)):
        least = count_of(min_sources, "sentence")
        raise InputError(f"no rule was seen in {least}; give more pairs, or lower --min-sources")
    patterns, deletions, chances = ([row[name] for row in sites] for name in ("pattern", "taken", "chances"))
    return [*sound, *context_model(patterns, deletions, chances)]


def _rule(row: Row) -> Rule:
    share = round(row["count"] / row["chances"], 4)
    return Rule(row["kind"], row["pattern"], row["rewrite"], row["count"], row["chances"], row["sources"], share)


def _weighed(counts: DataFrame, suggested: Sequence[Rule]) -> list[Rule]:
    """The suggested rules, each with what the corpus did where it had the chance."""
    is_suggested = F.col("pattern").isin([rule.pattern for rule in suggested])
    rows = counts.where(F.col("kind").isin("suggested", "split") & is_suggested).collect()
    chances = {row["pattern"]: row["chances"] for row in rows}
    seen = {(row["pattern"], row["rewrite"]): (row["count"], row["sources"]) for row in rows}
    weighed = []
    for rule in suggested:
        count, sources = seen.get((rule.pattern, rule.rewrite), (0, 0))
        weighed.append(with_evidence(rule, count, chances.get(rule.pattern, 0), sources))
    return weighed


def _observed(
    text: str, targets: Sequence[str], suggested: Grammar, settings: Settings
) -> Iterator[Counter[Observation]]:
    """For each sentence of the text, what all its retellings did."""
    sources = sentences(text)
    retellings: dict[int, list[str]] = {}
    for simple in map(sentences, targets):
        for number, parts in aligned(sources, simple, load_ngrams(settings.models.ngrams)).items():
            retellings.setdefault(number, []).append(" ".join(simple[part] for part in parts))
    for number, retold in retellings.items():
        retold = [each for each in retold if each != sources[number] and len(each) <= 2 * LONGEST_SENTENCE]
        if retold and len(sources[number]) <= LONGEST_SENTENCE:
            source, *parsed = parse([sources[number], *retold])
            parallel = [target for target in parsed if is_parallel(source, target)]
            yield Counter(seen for target in parallel for seen in observe(source, target, suggested))
