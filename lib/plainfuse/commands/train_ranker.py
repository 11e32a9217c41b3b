"""Fit a ranker to ratings, for use with --ranker."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from plainfuse.commands import options
from plainfuse.errors import InputError
from plainfuse.reports.plurals import count_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "`source`, `text`, and `adequacy` with `simplicity`, or `overall`")
    parser.add_argument(
        "--output", required=True, metavar="PATH", help="a .json file, or a folder that keeps each ranker by number"
    )
    parser.add_argument(
        "--features", action="append", default=[], metavar="NAMES", help="use these, and not the profile's"
    )
    parser.add_argument("--ablation", action="store_true", help="print the accuracy without each feature")
    parser.add_argument("--correlations", action="store_true", help="print each feature's correlation with the ratings")
    options.add_count(parser, "--pairs-per-source", 200, "sample this many pairs of one source's texts")
    options.add_count(parser, "--max-pairs", 200_000, "and this many in all")
    options.add_settings(parser, "profile")


def main(args: argparse.Namespace) -> None:
    spec, settings = options.input_spec(args), options.settings_from(args)
    is_folder = not args.output.lower().endswith(".json")
    number = max(_kept(args.output), default=0) + 1
    output = options.output_file(f"{args.output}/ranker-{number}.json" if is_folder else args.output)

    from plainfuse.ranking.features.describe import PROFILE_FEATURES, RANKING_FEATURES, models_behind
    from plainfuse.ranking.fit import fit
    from plainfuse.ranking.ranker import load_ranker
    from plainfuse.ranking.study import correlations, unseen_accuracy
    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.io.ratings import read_ratings
    from plainfuse.spark.training.ranker import data_version, sampled

    asked = re.findall(r"[^\s,]+", ",".join(args.features))
    names = list(dict.fromkeys(asked)) or PROFILE_FEATURES[settings.profile]
    if unknown := [name for name in names if name not in RANKING_FEATURES]:
        raise InputError(f"there is no feature {unknown[0]!r}; the features are: {', '.join(RANKING_FEATURES)}")
    behind, ratings = models_behind(names, settings.models), read_ratings(session(), spec)
    pairs, features, rated = sampled(ratings, names, settings.models, args.pairs_per_source, args.max_pairs)
    ranker, accuracy = fit(names, pairs.differences, pairs.preferences), unseen_accuracy(pairs)
    training = {"pairs": len(pairs.folds), "accuracy": accuracy, "data": data_version(ratings, spec)}
    ranker = ranker.model_copy(update={"models": behind, "training": training})
    output.write_text(ranker.model_dump_json(indent=1), encoding="utf-8")

    print("Pairwise accuracy on unseen sources, by simplicity:")
    print(f"{'':44}", *(f"{dial:6.2f}" for dial in ranker.dials))
    for file in _kept(args.output).values() if is_folder else [output]:
        facts = load_ranker(str(file)).training
        data = facts.get("data", {})
        version = data.get("sha256", "")[:8] if data.get("version") is None else f"version {data['version']}"
        print(_line(f"{file.name} ({count_of(facts.get('pairs', 0), 'pair')}, {version})", facts.get("accuracy", ())))
    if args.ablation and len(names) > 1:
        for name in names:
            print(_line(f"  without {name}", unseen_accuracy(pairs, without=name)))
    if args.correlations:
        print(f"\nPearson's r over {count_of(len(rated), 'rated text')}:")
        print(correlations(names, features, rated).to_string(float_format="{:+.2f}".format, na_rep="-"))
    print(f"\nUse it with --profile {settings.profile} --ranker {output}")


def _kept(folder: str) -> dict[int, Path]:
    """The folder's rankers by number, in order."""
    found = {}
    for file in Path(folder).expanduser().glob("*.json"):
        if numbered := re.fullmatch(r"ranker-(\d+)\.json", file.name):
            found[int(numbered[1])] = file
    return dict(sorted(found.items()))


def _line(label: str, accuracy: Sequence[float | None]) -> str:
    return " ".join([f"{label:44}", *("     -" if share is None else f"{share:6.3f}" for share in accuracy)])
