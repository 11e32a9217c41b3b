"""Score simplifications against references: SARI, BLEU, grade, compression and share unchanged."""

import argparse
import json
import logging
from dataclasses import asdict

from plainfuse.commands import options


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
    parser.add_argument("--json", action="store_true", help="print one JSON object for each dial level")


def main(args: argparse.Namespace) -> None:
    spec = options.input_spec(args)

    from plainfuse.evaluation.metrics import SIGNATURE
    from plainfuse.spark.evaluation import from_lines, from_tables, scores_by_level
    from plainfuse.spark.session import session

    if args.sources:
        rows = from_lines(session(), args.sources, spec, args.references)
    else:
        rows = from_tables(session(), spec, args.references)
    by_level, left_out = scores_by_level(rows)
    if args.json:
        for level, scores in by_level.items():
            print(json.dumps({"simplicity": level or None, **asdict(scores), "signature": SIGNATURE}))
    else:
        print("simplicity    texts   SARI   BLEU  grade  compression  unchanged")
        for level, s in by_level.items():
            figures = f"{s.sari:6.2f} {s.bleu:6.2f} {s.grade:6.2f} {s.compression:12.2f} {s.unchanged:10.1%}"
            print(f"{level or '-':10} {s.texts:8,} {figures}")
        print(SIGNATURE)
    if left_out:
        logging.getLogger("plainfuse").warning("%d outputs have no reference and were left out", left_out)
