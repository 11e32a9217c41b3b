"""Write one HTML page on a run: grades, origins, guards, rejects, time, and the riskiest changes."""

import argparse

from plainfuse.commands import options
from plainfuse.errors import InputError

_MOST = 10_000  # samples; a browser searches them all at each key


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_tables(parser)
    parser.add_argument("--to", metavar="FILE", help="the page (default: report.html in DIR, or here if DIR is remote)")
    parser.add_argument("--run", metavar="ID", help="a run_id (default: the last run that stored results)")
    options.add_count(parser, "--samples", 300, "changes to show")


def main(args: argparse.Namespace) -> None:
    if args.samples > _MOST:
        raise InputError(f"a page holds at most {_MOST:,} samples; `export` writes all the results")

    from plainfuse.reports.page import page
    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.jobs.report import gather
    from plainfuse.spark.tables.store import Store

    report = gather(Store(session(), args.output), args.run, args.samples)
    file = options.page_file(args.to, args.output, "report.html")
    file.write_text(page(report), encoding="utf-8")
    print(f"The report is in {file}")
