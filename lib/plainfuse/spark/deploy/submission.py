"""The spark-submit command line: the user's options, with what the job needs added."""

import os
import sys
from collections.abc import Sequence

from plainfuse.errors import InputError
from plainfuse.models.resolver import BUNDLE
from plainfuse.named_files import COPIES
from plainfuse.settings import Settings
from plainfuse.spark.deploy.bundle import code_archive, environment_archive, models_archive, named_files_archive
from plainfuse.spark.deploy.session import LOGGING, ONE_MACHINE, missing_jars, use_this_spark
from plainfuse.spark.deploy.site import FLAGS, Option, Properties, given_properties, is_cluster_mode, is_one_machine


def submit_command(options: Sequence[Option], settings: Settings, named_files: Sequence[str] = ()) -> list[str]:
    """With no cluster named, it is tuned for one machine. With one, it ships what the executors and the driver need."""
    home = use_this_spark().home
    given = given_properties(options, home)
    if "spark.remote" in given:
        raise InputError("spark-submit.sh cannot ship to Spark Connect; call plainfuse.run with that session")
    lists = {"--jars": missing_jars(given), "--py-files": [], "--archives": []}
    if is_one_machine(given):
        properties = {key: value for key, value in ONE_MACHINE.items() if key not in given}
    else:
        lists["--py-files"] = [str(code_archive())]
        lists["--archives"], properties = _for_a_cluster(given, settings, named_files)
    command = [f"{home}/bin/spark-submit"]
    for option in options:
        if option[0] not in lists:
            command += option
    for flag, ours in lists.items():
        theirs = given.get(FLAGS[flag])
        if files := [*ours, theirs] if theirs else ours:
            command += [flag, ",".join(files)]
    for key, value in properties.items():
        command += ["--conf", f"{key}={value}"]
    return command


def _for_a_cluster(given: Properties, settings: Settings, named_files: Sequence[str]) -> tuple[list[str], dict]:
    """The archives, and the properties through which they are found."""
    archives, variables, ours = [f"{models_archive(settings)}#models"], {BUNDLE: "models"}, {}
    if "spark.pyspark.python" not in given:  # else that Python has the libraries
        print("Packing the environment (once for each set of libraries)", file=sys.stderr)
        archives.append(f"{environment_archive()}#environment")
        ours["spark.pyspark.python"] = f"python{sys.version_info.major}.{sys.version_info.minor}"
        variables["PYTHONPATH"] = "environment"
    holders = ["executorEnv"]
    if is_cluster_mode(given):
        holders += ["yarn.appMasterEnv", "kubernetes.driverEnv"]
        os.environ.pop("PYSPARK_DRIVER_PYTHON", None)  # it names a Python of this machine
        if named_files:
            archives.append(f"{named_files_archive(named_files)}#named")
            variables[COPIES] = "named"
    else:
        ours |= {"spark.driver.defaultJavaOptions": LOGGING, "spark.pyspark.driver.python": sys.executable}
    ours |= {f"spark.{holder}.{name}": value for holder in holders for name, value in variables.items()}
    joined = {key: f"{ours[key]}:{given[key]}" for key in ours if key in given and key.endswith(".PYTHONPATH")}
    return archives, {key: value for key, value in ours.items() if key not in given} | joined
