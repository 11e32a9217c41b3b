"""A folder of documents as a DataFrame, with a row for each file."""

import os
import re
from pathlib import Path

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from plainfuse.errors import InputError
from plainfuse.files.folders import OTHER_FORMAT, bytes_of, format_of, listed, opened, printable
from plainfuse.files.input_spec import FORMATS, InputSpec
from plainfuse.files.paths import located
from plainfuse.formats import ENDINGS
from plainfuse.spark.io.locations import files_at, is_delta
from plainfuse.spark.io.mapping import flat_mapped
from plainfuse.spark.io.readers import FILE, LINE, PROBLEM, UNREAD
from plainfuse.spark.nulls import null_of

# What is kept of a file beside its text. In the rows of `read_files`, each name has an underscore before it.
OF_A_FILE = {"file_format": "string", "file_encoding": "string", "file_bytes": "binary"}
REASON = "_reason"  # for a file with a PROBLEM: other_format or unreadable_file
_OF_A_FILE = ", ".join(f"_{name} {kind}" for name, kind in OF_A_FILE.items())
_ROW = f"id string, {FILE} string, text string, {_OF_A_FILE}, {REASON} string, {PROBLEM} string"
_TABLE_ENDINGS = "|".join(ending for name, endings in FORMATS.items() if name != "text" for ending in endings)
_SCHEME_AND_HOST = r"^\w+:(//[^/]*)?"  # HDFS lists the files of hdfs:///in under hdfs://HOST:PORT/in


def read_files(spark: SparkSession, spec: InputSpec) -> DataFrame | None:
    """`id` and `text`, in the form that `read_table` gives. None if the input is a table, or is not there.

    Only a Word file is parsed here, so `formats.read` may yet refuse a text file.
    """
    if not isinstance(spec.path, str | os.PathLike) or spec.format not in (None, "text"):
        return None
    path, encoding, takes_any = located(os.fspath(spec.path)), spec.encoding, spec.format == "text"
    if is_delta(spark, path):
        return None
    local = listed(path) if os.path.isabs(path) else []
    files = _local(spark, local, takes_any) if local else _by_spark(spark, path, takes_any)

    def row(id: str, place: str, file: bytes | None, content: bytes | None) -> list[tuple]:
        if not (takes_any or format_of(id)):
            return [(id, place, None, None, None, None, "other_format", OTHER_FORMAT)]
        try:
            content = bytes_of(Path(os.fsdecode(bytes(file)))) if file else bytes(content or b"")
            return [(id, place, *opened(id, content, encoding), None, None)]
        except InputError as error:
            return [(id, place, None, None, None, None, "unreadable_file", str(error))]

    unknown = {LINE: null_of("long"), UNREAD: null_of("string")}
    return None if files is None else flat_mapped(files, row, _ROW).withColumns(unknown)


def _local(spark: SparkSession, files: list[tuple[str, Path]], takes_any: bool) -> DataFrame | None:
    """Listed by Python, as Hadoop hides a name that opens with an underscore and fails on one with a colon."""
    has_tables = any(re.search(rf"\.({_TABLE_ENDINGS})(\.gz)?$", id.lower()) for id, _ in files)
    if has_tables and not takes_any and not any(format_of(id) for id, _ in files):
        return None
    rows = [(id, printable(str(file)), os.fsencode(file), None) for id, file in files]
    return spark.createDataFrame(rows, "id string, place string, file binary, content binary")


def _by_spark(spark: SparkSession, path: str, takes_any: bool) -> DataFrame | None:
    try:
        files = files_at(spark, path)
        endings = "|".join(map(re.escape, ENDINGS))
        if files.where(F.lit(takes_any) | F.lower("path").rlike(rf"({endings})(\.gz)?$")).select("path").isEmpty():
            return None
    except AnalysisException:
        return None
    return files.select(_path_inside(path).alias("id"), "path", null_of("binary").alias("file"), "content")


def _path_inside(path: str) -> Column:
    """Each file's path below the input folder, or below the last folder before a glob; a lone file's name."""
    root = re.sub(r"/[^/]*[*?\[{].*", "", re.sub(_SCHEME_AND_HOST, "", path))
    file = F.regexp_replace("path", _SCHEME_AND_HOST, "")
    inside = F.substring(file, len(root) + 2, 2**30)
    return F.when(file.startswith(f"{root}/"), inside).otherwise(F.substring_index(file, "/", -1))
