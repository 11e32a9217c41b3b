"""One node of YARN and HDFS on the loopback address. Its containers have Java, Spark's jars and a bare Python."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from xml.sax.saxutils import escape

import psutil

from benchmarks.trials.harness import free_port, server
from plainfuse.models.cache import cached
from plainfuse.spark.deploy.installation import found_spark

GPU = "7"  # the address that the node's stand-in for nvidia-smi gives
SMALL_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
# The resource manager needs these, and Hadoop's jar leaves them out.
_CRYPTOGRAPHY = [f"org.bouncycastle:{part}-jdk18on:1.82" for part in ("bcprov", "bcpkix", "bcutil")]
_NAME_NODE = "hdfs.server.namenode.NameNode"
# Each server, and the settings of its addresses. It is ready once the first of them answers.
_SERVERS = {
    _NAME_NODE: ["dfs.namenode.rpc-address", "dfs.namenode.http-address"],
    "hdfs.server.datanode.DataNode": [f"dfs.datanode.{part}address" for part in ("ipc.", "http.", "")],
    "yarn.server.resourcemanager.ResourceManager": [
        f"yarn.resourcemanager.{part}address" for part in ("", "scheduler.", "resource-tracker.", "admin.", "webapp.")
    ],
    "yarn.server.nodemanager.NodeManager": [
        f"yarn.nodemanager.{part}address" for part in ("webapp.", "localizer.", "")
    ],
}
_NODE = {
    "fs.AbstractFileSystem.file.impl": "org.apache.hadoop.fs.local.QuickLocalFs",
    "dfs.replication": 1,
    "dfs.datanode.hostname": "localhost",
    "yarn.resource-types": "yarn.io/gpu",
    "yarn.nodemanager.resource-type.yarn.io/gpu": 1,
    # These two are only counted, so that the sizes in conf/yarn.conf fit.
    "yarn.nodemanager.resource.memory-mb": 32_768,
    "yarn.scheduler.maximum-allocation-mb": 32_768,
    "yarn.nodemanager.container-monitor.enabled": "false",
    "yarn.nodemanager.disk-health-checker.enable": "false",
    "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage": 100,  # read even so, at the start
    "yarn.nodemanager.env-whitelist": "JAVA_HOME,SPARK_LOCAL_IP,HF_HUB_OFFLINE",
    "yarn.am.liveness-monitor.expiry-interval-ms": 1_800_000,  # a busy machine is slow to unpack the libraries
    # A job's archives leave the node's disk when it ends.
    "yarn.nodemanager.localizer.cache.target-size-mb": 1,
    "yarn.nodemanager.localizer.cache.cleanup.interval-ms": 5_000,
    "yarn.scheduler.capacity.root.queues": "default",
    "yarn.scheduler.capacity.root.default.capacity": 100,
    "yarn.scheduler.capacity.resource-calculator": "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
}


@dataclass(frozen=True)
class Hadoop:
    conf: Path
    logs: Path  # of the containers
    home: Path  # the containers' HOME

    @property
    def spark_defaults(self) -> dict[str, str]:
        """What a site would set: where its nodes have Spark's jars, Python and nvidia-smi."""
        path = f"{self.home}/bin:{sys.base_prefix}/bin:/usr/bin:/bin"
        paths = {f"spark.{holder}.PATH": path for holder in ("executorEnv", "yarn.appMasterEnv")}
        return paths | {"spark.yarn.jars": f"local:{found_spark().home}/jars/*"}

    def java(self, main: str, *arguments: object) -> list[str]:
        class_path = f"{self.conf}:{found_spark().home}/jars/*:{_server_jars()}/*"
        options = [*SMALL_JVM.split(), "-Xmx256m", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", class_path]
        return ["java", *options, f"org.apache.hadoop.{main}", *map(str, arguments)]

    def files(self, *arguments: object) -> None:
        """What `hadoop fs` does."""
        subprocess.run(self.java("fs.FsShell", *arguments), check=True)


@contextmanager
def one_node(folder: Path) -> Iterator[Hadoop]:
    hadoop = Hadoop(folder / "conf", folder / "logs", folder / "home")
    for made in (hadoop.conf, hadoop.home / "bin"):
        made.mkdir(parents=True)
    (hadoop.home / "bin/nvidia-smi").write_text(f"#!/bin/sh\necho {GPU}")
    (hadoop.home / "bin/nvidia-smi").chmod(0o755)
    ports = {name: free_port() for names in _SERVERS.values() for name in names}
    site = _NODE | {name: f"localhost:{port}" for name, port in ports.items()}
    site |= {"fs.defaultFS": f"hdfs://{site['dfs.namenode.rpc-address']}", "hadoop.tmp.dir": folder / "disk"}
    site |= {"yarn.nodemanager.log-dirs": hadoop.logs, "yarn.nodemanager.user-home-dir": hadoop.home}
    properties = "".join(
        f"<property><name>{k}</name><value>{escape(str(v))}</value></property>" for k, v in site.items()
    )
    for part in ("core", "hdfs", "yarn"):
        (hadoop.conf / f"{part}-site.xml").write_text(f"<configuration>{properties}</configuration>")
    source, jars = Path(__file__).with_name("QuickLocalFs.java"), f"{found_spark().home}/jars/*"
    subprocess.run(["javac", "-proc:none", "-cp", jars, "-d", hadoop.conf, source], check=True)

    bare = {
        "PATH": os.environ["PATH"],
        "JAVA_HOME": os.environ.get("JAVA_HOME") or str(Path(str(shutil.which("java"))).resolve().parents[1]),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "HF_HUB_OFFLINE": "1",
    }
    subprocess.run(hadoop.java(_NAME_NODE, "-format"), env=bare, check=True, capture_output=True)
    with ExitStack() as running:
        for main, addresses in _SERVERS.items():
            running.enter_context(server(hadoop.java(main), ports[addresses[0]], env=bare, cwd=folder))
            require_loopback()
        yield hadoop


def require_loopback() -> None:
    """Of all that this process has started. Nothing here asks for a password."""
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):  # it has just ended
            for socket in process.net_connections("tcp"):
                address = ip_address(socket.laddr.ip.removeprefix("::ffff:"))
                assert socket.status != psutil.CONN_LISTEN or address.is_loopback, (process.cmdline(), socket.laddr)


def _server_jars() -> Path:
    """The folder of Hadoop's servers, in the version of Spark's own Hadoop client."""
    (client,) = found_spark().home.glob("jars/hadoop-client-api-*.jar")
    version = client.stem.rpartition("-")[2]

    def install(scratch: Path) -> Path:
        for artifact in (f"org.apache.hadoop:hadoop-client-minicluster:{version}", *_CRYPTOGRAPHY):
            copy = ["dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={scratch}/jars"]
            subprocess.run(["mvn", "--quiet", "--batch-mode", *copy], check=True)
        return scratch / "jars"

    return cached(f"hadoop-client-minicluster-{version}", "Maven", install)
