"""Train the fusion paper's Siamese LSTM on rated pairs, for use as models.siamese."""

import argparse

from plainfuse.commands import options
from plainfuse.reports.plurals import count_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "`sentence_a`, `sentence_b` and `relatedness_score` (1 to 5), as in SICK")
    options.add_training(parser, epochs=12)
    options.add_count(parser, "--max-pairs", 200_000, "learn from a sample of this many")
    options.add_settings(parser)


def main(args: argparse.Namespace) -> None:
    spec, settings, output = options.input_spec(args), options.settings_from(args), options.output_file(args.output)

    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.training.relatedness import read_related

    pairs, base = read_related(session(), spec, args.max_pairs), settings.models.similarity
    print(f"Training on {count_of(len(pairs), 'pair')}, with word vectors from {base}.", flush=True)

    from plainfuse.backends.keras.siamese_training import train_siamese
    from plainfuse.backends.keras.training import resumable

    with resumable(output, pairs, base, args.size, args.epochs) as progress:
        output.write_bytes(train_siamese(pairs, base, args.size, args.epochs, progress).to_bytes())
    print(f"Use it with --set models.siamese={output}, in `train-ranker` and then in `simplify`")
