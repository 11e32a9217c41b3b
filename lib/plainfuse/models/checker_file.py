"""The checker's file, and the labelled pairs that it learns from."""

from dataclasses import dataclass

from plainfuse.errors import InputError
from plainfuse.models.arrays import StoredNetwork, load_network
from plainfuse.models.resolver import pretrained_hash
from plainfuse.settings import Models

JOB = "train-checker"
FAULTS = ("false", "lost", "broken")


@dataclass(frozen=True)
class Mark:
    """Where a fault is."""

    fault: str
    side: str
    start: int
    end: int


@dataclass(frozen=True)
class Labelled:
    source: str
    text: str
    fault: str  # "ok", one of FAULTS, or "faulty" where the kind is not known
    marks: tuple[Mark, ...] = ()


def load_checker(name: str) -> StoredNetwork:
    """Its config names the model under the adapter, as `base` and `base_sha256`, and has the weights of `risk`."""
    return load_network(name, JOB)


def checker_base(models: Models) -> str:
    return models.checker_base or load_checker(models.checker).config["base"]


def check_checker_base(models: Models) -> None:
    """Fetch the base model, and refuse it unless the adapter was trained on those very weights."""
    config, base = load_checker(models.checker).config, checker_base(models)
    if config["base_sha256"] != pretrained_hash(base):
        raise InputError(
            f"the checker {models.checker} was trained on {config['base']}, not {base}; unset models.checker_base"
        )
