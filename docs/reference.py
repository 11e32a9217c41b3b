"""Writes the two pages that are made from the code: python docs/reference.py"""

from pathlib import Path

from plainfuse.settings import declared
from plainfuse.spark.tables.schemas import FORMAT_VERSION, TABLES

SETTINGS = """# Settings

You can give settings in three ways:

- Put them in a TOML file, as in `conf/settings.example.toml`, and name it with `--config FILE`.
- Give one at a time with `--set KEY=VALUE`.
- In Python, pass `plainfuse.Settings(fusion={"paths": 100})`.

Some settings have a flag of their own, such as `--profile`. That flag wins over `--set`, which wins over the file.

A change that can alter results makes the stored ones stale, so the next run computes them again. A change to
`simplicity` or `tables.*` never does. A model counts by its content, and not by its name.

The table uses the manual's [terms](terms.md). An empty default means that the setting is unset. The profile
[`thesis`](thesis.md) has other defaults.

| key | default | meaning |
| --- | --- | --- |
"""

TABLE_RULES = f"""# Tables

A job stores each table as a Delta table, in a folder of that name inside `--output`. The tables are at Delta's reader
version 1, so pandas reads them without Spark, through the package `deltalake`. Their property `plainfuse.formatVersion`
is {FORMAT_VERSION}. The [analyst's guide](how-to/analyst.md) has queries, and this page
uses the manual's [terms](terms.md).

- **A run does only new work.** Its *signature* is a hash of the settings that affect results, the models and a version
  number. The column `result_key` is a hash of that signature and a row's content. A row is current if the table has its
  key at every dial level of the run, with the same `--keep` values. A run leaves other levels as they are, with their
  candidates, scores and ranks.
- **Each row that a run reads is current, processed or rejected.** A text that a run rejects loses its old result,
  unless the cause is an error while simplifying it.
- **A result counts once it is in the result table.** A run stores its work in chunks. Each chunk goes to `_staging`,
  then into `candidates` and `rejects`, and into the result table last. The next run publishes what a killed one left in
  `_staging`.

[Scheduled runs](scheduling.md) covers failures, overlapping runs and upkeep.
"""


def pages() -> dict[str, str]:
    settings = SETTINGS
    for key, field in declared():
        default = ",".join(map(str, field.default)) if isinstance(field.default, tuple) else field.default
        shown = (
            "" if default in (None, "", {}) else f"`{str(default).lower() if isinstance(default, bool) else default}`"
        )
        settings += f"| `{key}` | {shown} | {field.description} |\n"
    tables = TABLE_RULES
    for table in TABLES:
        tables += f"\n## `{table.name}`\n\n{table.comment}. Key: {', '.join(f'`{name}`' for name in table.key)}.\n\n"
        tables += "| column | type | meaning |\n| --- | --- | --- |\n"
        tables += "".join(f"| `{name}` | `{kind}` | {says} |\n" for name, (kind, says) in table.columns.items())
    return {"settings.md": settings, "tables.md": tables}


if __name__ == "__main__":
    for name, page in pages().items():
        Path(__file__).with_name(name).write_text(page, encoding="utf-8")
