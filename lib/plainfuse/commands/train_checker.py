"""Adapt the checker to your own labels and your editors' decisions, for use as models.checker."""

import argparse

from plainfuse.commands import options
from plainfuse.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "`source`, `text`, `fault` (ok, false, lost, broken or faulty), and optionally `source_words`, `text_words`"
    options.add_input(parser, what, required=False)
    parser.add_argument("--decisions", metavar="DIR", help="the folder of tables that holds editors' approvals")
    parser.add_argument("--output", required=True, metavar="FILE", help="the model; FILE.checkpoint lets a run resume")
    options.add_count(parser, "--epochs", 2, "passes over the pairs")
    options.add_count(parser, "--max-pairs", 100_000, "learn from a sample of this many")
    options.add_settings(parser)


def main(args: argparse.Namespace) -> None:
    if not (args.input or args.decisions):
        raise InputError("give labelled pairs with --input, or the tables of editors' approvals with --decisions")
    settings, output = options.settings_from(args), options.output_file(args.output)

    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.tables.store import Store
    from plainfuse.spark.training.labels import decided_pairs, labelled_pairs

    labelled = labelled_pairs(session(), options.input_spec(args), args.max_pairs) if args.input else []
    labelled += decided_pairs(Store(session(), args.decisions), args.max_pairs) if args.decisions else []

    from plainfuse.checks.adapting import adapt

    for line in adapt(labelled, output, args.epochs, settings):
        print(line, flush=True)
    print(f"Use it with --set models.checker={output}")
