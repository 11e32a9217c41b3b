"""One writer at a time for an output folder.

Delta commits one table at a time, and on S3 and local disks it cannot keep two drivers apart even within a table. So
a writer leaves a ticket in `_writers/`, then lists that folder, and goes ahead only if it sees no other live ticket.
Of two that arrive together at least one sees the other, on any storage whose listings show finished writes.
A ticket is a folder, to which each renewal adds a file.
"""

import logging
import random
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from platform import node

import psutil
from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from plainfuse.errors import BusyError
from plainfuse.settings import Tables

log = logging.getLogger("plainfuse")


class _Files:
    """Tickets through the driver's Hadoop file system, which answers even while every executor is busy."""

    def __init__(self, spark: SparkSession, folder: str) -> None:
        self._path = spark._jvm.org.apache.hadoop.fs.Path  # type: ignore[union-attr]
        self._folder = self._path(folder)
        self._system = self._folder.getFileSystem(spark._jsparkSession.sessionState().newHadoopConf())

    def put(self, name: str) -> None:
        file = self._system.create(self._path(self._folder, f"{name}/part-{uuid.uuid4().hex}"))
        file.writeBytes(name)
        file.close()

    def remove(self, name: str) -> None:
        self._system.delete(self._path(self._folder, name), True)

    def stamps(self) -> list[tuple[str, int]]:
        found = []
        for folder in (each.getPath() for each in self._system.listStatus(self._folder)):
            try:
                files = self._system.listStatus(folder)
            except Py4JJavaError:
                if self._system.exists(folder):
                    raise
                continue  # its writer has just left
            found += [(folder.getName(), file.getModificationTime()) for file in files if file.getLen()]
        return found


class _Jobs:
    """Tickets through Spark jobs, as Spark Connect has no file system. A removed one stays as an empty folder."""

    def __init__(self, spark: SparkSession, folder: str) -> None:
        self._spark, self._folder = spark, folder

    def put(self, name: str) -> None:
        self._spark.range(1, numPartitions=1).select(F.lit(name)).write.mode("append").text(f"{self._folder}/{name}")

    def remove(self, name: str) -> None:
        self._spark.range(0, numPartitions=1).select(F.lit("")).write.mode("overwrite").text(f"{self._folder}/{name}")

    def stamps(self) -> list[tuple[str, int]]:
        reader = self._spark.read.format("binaryFile").options(recursiveFileLookup=True, ignoreMissingFiles=True)
        found = reader.load(self._folder).where("length > 0").select("path", F.unix_millis("modificationTime"))
        return [(path.split("/")[-2], milliseconds) for path, milliseconds in found.collect()]


@contextmanager
def sole_writer(spark: SparkSession, folder: str, settings: Tables) -> Iterator[Callable[[], None]]:
    """Wait for the folder, and hold it. Call what this yields before each commit: it raises if the hold was lost."""
    tickets = (_Files if hasattr(spark, "_jsc") else _Jobs)(spark, f"{folder}/_writers")
    process = psutil.Process()
    ours = f"{uuid.uuid4().hex[:8]}-{_machine()}-{process.pid}-{process.create_time():.0f}"
    lease, released, renewing = 60 * settings.lease_minutes, threading.Event(), threading.Lock()

    def rivals() -> list[str]:
        tickets.put(ours)
        times = {name: milliseconds / 1000 for name, milliseconds in sorted(tickets.stamps())}
        now = times.pop(ours)  # by the storage's clock
        for name in [name for name, renewed in times.items() if now - renewed > lease or _has_died(name)]:
            tickets.remove(name)
            del times[name]
        return list(times)

    def check() -> None:
        with renewing:
            if ours not in dict(tickets.stamps()):
                raise BusyError(f"another run took over {folder}, as this one seemed dead; raise tables.lease_minutes")

    def renew() -> None:
        while not released.wait(lease / 5):
            with suppress(Exception):  # it is tried again, and the next commit's own check reports a lost hold
                check()
                with renewing:
                    tickets.put(ours)

    heartbeat = threading.Thread(target=renew, daemon=True)
    heartbeat.start()
    try:
        _wait(rivals, lambda: tickets.remove(ours), folder, settings.wait_minutes)
        yield check
    finally:
        released.set()
        heartbeat.join()
        tickets.remove(ours)


def _wait(rivals: Callable[[], list[str]], step_back: Callable[[], None], folder: str, minutes: float) -> None:
    deadline, told = time.monotonic() + 60 * minutes, False
    while rivals():
        step_back()
        if time.monotonic() >= deadline:
            raise BusyError(f"another run is writing to {folder}; try again later, or raise tables.wait_minutes")
        if not told:
            log.info("Waiting for another run that is writing to %s", folder)
            told = True
        time.sleep(random.SystemRandom().uniform(1, 4))


def _machine() -> str:
    """The same for processes that can see each other. Containers may share a host name and not their processes."""
    processes = Path("/proc/self/ns/pid")
    place = (node(), psutil.boot_time() // 60, processes.exists() and processes.stat().st_ino)
    return sha256(repr(place).encode()).hexdigest()[:12]


def _has_died(ticket: str) -> bool:
    """A killed run on this machine need not be waited for."""
    if ticket.split("-")[1:2] != [_machine()]:
        return False
    pid, started = map(int, ticket.split("-")[2:])
    try:
        process = psutil.Process(pid)
        return process.status() == psutil.STATUS_ZOMBIE or abs(process.create_time() - started) > 60
    except psutil.NoSuchProcess:
        return True
