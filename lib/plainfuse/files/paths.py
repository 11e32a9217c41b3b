"""Whether a path is this machine's, or a URI for Spark."""

import os
import re


def is_uri(path: str) -> bool:
    """As in s3a://bucket/out, and in dbfs:/out, which names no host. One letter before the colon is a drive."""
    return bool(re.match(r"[A-Za-z][\w+.-]+:/", path))


def located(path: str) -> str:
    """A URI as it is; any other path made absolute."""
    return path.rstrip("/") if is_uri(path) else os.path.abspath(os.path.expanduser(path))
