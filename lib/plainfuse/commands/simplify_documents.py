"""Simplify whole documents, keeping their layout, optionally to a reading grade and a length."""

import argparse

from plainfuse.commands import options, simplify
from plainfuse.errors import InputError
from plainfuse.settings import with_changes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    simplify.add_arguments(parser, ".md, .txt, .html and .docx files, or `text` and optionally `id` and `category`")
    parser.add_argument("--grade", metavar="G", help="the Flesch-Kincaid grade to aim for")
    parser.add_argument("--max-words", metavar="N", help="drop the least salient sentences to stay within this")


def main(args: argparse.Namespace) -> None:
    given = {"documents.grade": args.grade, "documents.max_words": args.max_words}
    settings = with_changes(options.settings_from(args), {key: value for key, value in given.items() if value})
    if len(settings.simplicity) > 1:
        raise InputError("a document has one result; give --simplicity once")
    simplify.run(args, settings, "documents")
