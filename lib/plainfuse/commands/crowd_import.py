"""Store people's rewrites, ratings and approvals, from Turkle, Mechanical Turk or a sheet."""

import argparse
from itertools import islice

from plainfuse.commands import options

_CHECKED = 200  # approvals that the guards read at once; `simplify` has them read all


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "results, or filled-in sheets")
    options.add_tables(parser)
    parser.add_argument("--author", metavar="NAME", help="for answers that name nobody")
    options.add_settings(parser)


def main(args: argparse.Namespace) -> None:
    spec, settings = options.input_spec(args), options.settings_from(args)

    from plainfuse.people.answers import gather
    from plainfuse.pipeline.people import warnings
    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.jobs.answering import read_answers, store_answers
    from plainfuse.spark.tables.store import Store

    store = Store(session(), args.output)
    rows = read_answers(store, spec)
    answers = gather(rows, args.author)
    flagged = store_answers(store, answers, settings)
    counts = {name: sum(map(bool, getattr(answers, name).values())) for name in ("rewrites", "ratings", "approvals")}
    counts |= dict(answers.passed_over) | {"withdrawn": len(answers.approvals) - counts["approvals"]}
    print(f"{len(rows):,} rows read:", ", ".join(f"{name} {n:,}" for name, n in counts.items() if n) or "no answers")
    for rater in flagged:
        print(
            f"Flagged: {rater['rater']} is far from every other rater on {rater['lone']} of {rater['compared']} texts"
        )
    for id, approval in islice(((id, row) for id, row in answers.approvals.items() if row), _CHECKED):
        if says := "; ".join(map(str, warnings(approval["source"].strip(), approval["text"], settings))):
            print(f"Warning: {id} is approved, though the guards object ({says})")
    print("The next `simplify` with this --output uses them.")
