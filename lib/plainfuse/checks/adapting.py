"""Trains the checker further on a user's labels, and fits `risk` to those that it was not trained on."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from plainfuse.backends.keras.checker import checker
from plainfuse.backends.keras.checker_training import train_checker
from plainfuse.backends.keras.training import resumable
from plainfuse.checks.protocol import verdicts
from plainfuse.checks.risk import fitted, log_odds
from plainfuse.errors import InputError
from plainfuse.models.checker_file import Labelled, check_checker_base, checker_base, load_checker
from plainfuse.settings import Settings, with_changes

_ENOUGH = 100  # pairs, from which a fifth of the sources are held out


def adapt(labelled: Sequence[Labelled], output: Path, epochs: int, settings: Settings) -> Iterator[str]:
    """Writes the model, and tells what it is doing."""
    if len({each.fault == "ok" for each in labelled}) < 2:
        raise InputError("the checker needs both sound and faulty pairs, and the input does not have both")
    check_checker_base(settings.models)
    held = [each for each in labelled if len(labelled) >= _ENOUGH and is_held_out(each.source)]
    taught = [each for each in labelled if not (held and is_held_out(each.source))]
    yield f"Training on {len(taught):,} pairs, with {len(held):,} more held out."
    start, settings = load_checker(settings.models.checker), with_changes(settings, {"profile": "best"})
    before = _evidence(held, settings)
    checker.cache_clear()  # its memory is needed
    with resumable(output, taught, epochs, settings.models.checker) as progress:
        weights = train_checker(taught, checker_base(settings.models), epochs, start.weights, progress)
        trained = replace(start, weights=weights)
        output.write_bytes(trained.to_bytes())
    faulty = [each.fault != "ok" for each in held]
    if len(set(faulty)) < 2:
        yield "Too few are held out to test it or to calibrate `risk` anew."
        return
    from sklearn.metrics import roc_auc_score

    after = _evidence(held, with_changes(settings, {"models.checker": str(output)}))
    risk = start.config["risk"]
    old, new = (roc_auc_score(faulty, [log_odds(each, risk) for each in found]) for found in (before, after))
    yield f"AUC on the held-out pairs: {old:.3f} before, {new:.3f} after."
    calibrated = replace(trained, config=start.config | {"risk": fitted(after, faulty, risk)})
    output.write_bytes(calibrated.to_bytes())


def is_held_out(source: str) -> bool:
    return hashlib.sha256(source.encode(errors="replace")).digest()[0] % 5 == 0


def _evidence(labelled: Sequence[Labelled], settings: Settings) -> list[dict[str, float]]:
    return [each.evidence for each in verdicts([(each.source, each.text) for each in labelled], settings)]
