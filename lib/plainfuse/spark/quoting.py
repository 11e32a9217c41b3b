"""Names and text as they must be written in Spark's SQL."""


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def literal(text: str) -> str:
    """Any text in SQL. Delta's MERGE takes no parameters, and Spark expands ${...} even between quotes."""
    return f"CAST(X'{text.encode().hex()}' AS STRING)"


def quoted_text(text: str) -> str:
    """Text for the places that take no expression, and so no `literal`."""
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("$", "\\u0024") + "'"
