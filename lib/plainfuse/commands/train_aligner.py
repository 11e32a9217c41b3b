"""Train the word aligner of fusion.merge=alignment on a corpus, for use as models.aligner."""

import argparse

from plainfuse.commands import options
from plainfuse.reports.plurals import count_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "sentences in `source`, and in `simplification` or as rewrites")
    parser.add_argument("--output", required=True, metavar="FILE", help="the model, in gzipped JSON")
    options.add_count(parser, "--max-pairs", 20_000, "learn from a sample of this many")


def main(args: argparse.Namespace) -> None:
    spec, output = options.input_spec(args), options.output_file(args.output)

    from plainfuse.proposers.fusion.aligner import train_aligner
    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.training.pairs import read_pairs, sampled_sentences

    pairs = sampled_sentences(read_pairs(session(), spec), args.max_pairs)
    output.write_bytes(train_aligner(pairs).to_bytes())
    print(f"Learnt from {count_of(len(pairs), 'pair')}")
    print(f"Use it with --set fusion.merge=alignment --set models.aligner={output}")
