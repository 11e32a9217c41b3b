"""Write tasks for writers or raters, or a review sheet for editors."""

import argparse

from plainfuse.commands import options
from plainfuse.errors import InputError
from plainfuse.reports.plurals import count_of

_MOST = 200_000  # the driver holds them


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--task", required=True, choices=("rewrite", "rate", "review"), help="what people are to do")
    options.add_input(parser, "as for `simplify` or `simplify-documents`; not needed to rate", required=False)
    options.add_tables(parser)
    parser.add_argument("--to", required=True, metavar="FOLDER", help="where to write the files")
    parser.add_argument(
        "--sampling",
        choices=("deciles", "winners"),
        default="deciles",
        help="what to rate: the best of each decile (default), or the rewrites and the ranker's first choices",
    )
    parser.add_argument("--in-order", action="store_true", help="review in the input's order, and not riskiest first")
    options.add_count(parser, "--limit", 10_000, "at most this many texts")
    options.add_settings(parser, "simplicity")


def main(args: argparse.Namespace) -> None:
    settings = options.settings_from(args)
    if args.task == "rewrite" and not args.input:
        raise InputError("--task rewrite needs --input, the texts that `simplify` takes")
    if args.limit > _MOST or len(settings.simplicity) > 1:
        raise InputError(f"give one --simplicity, and a --limit of at most {_MOST:,}")
    sheet = options.output_file(f"{args.to}/{args.task}.xlsx", "--to")
    if sheet.exists():
        raise InputError(f"{sheet} is there already, and may hold answers; give another folder with --to")

    from plainfuse.people.document_review import write_document_review
    from plainfuse.people.review import write_review
    from plainfuse.people.tasks import write_tasks
    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.jobs import asking, reviewing
    from plainfuse.spark.tables.store import Store

    store, spec = Store(session(), args.output), options.input_spec(args)
    documents = None
    if args.task == "review":
        documents = reviewing.documents_to_review(store, spec if args.input else None)
    if documents is not None:
        changes, more = reviewing.first_changes(store, documents, args.limit, args.in_order)
        tasks = [change.task for change in changes]
    elif args.task == "review":
        if not args.input:
            raise InputError("--task review needs --input, the texts that `simplify` takes")
        titles, lines, more = asking.review_lines(store, spec, settings.simplicity[0], args.limit, args.in_order)
        tasks = [line.task for line in lines if line.task]
    elif args.task == "rate":
        tasks, more = asking.rating_tasks(store, args.sampling, settings.levels[0], args.limit)
    else:
        tasks, more = asking.rewriting_tasks(store, spec, args.limit)
    if not tasks:
        print(f"Nothing is left to {args.task}.")
        return
    asking.record(store, tasks, settings)
    if documents is not None:
        files = [write_document_review(changes, reviewing.safe_wordings(store, documents, changes), sheet.parent)]
    elif args.task == "review":
        files = [write_review(titles, lines, sheet.parent)]
    else:
        files = write_tasks(args.task, tasks, sheet.parent)
    print(f"{count_of(len(tasks), 'task is', 'tasks are')} in {', '.join(map(str, files))}")
    if more:
        texts_were = count_of(more, "more text was", "more texts were")
        print(f"{texts_were} left out; raise --limit to have {'it' if more == 1 else 'them'}")
