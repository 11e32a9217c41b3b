"""A count with its noun."""


def count_of(count: float, one: str, many: str | None = None) -> str:
    """As in "1 row" and "1,200 rows". Give `many` where adding an s will not do, as for "row is"."""
    return f"{count:,.0f} {one if count == 1 else many or one + 's'}"
