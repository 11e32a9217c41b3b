"""`risk`: the chance that a careful reader would call a text faulty, by logistic regression on the checks' evidence."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from plainfuse.checks.finding import CERTAIN, UNCERTAIN, Finding, Verdict
from plainfuse.checks.vouching import load_vouchers
from plainfuse.models.checker_file import load_checker
from plainfuse.settings import Settings

VERIFIER, UNPROVEN = "verifier", "unproven_writer"  # these two are in log odds already
DOUBT = "doubt"  # the grammar's own estimate, in log odds, from readings of the rules that it used
SURPRISE = "surprise"  # the built-in writer's, at its own words
_EITHER_WAY = ("always", "has_doubt", "has_surprise")  # all other evidence can only raise a risk
# The rules raise most false alarms on bold rewrites. On mild ones they are worth more, so each keeps this much weight.
FLOORS = dict.fromkeys(UNCERTAIN, 0.3)
_SUREST = 0.999  # only a certain finding gives 1


def certain(verdict: Verdict, settings: Settings) -> Finding | None:
    kinds = CERTAIN | {"dropped_fact"} if settings.guards.keep_all_facts else CERTAIN
    return next((each for each in verdict.findings if each.kind in kinds), None)


def risk(verdict: Verdict, settings: Settings) -> float:
    if certain(verdict, settings):
        return 1.0
    evidence = verdict.evidence
    if "checker" in evidence:
        odds = log_odds(evidence, load_checker(settings.models.checker).config["risk"])
    else:
        odds = evidence[DOUBT] if DOUBT in evidence else log_odds(evidence, load_vouchers().weights)
    odds += evidence.get(VERIFIER, 0) + evidence.get(UNPROVEN, 0)
    return min(_SUREST, round(1 / (1 + math.exp(-odds)), 4))


def passes(risk: float, settings: Settings) -> bool:
    return risk <= min(_SUREST, settings.max_risk)


def log_odds(evidence: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return weights["always"] + sum(weights.get(name, 0.0) * value for name, value in evidence.items())


def doubt_of(features: Mapping[str, float]) -> dict[str, float]:
    """A proposer's `doubt`, as evidence."""
    chance = min(_SUREST, max(1 - _SUREST, features.get(DOUBT, 0.5)))
    return {DOUBT: round(math.log(chance / (1 - chance)), 3), "has_doubt": 1.0} if DOUBT in features else {}


def fitted(
    evidence: Sequence[Mapping[str, float]],
    faulty: Sequence[bool],
    prior: Mapping[str, float],
    counts: Sequence[float] | None = None,
    floors: Mapping[str, float] = FLOORS,
) -> dict[str, float]:
    """The weights that `prior` names. They stay near it where the labels say little."""
    from scipy.optimize import minimize
    from scipy.special import expit

    matrix = np.array([[(dict(each) | {"always": 1.0}).get(name, 0.0) for name in prior] for each in evidence])
    start, wanted = np.array(list(prior.values())), np.array(faulty, dtype=float)
    weight = np.ones(len(wanted)) if counts is None else np.array(counts)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, away = matrix @ weights, weights - start
        total = weight @ (np.logaddexp(0, odds) - wanted * odds) + away @ away
        return total, (weight * (expit(odds) - wanted)) @ matrix + 2 * away

    bounds = [(floors.get(name, None if name in _EITHER_WAY else 0), None) for name in prior]
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return {name: round(float(value), 4) for name, value in zip(prior, found, strict=True)}
