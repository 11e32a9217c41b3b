"""Store people's rewrites, ratings and approvals, from Turkle, Mechanical Turk or a sheet."""

import argparse
import re
from itertools import islice
from textwrap import shorten

from plainfuse.commands import options
from plainfuse.settings import Llm

_CHECKED = 200  # approvals that the guards read at once; `simplify` has them read all


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "results, or filled-in sheets")
    options.add_tables(parser)
    parser.add_argument("--author", metavar="NAME", help="for answers that name nobody")
    options.add_settings(parser, "profile")


def main(args: argparse.Namespace) -> None:
    spec, settings = options.input_spec(args), options.settings_from(args)

    from plainfuse.people.answers import gather
    from plainfuse.pipeline.flow import simplify_texts
    from plainfuse.pipeline.needs import for_checking
    from plainfuse.pipeline.records import Text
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
    short = (
        row for row in answers.approvals.values() if row and len(row["source"]) <= settings.limits.sentence_characters
    )
    approvals, offline = list(islice(short, _CHECKED)), for_checking(settings).model_copy(update={"llm": Llm()})
    texts = [Text(row["source"], approved=row["text"]) for row in approvals]
    for row, done in zip(approvals, simplify_texts(texts, offline), strict=True):
        if says := done.results[0].warning:
            name = f'"{shorten(row["source"], 60)}"' if re.fullmatch(r".*[0-9a-f]{64}", row["id"]) else row["id"]
            print(f"Warning: {name} is approved, though it may be faulty ({says})")
    print("The next `simplify` with this --output uses them.")
