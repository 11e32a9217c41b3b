"""Simplify English text at corpus scale. What this module exports is the whole public Python surface."""

from plainfuse.api import check, register, run, simplify, transform
from plainfuse.errors import BusyError, InputError, ModelError
from plainfuse.settings import Settings

__all__ = ["BusyError", "InputError", "ModelError", "Settings", "check", "register", "run", "simplify", "transform"]
