"""Train the fusion paper's character language model on a corpus, for use as models.character_lm."""

import argparse

from plainfuse.commands import options
from plainfuse.reports.plurals import count_of

_LONGEST = 100  # words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "plain text, or a `source` column")
    options.add_training(parser, epochs=3)
    options.add_count(parser, "--max-sentences", 1_000_000, "learn from a sample of this many")


def main(args: argparse.Namespace) -> None:
    spec, output = options.input_spec(args), options.output_file(args.output)

    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.training.sentences import read_sentences, sampled

    lines = sampled(read_sentences(session(), spec), args.max_sentences, _LONGEST)
    print(f"Training on {count_of(len(lines), 'sentence')}.", flush=True)

    from plainfuse.backends.keras.character_lm_training import train_character_model
    from plainfuse.backends.keras.training import resumable

    with resumable(output, lines, args.size, args.epochs) as progress:
        output.write_bytes(train_character_model(lines, args.size, args.epochs, progress).to_bytes())
    print(f"Use it with --set models.character_lm={output}, in `train-ranker` and then in `simplify`")
