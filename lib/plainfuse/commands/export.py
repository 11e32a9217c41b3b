"""Write a table as CSV, JSON Lines or xlsx, or documents back as files."""

import argparse
from pathlib import Path

from plainfuse.commands import options
from plainfuse.errors import InputError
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


def main(args: argparse.Namespace) -> None:
    levels = Settings(simplicity=",".join(args.simplicity)).simplicity if args.simplicity else ()
    ending = Path(args.to).suffix.lower()
    is_folder = ending not in _ENDINGS
    if is_folder and ((ending and not Path(args.to).is_dir()) or args.table not in (None, "documents")):
        raise InputError(f"--to must end in {', '.join(_ENDINGS)}, or be a folder for documents; it is {args.to}")
    file = options.output_file(f"{args.to}/any" if is_folder else args.to, "--to")

    from plainfuse.files import sheets, writing
    from plainfuse.files.documents import write_document
    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.jobs.export import chosen_rows, streamed
    from plainfuse.spark.tables.store import Store

    rows = chosen_rows(Store(session(), args.output), "documents" if is_folder else args.table, levels)
    if ending == ".xlsx" and "grade_reached" in rows.columns:
        rows = rows.drop("sentences")  # of a document; they would fill a cell long before its text does
    count, cells = rows.count(), (list(map(writing.flat, row.values())) for row in streamed(rows))
    if is_folder:
        for row in streamed(rows.select("id", "simplification")):
            write_document(file.parent, row["id"], row["simplification"])
    elif ending == ".jsonl":
        writing.write_json_lines(file, streamed(rows))
    elif ending == ".csv":
        writing.write_csv(file, rows.columns, cells)
    elif count > sheets.MAX_ROWS:
        raise InputError(f"a sheet holds {sheets.MAX_ROWS:,} rows and the table has {count:,}; use .csv or .jsonl")
    else:
        wide = ("source", "text", "simplification")
        sheets.write_sheet(file, [sheets.Column(name, 60 if name in wide else 16) for name in rows.columns], cells)
    print(f"{count:,} {'documents' if is_folder else 'rows'} are in {args.to}")
