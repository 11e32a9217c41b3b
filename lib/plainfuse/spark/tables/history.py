"""A Delta table's commits, its earlier versions, and its change feed."""

from dataclasses import dataclass
from typing import NamedTuple

from pyspark.sql import DataFrame, SparkSession

from plainfuse.spark.quoting import quoted

_LATER = 100  # commits that others may add while the history is read


class Commit(NamedTuple):
    version: int
    time: float  # tells it from the same version of a table that was made anew
    operation: str


@dataclass(frozen=True)
class History:
    spark: SparkSession
    place: str
    is_path: bool = True  # or else a name in the catalog

    def has_feed(self) -> bool:
        properties = self.spark.sql(f"SHOW TBLPROPERTIES {self._name}").collect()
        return ("delta.enablechangedatafeed", "true") in {(key.lower(), value.lower()) for key, value in properties}

    def latest(self) -> Commit:
        return self._newest(1)[0]

    def between(self, first: int, last: int) -> list[Commit]:
        """In order, with both ends. Empty if the log lacks any of them."""
        found = self._newest(max(0, last - first) + _LATER)
        found = sorted(each for each in found if first <= each.version <= last)
        return found if len(found) == last - first + 1 else []

    def rows_at(self, version: int) -> DataFrame:
        return self._read(versionAsOf=version)

    def changes(self, first: int, last: int) -> DataFrame:
        """Each changed row as it was and as it is, with `_change_type`."""
        feed = self._read(readChangeFeed=True, startingVersion=first, endingVersion=last)
        return feed.select(*map(quoted, self.rows_at(last).columns), "_change_type")

    @property
    def _name(self) -> str:
        return f"delta.{quoted(self.place)}" if self.is_path else ".".join(map(quoted, self.place.split(".")))

    def _newest(self, most: int) -> list[Commit]:
        rows = self.spark.sql(f"DESCRIBE HISTORY {self._name} LIMIT {most}").collect()
        return [Commit(row["version"], row["timestamp"].timestamp(), row["operation"]) for row in rows]

    def _read(self, **options: int) -> DataFrame:
        reader = self.spark.read.format("delta").options(**options)
        return reader.load(self.place) if self.is_path else reader.table(self._name)
