"""Fit a ranker to ratings, for use as models.ranker."""

import argparse

from plainfuse.commands import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "`source`, `text`, and `adequacy` with `simplicity`, or `overall`")
    parser.add_argument("--output", required=True, metavar="FILE", help="the ranker, in JSON")
    parser.add_argument(
        "--pairs-per-source", type=options.positive, default=200, metavar="N", help="sample this many (default: 200)"
    )
    parser.add_argument(
        "--max-pairs", type=options.positive, default=200_000, metavar="N", help="and in all (default: 200000)"
    )
    options.add_settings(parser, "profile")


def main(args: argparse.Namespace) -> None:
    spec, settings, output = options.input_spec(args), options.settings_from(args), options.output_file(args.output)

    from plainfuse.features.describe import PROFILE_FEATURES
    from plainfuse.spark.session import session
    from plainfuse.spark.training.ranker import read_ratings, train_ranker

    names = PROFILE_FEATURES[settings.profile]
    ranker = train_ranker(read_ratings(session(), spec), names, settings.models, args.pairs_per_source, args.max_pairs)
    output.write_text(ranker.model_dump_json(indent=1), encoding="utf-8")
    print(f"Learnt from {ranker.training['pairs']:,} pairs; use it with --set models.ranker={output}")
    for dial, accuracy in zip(ranker.dials, ranker.training.get("accuracy", ()), strict=False):
        if accuracy is not None:
            print(f"Pairwise accuracy on unseen sources at simplicity {dial:.2f}: {accuracy:.3f}")
