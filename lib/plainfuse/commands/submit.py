"""What spark-submit.sh does once the environment exists: check the arguments, then become spark-submit."""

import os
import sys
from collections.abc import Sequence

from plainfuse.commands import cli
from plainfuse.commands.options import settings_from
from plainfuse.errors import InputError
from plainfuse.settings import Settings

_SWITCHES = ("-v", "--verbose", "--supervise", "--load-spark-defaults")


def split_arguments(arguments: Sequence[str]) -> tuple[list[tuple[str, ...]], list[str]]:
    """Spark's options, each with its value, and then the job with its arguments."""
    rest, options = list(arguments), []
    while rest and rest[0].startswith("-") and rest[0] not in ("-h", "--help"):
        flag = rest.pop(0)
        if flag in _SWITCHES or "=" in flag:
            options.append(tuple(flag.split("=", 1)))
        elif rest:
            options.append((flag, rest.pop(0)))
        else:
            raise InputError(f"the Spark option {flag} needs a value, and a job must follow it")
    return options, rest


def submit(jobs_folder: str, arguments: Sequence[str]) -> None:
    options, job = split_arguments(arguments)
    args = cli.build_parser().parse_args(job)
    settings = settings_from(args) if "set" in args else Settings(profile="fast")

    from plainfuse.spark.deploy.submission import submit_command

    command = [*submit_command(options, settings), f"{jobs_folder}/{job[0].replace('-', '_')}.py", *job[1:]]
    os.execv(command[0], command)


if __name__ == "__main__":
    sys.exit(cli.exit_code(lambda: submit(sys.argv[1], sys.argv[2:])))
