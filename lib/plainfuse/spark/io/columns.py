"""The input's columns as ours."""

import re
from collections.abc import Collection

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, AtomicType, NullType

from plainfuse.errors import InputError
from plainfuse.files.input_spec import InputSpec, plain_name
from plainfuse.files.records import Expected
from plainfuse.spark.io.readers import FILE, LINE
from plainfuse.spark.nulls import null_if, null_of


def expecting(spec: InputSpec, required: Collection[str], optional: Collection[str]) -> Expected:
    """The header that a job needs: its own required columns, and each one that the user named."""
    for role, names in spec.columns.items():
        if role not in (*required, *optional):
            raise InputError(f"--column cannot map {role!r}; it maps {', '.join((*required, *optional))}")
        if len(names) > 1 and role not in ("id", "rewrite", "reference"):
            raise InputError(f"--column {role} takes one column, not {len(names)}")
    named = [name for role in (*required, *spec.columns) for name in spec.names(role)]
    return Expected(tuple(dict.fromkeys([*named, *map(plain_name, spec.keep)])), tuple(optional))


def trimmed(text: Column) -> Column:
    """Without white space at its ends, or null if nothing else is left."""
    return null_if(F.regexp_replace(text, r"(?U)^\s+|(?<!\s)\s+$", ""), "")


def as_text(rows: DataFrame, name: str) -> Column:
    if not isinstance(rows.schema[name].dataType, AtomicType | NullType):
        raise InputError(f"column {name!r} holds {rows.schema[name].dataType.simpleString()}; it must hold text")
    return F.col(name).cast("string")


def optional(rows: DataFrame, spec: InputSpec, role: str) -> Column:
    """Its text, or null where the input has no such column."""
    name = spec.names(role)[0]
    return trimmed(as_text(rows, name)) if name in rows.columns else null_of("string")


def source_of(rows: DataFrame, spec: InputSpec, role: str = "source") -> Column:
    """As it was given, or null if it is blank."""
    source = as_text(rows, spec.names(role)[0])
    return F.when(trimmed(source).isNotNull(), source)


def derived_id(source: Column) -> Column:
    """The id of a text that was given none."""
    return F.sha2(source, 256)


def identifier(rows: DataFrame, spec: InputSpec, source: Column) -> Column:
    """The row's id: its id columns joined by `|`, or else the hash of its source."""
    parts = [trimmed(as_text(rows, name)) for name in spec.names("id") if name in rows.columns]
    derived = derived_id(source)
    if not parts:
        return derived
    given = F.concat_ws("|", *(F.coalesce(part, F.lit("")) for part in parts))
    return F.when(F.coalesce(*parts).isNotNull(), given).otherwise(derived)


def gathered(rows: DataFrame, spec: InputSpec, *roles: str) -> Column:
    """Texts given as a list (`rewrites`), one a row (`rewrite`) or one a column (`rewrite_1`), as one array."""
    return attributed(rows, spec, *roles)["text"]


def attributed(rows: DataFrame, spec: InputSpec, *roles: str) -> Column:
    """The same, each with its `author`: the row's, or else the name of its column."""
    nothing = F.array().cast("array<struct<text: string, author: string>>")
    lists = [nothing]
    authors = (field.dataType for field in rows.schema if field.name in spec.names("author"))
    names_authors = any(isinstance(kind, AtomicType) for kind in authors)  # a list or a struct is the user's own
    for role in roles:
        mapped = [name for key in (role, f"{role}s") if key in spec.columns for name in spec.names(key)]
        names = mapped or [name for name in rows.columns if re.fullmatch(rf"{role}(s|_?\d+)?", name)]
        for name in names:
            own = optional(rows, spec, "author") if names_authors and len(names) == 1 else F.lit(None)
            author = F.coalesce(own, F.lit(name))
            lists.append(F.coalesce(_by(author, _listed(rows, spec, role, name)), nothing))
    return F.filter(F.concat(*lists), lambda each: each["text"].isNotNull())


def _by(author: Column, texts: Column) -> Column:
    return F.transform(texts, lambda text: F.struct(trimmed(text).alias("text"), author.alias("author")))


def _listed(rows: DataFrame, spec: InputSpec, role: str, name: str) -> Column:
    kind = rows.schema[name].dataType
    if isinstance(kind, ArrayType) and isinstance(kind.elementType, AtomicType | NullType):
        return F.col(name).cast("array<string>")
    alone = F.array(as_text(rows, name))
    if name in spec.names(f"{role}s"):  # a cell under a plural heading may hold a list in JSON
        return F.coalesce(F.from_json(as_text(rows, name), "array<string>"), alone)
    return alone


def as_number(text: Column) -> Column:
    """Null unless it is written as one. Spark 3.5 has no `Column.try_cast`."""
    return F.when(text.rlike(r"^[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?\z"), text.cast("double"))


def number(rows: DataFrame, spec: InputSpec, role: str, low: float, high: float) -> Column:
    """A rating, or null where there is none. One that is off its scale is refused."""
    typed = optional(rows, spec, role)
    value = as_number(F.translate(typed, ",−", ".-"))
    wrong = typed.isNotNull() & ~F.coalesce(value.between(low, high), F.lit(False))
    if bad := rows.where(wrong).select(F.concat_ws(":", FILE, LINE), typed).first():
        raise InputError(f"{bad[0]}: {role} is {bad[1]!r}; it must be a number from {low} to {high}")
    return value
