"""Compact an output's tables, and delete the files that are past their retention period."""

import argparse

from plainfuse.commands import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_tables(parser)
    options.add_settings(parser)


def main(args: argparse.Namespace) -> None:
    settings = options.settings_from(args)

    from plainfuse.spark.deploy.session import session
    from plainfuse.spark.jobs.maintenance import maintain
    from plainfuse.spark.tables.store import Store

    for line in maintain(Store(session(), args.output), settings):
        print(line, flush=True)
