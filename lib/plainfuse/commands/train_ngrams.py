"""Train the trigram model and IDF on a corpus, for use as models.ngrams."""

import argparse

from plainfuse.commands import options
from plainfuse.reports.plurals import count_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "plain text, or a `source` column")
    parser.add_argument("--output", required=True, metavar="FILE", help="the model, in gzipped JSON")
    options.add_count(parser, "--min-count", 2, "drop rarer n-grams")
    options.add_count(parser, "--max-ngrams", 300_000, "of each order")


def main(args: argparse.Namespace) -> None:
    spec, output = options.input_spec(args), options.output_file(args.output)

    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.training.ngrams import train_ngrams

    model = train_ngrams(session(), spec, args.min_count, args.max_ngrams)
    output.write_bytes(model.to_bytes())
    print(f"Kept {count_of(len(model.discounted), 'n-gram')} of {count_of(model.sentences, 'sentence')}")
    print(f"Use it with --set models.ngrams={output}")
