"""A glossary file: a `term` column, and a `replacement` that is empty for a protected term."""

from pathlib import Path

from plainfuse.errors import InputError
from plainfuse.files.records import Expected, read_records


def read_glossary(path: str, encoding: str) -> tuple[list[str], dict[str, str]]:
    """The terms to protect, and those to replace."""
    try:
        content = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the glossary {path}: {error.strerror}") from None
    format = "xlsx" if path.lower().endswith(".xlsx") else "csv"
    names, records = read_records(path, content, format, encoding, Expected(("term",), ("replacement",)))
    if "term" not in names or (len(names) > 1 and "replacement" not in names):
        raise InputError(f"the glossary {path} needs the columns `term` and `replacement`; it has: {', '.join(names)}")
    terms: dict[str, str] = {}
    for record in records:
        if record.problem:
            raise InputError(f"the glossary {path}, line {record.line}: {record.problem}")
        row = dict(zip(names, map(str.strip, record.cells), strict=True))
        term, replacement = row["term"].lower(), row.get("replacement", "")
        if not term or terms.setdefault(term, replacement) != replacement:
            problem = f"{row['term']!r} has two different replacements" if term else "a replacement has no term"
            raise InputError(f"the glossary {path}, line {record.line}: {problem}")
    return [term for term, new in terms.items() if not new], {term: new for term, new in terms.items() if new}
