"""The settings that a page may open with, which are no prose."""

import re

_FRONT_MATTER = re.compile(
    # A rule may open a page too, so YAML must begin with a key, after any comments.
    r"---[ \t]*\r?\n(?=(?:[ \t]*(?:#[^\r\n]*)?\r?\n)*[\w\"'$][\w\"'. -]*:(?:\s|$)|---)"
    r"(?:[^\n]*\n)*?(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)"
    r"|\+\+\+[ \t]*\r?\n(?:[^\n]*\n)*?\+\+\+[ \t]*(?:\r?\n|\Z)"
)


def body_start(source: str) -> int:
    """The offset after any byte-order mark and any YAML or TOML front matter."""
    start = int(source.startswith("\ufeff"))
    front_matter = _FRONT_MATTER.match(source, start)
    return front_matter.end() if front_matter else start
