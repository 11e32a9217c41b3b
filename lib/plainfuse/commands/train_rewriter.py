"""Train the neural rewriter's adapter on your own pairs, for use as models.rewriter."""

import argparse

from plainfuse.commands import options
from plainfuse.reports.plurals import count_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "sentences in `source`, and in `simplification` or as rewrites")
    parser.add_argument("--output", required=True, metavar="FILE", help="the adapter, a few MB")
    parser.add_argument("--start-from", metavar="ADAPTER", help="go on from this adapter, such as rewriter-plain")
    options.add_count(parser, "--epochs", 2, "passes over the pairs")
    options.add_count(parser, "--max-pairs", 100_000, "learn from a sample of this many")
    options.add_settings(parser)


def main(args: argparse.Namespace) -> None:
    spec, settings, output = options.input_spec(args), options.settings_from(args), options.output_file(args.output)

    from plainfuse.models.adapter import check_base, load_adapter
    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.training.pairs import read_pairs
    from plainfuse.spark.training.rewriter import faithful_pairs

    base = settings.models.rewriter_base or load_adapter(args.start_from or settings.models.rewriter).base
    if args.start_from:
        check_base(args.start_from, base)
    pairs = faithful_pairs(read_pairs(session(), spec), settings, args.max_pairs)
    print(f"Training on {count_of(len(pairs), 'pair')} that the guards pass.", flush=True)

    from plainfuse.backends.keras.training import resumable
    from plainfuse.backends.keras.writer_training import train_adapter
    from plainfuse.proposers.builtin.writing import taught

    start = load_adapter(args.start_from) if args.start_from else None
    with resumable(output, pairs, base, args.epochs, args.start_from) as progress:
        output.write_bytes(train_adapter(taught(pairs, base), base, args.epochs, start, progress).to_bytes())
    print(f"Use it with --set models.rewriter={output}")
