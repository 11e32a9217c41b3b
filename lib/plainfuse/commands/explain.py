"""Show why a sentence is simplified as it is. Needs no Spark."""

import argparse

from plainfuse.commands import options
from plainfuse.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="the sentence")
    parser.add_argument("--rewrite", action="append", default=[], metavar="TEXT", help="a rewrite of it; repeatable")
    options.add_count(parser, "--top", 5, "candidates to show")
    parser.add_argument("--graph", metavar="FILE.svg", help="also draw the word graph")
    parser.add_argument("--encoding", default="utf-8", help="of the glossary (default: utf-8)")
    options.add_settings(parser, "simplicity", "profile", "candidates", "max_risk")


def main(args: argparse.Namespace) -> None:
    settings = options.settings_from(args)
    if not args.source.strip():
        raise InputError("the source is empty; give a sentence in quotes")
    if args.graph and not args.graph.lower().endswith(".svg"):
        raise InputError(f"--graph draws SVG; give a name that ends in .svg, not {args.graph}")
    picture = options.output_file(args.graph) if args.graph else None

    from rich.console import Console

    from plainfuse.pipeline.flow import simplify_text
    from plainfuse.pipeline.needs import check_models
    from plainfuse.reports.account import account
    from plainfuse.reports.picture import graph_picture

    check_models(settings)
    work = simplify_text(args.source, args.rewrite, settings)
    console = Console(highlight=False, markup=False, emoji=False)
    for part in account(work, settings, args.top):
        console.print(part)
    if picture:
        picture.write_text(graph_picture(work.passages[0], settings), encoding="utf-8")
        print(f"The word graph is in {picture}")
