"""Write a table as CSV, JSON Lines or xlsx, or documents back as files."""

import argparse
from pathlib import Path

from plainfuse.commands import options
from plainfuse.errors import InputError
from plainfuse.reports.plurals import count_of
from plainfuse.settings import Settings
from plainfuse.spark.tables.schemas import TABLES

_ENDINGS = (".csv", ".jsonl", ".xlsx")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_tables(parser)
    parser.add_argument(
        "--to", required=True, metavar="PATH", help="a .csv, .jsonl or .xlsx file, or a folder for documents as files"
    )
    parser.add_argument("--table", choices=[table.name for table in TABLES], help="(default: the results)")
    parser.add_argument("--simplicity", action="append", metavar="LEVEL", help="only this dial level; repeatable")
    parser.add_argument("--in-order", action="store_true", help="a sheet's results by id, and not the riskiest first")
    parser.add_argument("--accept", action="store_true", help="write clean Word files, with no tracked changes")
    parser.add_argument("--approved-only", action="store_true", help="write only what an editor has signed off")


def main(args: argparse.Namespace) -> None:
    levels = Settings(simplicity=",".join(args.simplicity)).simplicity if args.simplicity else ()
    ending = Path(args.to).suffix.lower()
    is_folder = ending not in _ENDINGS
    is_another_file = bool(ending) and not Path(args.to).is_dir()
    if is_folder and (is_another_file or args.table not in (None, "documents")):
        raise InputError(f"--to must end in {', '.join(_ENDINGS)}, or be a folder for documents; it is {args.to}")
    if args.accept and not is_folder:
        raise InputError("--accept is for documents; give a folder with --to")
    file = options.output_file(f"{args.to}/any" if is_folder else args.to, "--to")

    from plainfuse.files.sheets import MAX_ROWS
    from plainfuse.reports.exports import write_rows
    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.jobs.export import chosen_rows, streamed, write_documents
    from plainfuse.spark.tables.kept import as_stored
    from plainfuse.spark.tables.store import Store

    store = Store(session(), args.output)
    rows = chosen_rows(store, "documents" if is_folder else args.table, levels, args.in_order or ending != ".xlsx")
    if is_folder:
        written = write_documents(store, rows, file.parent, args.accept, args.approved_only)
        print(f"{count_of(written, 'document is', 'documents are')} in {args.to}")
        return
    if args.approved_only and not {"source", "simplification", "status"} <= set(rows.columns):
        raise InputError("--approved-only is for the table simplifications, or for documents written to a folder")
    rows = rows.where("status = 'approved'") if args.approved_only else rows
    if (count := rows.count()) > MAX_ROWS and ending == ".xlsx":
        raise InputError(f"a sheet holds {MAX_ROWS:,} rows and the table has {count:,}; use .csv or .jsonl")
    rows = rows.drop("file_bytes") if "grade_reached" in rows.columns else rows
    rows = as_stored(rows, rows)
    write_rows(file, rows.columns, streamed(rows))
    print(f"{count_of(count, 'row is', 'rows are')} in {args.to}")
