"""Show why a sentence, or each passage of a document, is simplified as it is. Needs no Spark."""

import argparse
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from plainfuse.commands import options
from plainfuse.errors import InputError
from plainfuse.settings import Documents, Settings

if TYPE_CHECKING:
    from plainfuse.pipeline.records import Simplified


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="the sentence, or a document's file")
    parser.add_argument("--rewrite", action="append", default=[], metavar="TEXT", help="a rewrite of it; repeatable")
    parser.add_argument("--passage", metavar="WORDS", help="in a document, explain fully the passages with these words")
    options.add_count(parser, "--top", 5, "candidates to show")
    parser.add_argument("--graph", metavar="FILE.svg", help="also draw the word graph")
    parser.add_argument("--encoding", default="utf-8", help="of the glossary and the document (default: utf-8)")
    options.add_goals(parser)
    options.add_settings(parser, "simplicity", "profile", "candidates", "max_risk")


def main(args: argparse.Namespace) -> None:
    settings = options.settings_from(args)
    if not args.source.strip():
        raise InputError("the source is empty; give a sentence in quotes")
    if args.graph and not args.graph.lower().endswith(".svg"):
        raise InputError(f"--graph draws SVG; give a name that ends in .svg, not {args.graph}")
    picture = options.output_file(args.graph) if args.graph else None

    from rich.console import Console

    from plainfuse.files.folders import format_of
    from plainfuse.pipeline.flow import simplify_text
    from plainfuse.pipeline.needs import check_models
    from plainfuse.reports.account import account, document_account
    from plainfuse.reports.picture import graph_picture

    is_a_file = bool(format_of(args.source)) and (os.path.isfile(args.source) or len(args.source.split()) == 1)
    if is_a_file and (args.rewrite or picture or len(settings.simplicity) > 1):
        raise InputError("--rewrite, --graph and a second --simplicity are for a sentence, and not a document")
    if not is_a_file and (args.passage or args.grade or args.max_words):
        raise InputError("--passage, --grade and --max-words are for a document; give the name of its file")
    check_models(settings)
    if is_a_file:
        parts = document_account(_document(args, settings), settings, args.top, args.passage)
    else:
        work = simplify_text(args.source, args.rewrite, settings)
        parts = account(work, settings, args.top)
    console = Console(highlight=False, markup=False, emoji=False)
    for part in parts:
        console.print(part)
    if picture:
        picture.write_text(graph_picture(work.passages[0], settings), encoding="utf-8")
        print(f"The word graph is in {picture}")


def _document(args: argparse.Namespace, settings: Settings) -> "Simplified":
    """With no grade or budget, no choice depends on another, so only the passages that are asked about are computed."""
    from plainfuse.files.folders import bytes_of, opened
    from plainfuse.pipeline.cut import cut
    from plainfuse.pipeline.flow import simplify_passages
    from plainfuse.pipeline.join import join
    from plainfuse.pipeline.records import Text

    try:
        file = opened(args.source, bytes_of(Path(args.source)), args.encoding)
    except InputError as error:
        raise InputError(f"cannot read {args.source}: {error}") from None
    text = Text(file.text, is_document=True, file_format=file.format, file_bytes=file.content)
    passages = cut(text, settings)
    if args.passage and not any(args.passage in each.source for each in passages):
        raise InputError(f"no passage of {args.source} has the words {args.passage!r}; give them without any markup")
    if args.passage and settings.documents == Documents():
        passages = [each if args.passage in each.source else replace(each, skipped="not_needed") for each in passages]
    return join(text, simplify_passages(passages, settings), settings)
