"""Tests that are too slow for every change: tests/run.sh benchmarks/trials"""

from tests.conftest import *  # noqa: F403
