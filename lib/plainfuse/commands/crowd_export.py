"""Write tasks for writers or raters, or a review sheet for editors."""

import argparse

from plainfuse.commands import options
from plainfuse.errors import InputError

_MOST = 200_000  # the driver holds them


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--task", required=True, choices=("rewrite", "rate", "review"), help="what people are to do")
    options.add_input(parser, "as for `simplify`; not needed for --task rate", required=False)
    options.add_tables(parser)
    parser.add_argument("--to", required=True, metavar="FOLDER", help="where to write the files")
    parser.add_argument(
        "--sampling",
        choices=("deciles", "winners"),
        default="deciles",
        help="what to rate: the best of each decile (default), or the rewrites and the ranker's first choices",
    )
    options.add_count(parser, "--limit", 10_000, "at most this many texts")
    options.add_settings(parser, "simplicity")


def main(args: argparse.Namespace) -> None:
    settings = options.settings_from(args)
    if args.task != "rate" and not args.input:
        raise InputError(f"--task {args.task} needs --input, the texts that `simplify` takes")
    if args.limit > _MOST or len(settings.simplicity) > 1:
        raise InputError(f"give one --simplicity, and a --limit of at most {_MOST:,}")
    sheet = options.output_file(f"{args.to}/{args.task}.xlsx", "--to")
    if sheet.exists():
        raise InputError(f"{sheet} is there already, and may hold answers; give another folder with --to")

    from plainfuse.people.review import write_review
    from plainfuse.people.tasks import write_tasks
    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.jobs import asking as exporting
    from plainfuse.spark.tables.store import Store

    store, spec = Store(session(), args.output), options.input_spec(args)
    if args.task == "review":
        titles, lines, more = exporting.review_lines(store, spec, settings.simplicity[0], args.limit)
        tasks = [line.task for line in lines if line.task]
    elif args.task == "rate":
        tasks, more = exporting.rating_tasks(store, args.sampling, settings.levels[0], args.limit)
    else:
        tasks, more = exporting.rewriting_tasks(store, spec, args.limit)
    if not tasks:
        print(f"Nothing is left to {args.task}.")
        return
    exporting.record(store, tasks, settings)
    files = (
        [write_review(titles, lines, sheet.parent)]
        if args.task == "review"
        else write_tasks(args.task, tasks, sheet.parent)
    )
    print(f"{len(tasks):,} tasks are in {', '.join(map(str, files))}")
    if more:
        print(f"{more:,} more texts were left out; raise --limit to have them")
