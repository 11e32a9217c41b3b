"""What spark-submit.sh does once the environment exists: check the arguments, then become spark-submit."""

import argparse
import os
import sys
from collections.abc import Sequence
from glob import glob

from plainfuse.commands import cli
from plainfuse.commands.options import named_files, settings_from
from plainfuse.errors import InputError
from plainfuse.files.paths import is_uri
from plainfuse.settings import Settings
from plainfuse.spark.deploy.installation import found_spark
from plainfuse.spark.deploy.site import given_properties, is_cluster_mode, split_arguments

_WRITE_LOCAL_FILES = ("report", "export", "crowd-export", "train-", "fetch-models")


def submit(jobs_folder: str, arguments: Sequence[str]) -> None:
    options, job = split_arguments(arguments)
    args = cli.build_parser().parse_args(job)
    settings, files = (settings_from(args), named_files(args)) if "set" in args else (Settings(profile="fast"), [])
    if is_cluster_mode(given_properties(options, found_spark().home)):
        require_lasting_outputs(job[0], args, settings)
        require_reachable_inputs(args)

    from plainfuse.spark.deploy.submission import submit_command

    command = [*submit_command(options, settings, files), f"{jobs_folder}/{job[0].replace('-', '_')}.py", *job[1:]]
    os.execv(command[0], command)


def require_lasting_outputs(job: str, args: argparse.Namespace, settings: Settings) -> None:
    """In cluster mode the driver runs in a container, whose disk is thrown away when the job ends."""
    if job == "explain":  # YARN also fails a driver that starts no Spark
        raise InputError("`explain` only prints, and in cluster mode that would be lost; run `plainfuse explain`")
    lost = "in cluster mode that would be lost with the driver's container"
    if job.startswith(_WRITE_LOCAL_FILES) or getattr(args, "to", None) or getattr(args, "graph", None):
        raise InputError(f"this `{job}` writes a local file, and {lost}; use --deploy-mode client")
    for name, path in (("--output", getattr(args, "output", None)), ("llm.batch", settings.llm.batch)):
        if not path or (is_uri(path) and not path.startswith("file:")):
            continue
        if not (settings.tables.shared_disk and path.startswith(("/", "file:/"))):
            raise InputError(
                f"{name} {path} is a local path, and {lost}; use --deploy-mode client, an --output such as "
                "hdfs:///out or s3a://BUCKET/out, or a full path that every node mounts with tables.shared_disk=true"
            )


def require_reachable_inputs(args: argparse.Namespace) -> None:
    """A full path may be the cluster's too. A relative one would be looked for in the driver's container."""
    named = [getattr(args, name, None) for name in ("input", "sources", "ratings", "compare")]
    for path in filter(None, [*named, *getattr(args, "references", ())]):
        if not os.path.isabs(path) and (os.path.exists(path) or glob(path)):
            raise InputError(
                f"{path} is on this machine, and an input is not sent to the cluster; copy it to a place such as "
                "hdfs:///in or s3a://BUCKET/in, or give file:///FULL/PATH if every node mounts it"
            )


if __name__ == "__main__":
    sys.exit(cli.exit_code(lambda: submit(sys.argv[1], sys.argv[2:])))
