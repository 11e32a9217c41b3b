"""Find what makes texts or documents hard to read, and rank the pages to fix first. No text is changed."""

import argparse

from plainfuse.commands import options, simplify
from plainfuse.errors import CheckError
from plainfuse.reports.plurals import count_of
from plainfuse.settings import Llm, Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    simplify.add_scope(parser, "documents; or `text` or `source`, and optionally `id`")
    parser.add_argument(
        "--to", metavar="FILE", help="the report (default: audit.html in DIR, or here if DIR is remote)"
    )
    options.add_fail_over(parser, "findings are stored; a text that cannot be read counts as one")
    options.add_settings(parser)
    options.add_glossary(parser)
    parser.set_defaults(profile="fast")  # so that spark-submit.sh ships no network


def main(args: argparse.Namespace) -> None:
    unused = {"llm": Llm(), "simplicity": Settings().simplicity}  # which a shared --config may set
    settings = options.settings_from(args).model_copy(update=unused)
    if args.to and not args.dry_run:
        options.output_file(args.to, "--to")  # a bad one is refused before the work
    run = simplify.run(args, settings, "audits")
    if args.dry_run:
        return

    from plainfuse.reports.audit import audit_page, audit_summary
    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.jobs.audit_report import gather
    from plainfuse.spark.tables.store import Store

    store = Store(session(), args.output)
    report = gather(store)
    file = options.page_file(args.to, store.folder, "audit.html")
    file.write_text(audit_page(report), encoding="utf-8")
    print("", *audit_summary(report), f"The report is in {file}", sep="\n")
    if args.fail_over is not None:
        _require_few(int(run["audit_totals"]["findings"]), report.rejected, run["rows_left"], args.fail_over)


def _require_few(findings: int, rejected: int, left: int, most: int) -> None:
    if findings + rejected > most:
        unread = f" and {count_of(rejected, 'text')} that could not be read" if rejected else ""
        there_are = "there is" if findings == 1 else "there are"
        raise CheckError(f"{there_are} {count_of(findings, 'finding')}{unread}, which is over --fail-over {most}")
    if left:
        rows_are = count_of(left, "row is", "rows are")
        raise CheckError(f"--fail-over cannot pass while {rows_are} left to audit; run again")
