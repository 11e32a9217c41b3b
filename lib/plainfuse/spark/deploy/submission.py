"""The spark-submit command line: the user's options, with what the job needs added."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from plainfuse.errors import InputError
from plainfuse.models.resolver import BUNDLE
from plainfuse.settings import Settings
from plainfuse.spark.deploy.bundle import code_archive, environment_archive, models_archive
from plainfuse.spark.deploy.session import LOGGING, ONE_MACHINE, delta_jars

Option = tuple[str, ...]
_PROPERTIES = {
    "--master": "spark.master",
    "--remote": "spark.remote",
    "--deploy-mode": "spark.submit.deployMode",
    "--jars": "spark.jars",
    "--py-files": "spark.submit.pyFiles",
    "--archives": "spark.archives",
}


def submit_command(options: Sequence[Option], settings: Settings) -> list[str]:
    """With no cluster named, it is tuned for one machine. With one, it ships what the executors need."""
    given = _properties(options)
    if "spark.remote" in given:
        raise InputError("spark-submit.sh cannot ship to Spark Connect; call plainfuse.run with that session")
    lists = {"--jars": delta_jars(), "--py-files": [], "--archives": []}
    if re.fullmatch(r"local(\[.*])?", given.get("spark.master", "local")):
        ours = dict(ONE_MACHINE)
    else:
        lists["--py-files"].append(str(code_archive()))
        lists["--archives"].append(f"{models_archive(settings)}#models")
        ours, variables = {"spark.driver.defaultJavaOptions": LOGGING}, {BUNDLE: "models"}
        in_cluster = given.get("spark.submit.deployMode") == "cluster"
        if "spark.pyspark.python" not in given:  # else that Python has the libraries
            print("Packing the environment (once for each set of libraries)", file=sys.stderr)
            lists["--archives"].append(f"{environment_archive()}#environment")
            ours["spark.pyspark.python"] = f"python{sys.version_info.major}.{sys.version_info.minor}"
            variables["PYTHONPATH"] = "environment"
        for holder in ("executorEnv", *(("yarn.appMasterEnv", "kubernetes.driverEnv") if in_cluster else ())):
            ours |= {f"spark.{holder}.{name}": value for name, value in variables.items()}
        if in_cluster:
            del ours["spark.driver.defaultJavaOptions"], os.environ["PYSPARK_DRIVER_PYTHON"]
        else:
            ours["spark.pyspark.driver.python"] = sys.executable
    command = [f"{os.environ['SPARK_HOME']}/bin/spark-submit"]
    for flag, files in lists.items():
        if files := [*files, *filter(None, [given.get(_PROPERTIES[flag])])]:
            command += [flag, ",".join(files)]
    command += [part for key, value in ours.items() if key not in given for part in ("--conf", f"{key}={value}")]
    return [*command, *(part for option in options if option[0] not in lists for part in option)]


def _properties(options: Sequence[Option]) -> dict[str, str]:
    """What the user set, by Spark's order: a flag, then --conf, then the properties file."""
    flags = {option[0]: option[-1] for option in options}
    defaults = Path(os.environ.get("SPARK_CONF_DIR", os.devnull), "spark-defaults.conf")
    lines = []
    if "--properties-file" in flags or defaults.is_file():
        try:
            lines = Path(flags.get("--properties-file", defaults)).read_text(encoding="utf-8").splitlines()
        except OSError as error:
            raise InputError(f"cannot read {error.filename}: {error.strerror}") from None
    lines += [option[-1] for option in options if option[0] in ("--conf", "-c")]
    found = (re.fullmatch(r"\s*(spark\.[^\s=:]+)[\s=:]+(.*?)\s*", line) for line in lines)
    properties = {match[1]: match[2] for match in found if match}
    return properties | {key: flags[flag] for flag, key in _PROPERTIES.items() if flag in flags}
