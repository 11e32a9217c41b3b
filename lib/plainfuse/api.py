"""The public functions. They import their machinery when called, so that `import plainfuse` is quick."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, overload

from plainfuse.checks.finding import Finding
from plainfuse.errors import InputError
from plainfuse.reports.plurals import count_of
from plainfuse.settings import Settings
from plainfuse.spark.jobs.scope import Scope


@overload
def simplify(text: str, rewrites: Sequence[str] = (), *, settings: Settings | None = None) -> str: ...
@overload
def simplify(
    text: list[str], rewrites: Sequence[Sequence[str]] = (), *, settings: Settings | None = None
) -> list[str]: ...
def simplify(
    text: str | list[str], rewrites: Sequence[Any] = (), *, settings: Settings | None = None
) -> str | list[str]:
    """Simplify a text, or a list of texts, without Spark. The answer is the one that `run` would store.

    `rewrites` are those of the text; for a list of texts, one list for each. `settings` has one dial level.
    """
    from plainfuse.pipeline.flow import simplify_texts, with_rewrites
    from plainfuse.pipeline.needs import check_models

    settings = settings or Settings()
    if len(settings.simplicity) > 1:
        raise InputError("simplify() returns one level of simplicity: give one, or use run()")
    if isinstance(text, str):
        return simplify([text], [[rewrites] if isinstance(rewrites, str) else rewrites], settings=settings)[0]
    groups = rewrites if len(rewrites) else [()] * len(text)
    if len(groups) != len(text) or any(isinstance(group, str) for group in groups):
        lists = count_of(len(text), "list")
        raise InputError(f"for {count_of(len(text), 'text')}, give {lists} of rewrites, one for each")
    check_models(settings)
    texts = list(map(with_rewrites, text, groups))
    return [each.results[0].simplification for each in simplify_texts(texts, settings)]


@dataclass(frozen=True)
class Checked:
    """What `check` says of a text. Each finding has a `kind`, a `side`, a `start`, an `end` and a `reason`."""

    risk: float
    passed: bool
    findings: tuple[Finding, ...]


@overload
def check(source: str, text: str, *, settings: Settings | None = None) -> Checked: ...
@overload
def check(source: list[str], text: list[str], *, settings: Settings | None = None) -> list[Checked]: ...
def check(source: str | list[str], text: Any, *, settings: Settings | None = None) -> Checked | list[Checked]:
    """Set a text against its source, or each of a list against its own, without Spark."""
    from plainfuse.pipeline.flow import checked_pairs
    from plainfuse.pipeline.needs import check_models, for_checking

    if isinstance(source, str):
        return check([source], [text], settings=settings)[0]
    if isinstance(text, str) or len(text) != len(source) or not all(isinstance(each, str) for each in (*source, *text)):
        raise InputError(f"for {count_of(len(source), 'source')}, give {count_of(len(source), 'text')}, each a string")
    if not all(map(str.strip, source)):
        raise InputError("a source is empty, so there is nothing to check against")
    settings = for_checking(settings or Settings())
    if not settings.guards.enabled:
        raise InputError("check() needs the guards, which are off; use the profile best or fast")
    check_models(settings)
    results = checked_pairs(list(zip(source, text, strict=True)), settings)
    return [Checked(each.risk or 0.0, each.status == "passed", each.findings) for each in results]


def run(
    spark: Any,
    input: Any,
    output: str | os.PathLike[str],
    *,
    settings: Settings | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    keep: Sequence[str] = (),
    format: str | None = None,
    encoding: str = "utf-8",
    dry_run: bool = False,
    limit: int | None = None,
    max_minutes: float | None = None,
    remove_missing: bool = False,
    force: bool = False,
) -> dict[str, Any]:
    """Run the `simplify` job in the caller's Delta-enabled session, and return its row of the `runs` table.

    `input` is a path, a table's name or a DataFrame. The other arguments are the command's options.
    """
    from plainfuse.files.input_spec import InputSpec
    from plainfuse.spark.jobs.incremental import simplify_job

    mapped = {role: (names,) if isinstance(names, str) else tuple(names) for role, names in (columns or {}).items()}
    spec = InputSpec(input, mapped, (keep,) if isinstance(keep, str) else tuple(keep), format, encoding)
    scope = Scope(dry_run, limit, max_minutes, remove_missing, force)
    return simplify_job(spark, spec, os.fspath(output), settings or Settings(), scope)


def transform(df: Any, column: str, *, settings: Settings | None = None) -> Any:
    """The DataFrame with `simplification`, `risk` and `findings` for this column. It is lazy, and writes nothing."""
    from plainfuse.spark import functions

    return functions.transform(df, column, settings or Settings())


def register(spark: Any, *, settings: Settings | None = None) -> None:
    """Give this session's SQL `simplify(text)`, `simplification_risk(source, text)` and `reading_grade(text)`."""
    from plainfuse.spark import functions

    functions.register(spark, settings or Settings())
