"""Simplify whole documents, keeping their layout, optionally to a reading grade and a length."""

import argparse

from plainfuse.commands import options, simplify
from plainfuse.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    simplify.add_arguments(parser, ".md, .txt, .html and .docx files, or `text` and optionally `id` and `category`")
    options.add_goals(parser)


def main(args: argparse.Namespace) -> None:
    settings = options.settings_from(args)
    if len(settings.simplicity) > 1:
        raise InputError("a document has one result; give --simplicity once")
    simplify.run(args, settings, "documents")
