"""A glossary file: a `term`, a `replacement` that is empty for a protected term, and a `gloss` that explains it."""

from collections.abc import Iterator
from dataclasses import dataclass

from plainfuse.errors import InputError
from plainfuse.files.records import Expected, read_records
from plainfuse.named_files import named_file
from plainfuse.settings import plain_term

_GLOSS_COLUMNS = ("gloss", "definition", "explanation")  # the first that is filled counts
_COLUMNS = Expected(("term",), ("replacement", *_GLOSS_COLUMNS))


@dataclass(frozen=True)
class _Entry:
    place: str
    term: str  # as the file spells it
    replacement: str
    gloss: str


def read_glossary(path: str, encoding: str) -> tuple[list[str], dict[str, str]]:
    """The terms to protect, and those to replace, in lower case."""
    terms: dict[str, str] = {}
    for entry in _entries(path, encoding):
        if terms.setdefault(plain_term(entry.term), entry.replacement) != entry.replacement:
            raise InputError(f"{entry.place}: {entry.term!r} has two different replacements")
    return [term for term, new in terms.items() if not new], {term: new for term, new in terms.items() if new}


def read_glosses(path: str, encoding: str) -> dict[str, str]:
    """The short explanation of each term that has one, by the term in lower case."""
    glosses: dict[str, str] = {}
    for entry in _entries(path, encoding):
        if entry.gloss and glosses.setdefault(plain_term(entry.term), entry.gloss) != entry.gloss:
            raise InputError(f"{entry.place}: {entry.term!r} has two different glosses")
    return glosses


def _entries(path: str, encoding: str) -> Iterator[_Entry]:
    try:
        content = named_file(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the glossary {path}: {error.strerror}") from None
    format = "xlsx" if path.lower().endswith(".xlsx") else "csv"
    names, records = read_records(path, content, format, encoding, _COLUMNS)
    # An unknown column may be the replacements under another name, and their terms would then be protected.
    unknown = [name for name in names if name not in ("term", *_GLOSS_COLUMNS)]
    if "term" not in names or (unknown and "replacement" not in names):
        raise InputError(
            f"the glossary {path} needs the column `term`, with `replacement`, `gloss` or both; "
            f"it has: {', '.join(names) or 'none'}"
        )
    for record in records:
        place = f"the glossary {path}, line {record.line}"
        if record.problem:
            raise InputError(f"{place}: {record.problem}")
        row = dict(zip(names, map(str.strip, record.cells), strict=True))
        if not row["term"]:
            raise InputError(f"{place}: the row has no term")
        gloss = next((row[name] for name in _GLOSS_COLUMNS if row.get(name)), "")
        yield _Entry(place, row["term"], row.get("replacement", ""), " ".join(gloss.split()))
