"""Set any system's texts against their sources, and store each one's risk and findings."""

import argparse

from plainfuse.commands import options, simplify
from plainfuse.errors import CheckError, InputError
from plainfuse.reports.plurals import count_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    simplify.add_scope(parser, "`source`, `text`, and optionally `id`")
    options.add_fail_over(parser, "rows fail")
    options.add_settings(parser, "profile", "max_risk")
    options.add_glossary(parser)


def main(args: argparse.Namespace) -> None:
    settings = options.settings_from(args)
    if not settings.guards.enabled:
        raise InputError("`check` needs the guards, which are off; use --profile best or fast")

    from plainfuse.pipeline.needs import for_checking

    run = simplify.run(args, for_checking(settings), "checks")
    if args.fail_over is not None and not args.dry_run:
        failed = run["rows_failed"] + run["rows_rejected"] + run["rows_left"]
        if failed > args.fail_over:
            rows_fail = count_of(failed, "row fails", "rows fail")
            raise CheckError(f"{rows_fail} or could not be checked, which is over --fail-over {args.fail_over}")
