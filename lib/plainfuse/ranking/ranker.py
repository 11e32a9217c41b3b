"""A trained ranker: a linear score for each setting of the dial, stored as JSON."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from plainfuse.errors import InputError
from plainfuse.models.resolver import model_bytes

DIALS = (0.0, 0.25, 0.5, 0.75, 1.0)
Weights = dict[str, tuple[float, ...]]  # for each feature, in its own units, one weight for each dial
Voters = Literal["rewrites", "model", "grammar"]


class Ranker(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True)

    format: Literal[1] = 1
    dials: tuple[float, ...] = DIALS
    weights: Weights
    # The weights for sentences with rewrites, the model's, or only the grammar's, where they differ from the above.
    by_voters: dict[Voters, Weights] = Field(default={}, alias="by_crowd")
    models: dict[str, dict[str, str]] = {}  # for each setting under `models` that it relies on: name and sha256
    training: dict[str, Any] = {}

    @model_validator(mode="after")
    def _a_weight_for_each_dial(self) -> "Ranker":
        for table in (self.weights, *self.by_voters.values()):
            if table.keys() != self.weights.keys() or any(len(row) != len(self.dials) for row in table.values()):
                raise ValueError("each feature needs one weight for each dial")
        return self

    def at(self, dial: float, voters: Voters | None = None) -> dict[str, float]:
        """The weights at any setting: between two trained ones they are blended."""
        shares = _shares(dial, self.dials)
        table = self.by_voters.get(voters, self.weights) if voters else self.weights
        return {
            name: sum(share * weight for share, weight in zip(shares, weights, strict=True))
            for name, weights in table.items()
        }


@cache
def _shares(dial: float, dials: tuple[float, ...]) -> list[float]:
    return [float(np.interp(dial, dials, row)) for row in np.eye(len(dials))]


def contributions(
    weights: Mapping[str, float], features: Mapping[str, float], source: Mapping[str, float]
) -> dict[str, float]:
    """What each feature adds to a candidate's lead over the source."""
    return {name: weight * (features[name] - source[name]) for name, weight in weights.items()}


def score(weights: Mapping[str, float], features: Mapping[str, float], source: Mapping[str, float]) -> float:
    """A candidate's lead over the source, which therefore scores 0."""
    return round(sum(contributions(weights, features, source).values()), 6)


@cache
def _parsed(stored: bytes) -> Ranker:
    return Ranker.model_validate_json(stored)


def load_ranker(name: str) -> Ranker:
    try:
        return _parsed(model_bytes(name))
    except ValidationError as error:
        raise InputError(f"{name} is not a ranker from `train-ranker`: {error.errors()[0]['msg']}") from None
