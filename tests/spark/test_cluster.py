import os
import subprocess
import sys
import tarfile
import uuid
from pathlib import Path
from unittest.mock import patch

import pytest
from deltalake import DeltaTable

import plainfuse
from plainfuse import InputError, Settings
from plainfuse.commands import options, submit
from plainfuse.commands.cli import build_parser
from plainfuse.files.input_spec import InputSpec
from plainfuse.files.records import Expected
from plainfuse.named_files import COPIES
from plainfuse.spark.deploy import submission
from plainfuse.spark.deploy.installation import found_spark
from plainfuse.spark.deploy.session import DELTA, log_file, session_properties
from plainfuse.spark.deploy.site import given_properties, has_delta, split_arguments
from plainfuse.spark.io.documents import _by_spark
from plainfuse.spark.io.readers import read_table

ROOT = Path(__file__).parents[2]
OLDEST_SPARK = "pyspark==3.5.10"


@pytest.fixture(autouse=True)
def own_environment():
    """Building a command sets variables for the process that is to run it."""
    with patch.dict(os.environ):
        yield


@pytest.mark.parametrize("conf", ["standalone", "yarn"])
def test_a_cluster_is_sent_the_environment_beside_the_users_own_archives_and_path(conf, monkeypatch):
    monkeypatch.setattr(submission, "environment_archive", lambda: "e.tar")
    master = [] if conf == "yarn" else [("--master", "spark://127.0.0.1:1")]
    own = [("--archives", "mine.zip"), ("--conf", "spark.executorEnv.PYTHONPATH=/mine")]
    given = [("--properties-file", str(ROOT / f"conf/{conf}.conf")), *own, *master]
    command = submission.submit_command(given, Settings(profile="fast"))
    assert command[command.index("--archives") + 1].endswith("#models,e.tar#environment,mine.zip")
    assert [part for part in command if "PYTHONPATH" in part][-1] == "spark.executorEnv.PYTHONPATH=environment:/mine"
    assert not any(part.startswith("spark.master") for part in command)


@pytest.mark.parametrize(
    ("arguments", "master"),
    [
        ("", "defaults"),
        ("--properties-file empty", "script"),
        ("--properties-file empty --load-spark-defaults", "defaults"),
        ("--properties-file own --load-spark-defaults", "local[2]"),
        ("--extra-properties-file extra --properties-file own", "spark://127.0.0.1:1"),
        ("--conf spark.master=conf --extra-properties-file extra", "conf"),
        ("--master=flag --conf spark.master=conf", "flag"),
    ],
)
def test_the_master_is_found_however_it_is_given(arguments, master, tmp_path, monkeypatch):
    files = {
        "spark-defaults.conf": "spark.master defaults",
        "spark-env.sh": "echo hello; MASTER=script",
        "empty": "# spark.master no",
        "own": "spark.master = local\\\n   [2]",
        "extra": r"spark.master=spark\://127.0.0.1\:1",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    os.environ["SPARK_CONF_DIR"] = str(tmp_path)
    assert given_properties(split_arguments(arguments.split())[0], tmp_path)["spark.master"] == master


@pytest.mark.parametrize(
    ("jar", "package"),
    [
        ("2.12-3.5.2-amzn-1", "delta-spark_2.12:3.2.0"),
        ("2.13-3.5.10", "delta-spark_2.13:3.3.3"),
        ("2.13-4.0.0", "delta-spark_2.13:4.0.0"),
        ("2.13-4.1.1", "delta-spark_4.1_2.13:4.4.1"),
        ("2.12-3.3.0", "delta-spark_4.2_2.13:4.4.1"),  # too old, so the Spark of the lock file is used
    ],
)
def test_delta_follows_the_spark_that_is_found_unless_the_site_has_it(jar, package, tmp_path):
    (tmp_path / "jars").mkdir()
    (tmp_path / f"jars/spark-core_{jar}.jar").touch()
    os.environ["SPARK_HOME"] = str(tmp_path)
    assert found_spark().delta_package == f"io.delta:{package}"
    assert not has_delta({"spark.jars": "/delta-spark/other.jar"}, tmp_path)
    assert has_delta({"spark.jars.packages": f"a:b:1,io.delta:{package}"}, tmp_path)
    (tmp_path / "jars/delta-spark.jar").touch()
    assert has_delta({}, tmp_path) and has_delta({"spark.driver.extraClassPath": f"a:{tmp_path}/jars/*"}, ROOT)


def test_a_session_keeps_the_sites_extensions_and_catalog():
    extensions, catalog = "spark.sql.extensions", "spark.sql.catalog.spark_catalog"
    site = {extensions: "a.First, b.Second", catalog: "io.unitycatalog.spark.UCSingleCatalog"}
    session = site | session_properties(site, has_hive_site=True)
    assert session[extensions] == f"a.First,b.Second,{DELTA[extensions]}" and session[catalog] == site[catalog]
    assert session["spark.sql.catalogImplementation"] == "hive"
    assert session_properties({catalog: "org.apache.iceberg.spark.SparkSessionCatalog"}) == DELTA


def test_a_driver_in_the_cluster_reads_copies_of_the_named_files(tmp_path, monkeypatch):
    files = {"a.toml": 'llm.style = "a.txt"', "a.txt": "Be long.", "b.txt": "Be brief.", "a.csv": "term\nlessor"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    job = "simplify --input a --output b --profile fast --config a.toml --glossary a.csv --set llm.style=b.txt"
    args = build_parser().parse_args(job.split())
    given = [("--properties-file", str(ROOT / "conf/kubernetes.conf")), ("--master", "k8s://127.0.0.1:1")]
    command = submission.submit_command(given, options.settings_from(args), options.named_files(args))

    archive, _, folder = command[command.index("--archives") + 1].split(",")[-1].partition("#")
    assert f"spark.kubernetes.driverEnv.{COPIES}={folder}" in command
    with tarfile.open(archive) as copies:
        copies.extractall(tmp_path / "pod" / folder, filter="data")
    monkeypatch.chdir(tmp_path / "pod")
    os.environ[COPIES] = folder
    settings = options.settings_from(args)
    assert (settings.llm.guide, settings.glossary.protect) == ("Be brief.", ("lessor",))


@pytest.mark.parametrize(
    ("job", "is_refused"),
    [
        ("simplify --input a --output hdfs:///out", False),
        ("simplify --input a --output /out --set tables.shared_disk=true", False),
        ("simplify --input a --output out --set tables.shared_disk=true", True),
        ("simplify --input a --output file:///out", True),
        ("simplify --input a --output s3a://b/out --set llm.batch=/requests", True),
        ("audit --input a --output s3a://b/out --to audit.html", True),
        ("report --output s3a://b/out", True),
        ("explain Hello.", True),
        ("train-ranker --input a --output /ranker.json", True),
    ],
)
def test_cluster_mode_refuses_what_would_be_lost_with_the_driver(job, is_refused, monkeypatch):
    started = []
    monkeypatch.setattr(submission, "submit_command", lambda *_: ["spark-submit"])
    monkeypatch.setattr(os, "execv", lambda program, _: started.append(program))
    try:
        submit.submit("jobs", ["--master", "yarn", "--deploy-mode", "cluster", *job.split()])
    except InputError as error:
        assert "would be lost" in str(error)
    assert started == ([] if is_refused else ["spark-submit"])


@pytest.mark.parametrize(
    "job",
    [
        "simplify --input in.csv --output hdfs:///out",
        "audit --input *.csv --output hdfs:///out",
        "evaluate --input hdfs:///in.csv --references hdfs:///a.csv in.csv",
    ],
)
def test_cluster_mode_refuses_an_input_that_only_this_machine_has(job, tmp_path, monkeypatch):
    (tmp_path / "in.csv").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(submission, "submit_command", lambda *_: pytest.fail("it was submitted"))
    with pytest.raises(InputError, match="csv is on this machine, and an input is not sent"):
        submit.submit("jobs", ["--master", "yarn", "--deploy-mode", "cluster", *job.split()])


@pytest.fixture
def remote_files(spark, tmp_path):
    """The root of Spark's default file system. Like HDFS, it lists its files under the name of a host."""
    (root := tmp_path / "remote").mkdir()
    host = f"host{uuid.uuid4().hex}"  # Hadoop keeps a file system by its host's name
    site = {"fs.defaultFS": f"viewfs://{host}/", f"fs.viewfs.mounttable.{host}.linkFallback": root.as_uri()}
    for key, value in site.items():
        spark.conf.set(key, value)
    yield root
    for key in site:
        spark.conf.unset(key)


@pytest.mark.parametrize(
    ("path", "folder"), [("viewfs:///pages", ""), ("/pages/*/*.md", ""), ("viewfs:///*", "pages/")]
)
def test_remote_documents_keep_their_folders_when_the_input_names_no_host(spark, remote_files, path, folder):
    for part in ("a", "b"):
        (remote_files / "pages" / part).mkdir(parents=True)
        (remote_files / "pages" / part / "index.md").write_text("Hello.")
    ids = sorted(row["id"] for row in _by_spark(spark, path, takes_any=False).collect())
    assert ids == [f"{folder}a/index.md", f"{folder}b/index.md"]


def test_a_local_input_that_spark_looks_for_elsewhere_is_explained(spark, remote_files, tmp_path):
    (file := tmp_path / "in.csv").write_text("source\nHello.")
    with pytest.raises(InputError, match=f"Spark looked on its default file system.* give file://{file} "):
        read_table(spark, InputSpec(str(file)), Expected(("source",), ()))


def test_the_job_runs_on_a_sites_spark_3_5(request, tmp_path, fast):
    """In a JVM of its own, so it runs beside the shared session and not after it. The Spark is kept for next time."""
    libraries = request.config.cache.mkdir("spark") / OLDEST_SPARK.replace("==", "-")
    if not libraries.exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
        subprocess.run([*pip, "--target", libraries, OLDEST_SPARK], check=True)
    (tmp_path / "in.csv").write_text(f"id,source\na,{(source := 'They purchased approximately 40 boats.')}")
    (tmp_path / "spark-defaults.conf").write_text("spark.master local[1]\nspark.sql.shuffle.partitions 1")
    site = {"SPARK_HOME": str(libraries / "pyspark"), "SPARK_CONF_DIR": str(tmp_path)}
    job = ["simplify", "--input", "in.csv", "--output", "out", "--profile", "fast"]
    subprocess.run([sys.executable, "-m", "plainfuse", *job], cwd=tmp_path, env=os.environ | site, check=True)

    stored = DeltaTable(tmp_path / "out/simplifications")
    assert next(iter(stored.history(1)))["engineInfo"].startswith("Apache-Spark/3.5.")
    assert stored.to_pandas()["simplification"].tolist() == [plainfuse.simplify(source, settings=fast)] != [source]


def test_a_java_that_cannot_start_gets_one_line_that_names_its_log(tmp_path):
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYSPARK_GATEWAY")}
    variables |= {"SPARK_SUBMIT_OPTS": "-Xss1"}
    command = [sys.executable, "-m", "plainfuse", "maintain", "--output", tmp_path]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, f"plainfuse: Spark's Java process did not start; see {log_file()}\n")
