"""The failures that a user is told of in one line."""


class InputError(ValueError):
    """Bad usage, settings or input. The message names the cause and the fix; the command exits 2."""


class ModelError(RuntimeError):
    """A model or a jar cannot be had. The command exits 1."""


class BusyError(RuntimeError):
    """Another run is writing to the output. The command exits 1."""


class CheckError(RuntimeError):
    """More was found than --fail-over allows. The command exits 1."""
