"""Simplify English text at corpus scale. What this module exports is the whole public Python surface."""

from plainfuse.api import check, run, simplify
from plainfuse.errors import BusyError, InputError, ModelError
from plainfuse.settings import Settings

__all__ = ["BusyError", "InputError", "ModelError", "Settings", "check", "run", "simplify"]
