"""Score simplifications against references (SARI, BLEU, grade) or people's ratings, beside a copy of the source."""

import argparse
import json
import logging
from dataclasses import replace
from typing import Any

from plainfuse.commands import options
from plainfuse.errors import InputError
from plainfuse.reports.plurals import count_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "`source` and `simplification`; with --sources, one output a line")
    parser.add_argument(
        "--references",
        nargs="+",
        action="extend",
        default=[],
        metavar="PATH",
        help="tables of `source` and references or rewrites; with --sources, files of one reference a line",
    )
    parser.add_argument("--sources", metavar="FILE", help="one source a line, matching the other files line by line")
    parser.add_argument("--ratings", metavar="PATH", help="score by these ratings, beside the oracle's bounds")
    parser.add_argument("--compare", metavar="PATH", help="another system's outputs, like --input, for a paired test")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each dial level")


def main(args: argparse.Namespace) -> None:
    spec = options.input_spec(args)
    if args.ratings and args.references:
        raise InputError("give --references or --ratings, not both")

    from plainfuse.evaluation import tables
    from plainfuse.files.input_spec import InputSpec
    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.io.outputs import from_lines, from_tables, paired
    from plainfuse.spark.io.ratings import read_ratings
    from plainfuse.spark.jobs import evaluation

    def outputs_at(path: str) -> Any:
        outputs = replace(spec, path=path)
        if args.sources:
            return from_lines(session(), args.sources, outputs, args.references)
        return from_tables(session(), outputs, args.references)

    rows = outputs_at(args.input)
    if args.compare:
        rows = paired(rows, outputs_at(args.compare))
    if args.ratings:
        ratings = read_ratings(session(), InputSpec(args.ratings, encoding=args.encoding), most=None)
        figures, lines = evaluation.by_ratings(rows, ratings), tables.rated_lines
    else:
        figures, lines = evaluation.by_references(rows), tables.scored_lines
    print(*(map(json.dumps, figures) if args.json else lines(figures)), sep="\n")
    if left_out := rows.count() - sum(level["texts"] for level in figures):
        lacking = "rating" if args.ratings else "reference"
        outputs = count_of(left_out, f"output has no {lacking} and was", f"outputs have no {lacking} and were")
        logging.getLogger("plainfuse").warning("%s left out", outputs)
