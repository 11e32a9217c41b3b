"""Learn which sentences a simpler article keeps, for use as models.salience."""

import argparse

from plainfuse.commands import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "articles in `source` and `simplification`, and optionally `category`")
    parser.add_argument("--output", required=True, metavar="FILE", help="the model, in JSON")
    options.add_settings(parser)


def main(args: argparse.Namespace) -> None:
    spec, settings, output = options.input_spec(args), options.settings_from(args), options.output_file(args.output)

    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.training.pairs import read_pairs
    from plainfuse.spark.training.salience import train_salience

    model = train_salience(read_pairs(session(), spec), settings)
    output.write_text(model.model_dump_json(indent=1), encoding="utf-8")
    print(f"Categories with weights of their own: {', '.join(filter(None, model.weights)) or 'none'}")
    print(f"Use it with --set models.salience={output}")
