"""Simplify texts and store the results as Delta tables."""

import argparse
import logging

from plainfuse.commands import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "`source`, and optionally `id` and rewrites")
    parser.add_argument("--output", required=True, metavar="DIR", help="the folder of the tables")
    parser.add_argument("--keep", action="append", default=[], metavar="COLUMNS", help="input columns to carry through")
    options.add_settings(parser, "simplicity", "profile", "candidates")


def main(args: argparse.Namespace) -> None:
    spec, settings = options.input_spec(args), options.settings_from(args)

    from plainfuse.spark.job import simplify_job
    from plainfuse.spark.session import session
    from plainfuse.spark.summary import summary

    logging.getLogger("plainfuse").info("Starting Spark")
    spark = session()
    run = simplify_job(spark, spec, args.output, settings)
    print(*summary(spark, args.output, run), sep="\n")
