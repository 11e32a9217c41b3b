"""The three steps in order, and the signature of what they compute."""

import hashlib
import json
from collections.abc import Sequence

from plainfuse.documents.salience import load_salience
from plainfuse.errors import InputError
from plainfuse.features.describe import PROFILE_FEATURES, models_behind
from plainfuse.features.neural import roles_behind
from plainfuse.grammar.rules import load_grammar
from plainfuse.models.resolver import PARSER, model_hash, parser_folder
from plainfuse.pipeline.judge import judge
from plainfuse.pipeline.limits import past_limits
from plainfuse.pipeline.propose import propose
from plainfuse.pipeline.rankers import cheap_ranker, cheap_ranker_name, final_ranker, final_ranker_name
from plainfuse.pipeline.records import Work
from plainfuse.pipeline.shortlist import shortlist
from plainfuse.rewriting.adapter import check_base
from plainfuse.settings import Settings

STEPS = (propose, shortlist, judge)

# Raise this when the same row, settings and models give another result: stored rows then count as stale.
RESULTS_VERSION = 1


def simplify_text(source: str, rewrites: Sequence[str], settings: Settings) -> Work:
    if reason := past_limits(source, any(rewrites), settings.limits):
        raise InputError(f"{reason.code}: {reason.detail}")
    return through_the_steps(Work(source, tuple(rewrites)), settings)


def through_the_steps(work: Work, settings: Settings) -> Work:
    for step in STEPS:
        work = step(work, settings)
    return work


def _features(settings: Settings) -> list[str]:
    checks = {"similarity": settings.fusion.similarity_filter, "entailment": settings.checks_entailment}
    return [*final_ranker(settings).weights, *(name for name, is_on in checks.items() if is_on)]


def pretrained_models(settings: Settings) -> list[str]:
    roles = [*roles_behind(_features(settings)), *(["rewriter_base"] if settings.uses_rewriter else [])]
    return [getattr(settings.models, role) for role in roles]


def check_models(settings: Settings) -> dict[str, str]:
    """Fetch what a run needs, check that the ranker matches it, and return each model's hash. Loads no network."""
    ranker, name = final_ranker(settings), final_ranker_name(settings)
    if unknown := sorted(ranker.weights.keys() - PROFILE_FEATURES["best"]):
        raise InputError(f"the ranker {name} uses features that this version lacks: {', '.join(unknown)}")
    features = _features(settings)
    if settings.profile == "fast" and roles_behind(features):
        raise InputError("this ranker, or fusion.similarity_filter, needs neural models; use --profile best")
    if cheap_ranker(settings).weights.keys() - PROFILE_FEATURES["fast"]:
        raise InputError("models.shortlist_ranker must be a ranker trained with --profile fast")
    behind = models_behind(features, settings.models)
    for role in roles_behind(ranker.weights):
        if role in ranker.models and ranker.models[role]["sha256"] != behind[role]["sha256"]:
            raise InputError(
                f"the ranker {name} was trained with {ranker.models[role]['name']}, not {behind[role]['name']}; "
                f"change models.{role}, or run `train-ranker` with it and set models.ranker"
            )
    parser_folder()
    if "grammar" in settings.candidates:
        load_grammar(settings.models.grammar)
        behind["grammar"] = {"sha256": model_hash(settings.models.grammar)}
    if settings.uses_rewriter:
        check_base(settings.models.rewriter, settings.models.rewriter_base)
        behind["rewriter"] = {"sha256": model_hash(settings.models.rewriter)}
    elif "model" in settings.candidates and settings.candidates != Settings().candidates:
        raise InputError("--candidates model needs the neural rewriter; use --profile best")
    return {
        "parser": PARSER,
        "thesaurus": model_hash("thesaurus"),
        "ranker": model_hash(name),
        "shortlist_ranker": model_hash(cheap_ranker_name(settings)),
        **{role: model["sha256"] for role, model in behind.items()},
    }


def signature(settings: Settings, documents: bool = False) -> str:
    """A hash of all that a result depends on besides its row and its dial level. Models count by their content.

    Settings at their defaults are left out, so that a new setting does not make every stored row stale.
    """
    chosen = settings.model_dump(
        mode="json", exclude={"simplicity", "models", "tables", "documents"}, exclude_defaults=True
    )
    if documents:
        load_salience(settings.models.salience)
        chosen |= {"documents": settings.documents.model_dump(), "salience": model_hash(settings.models.salience)}
    content = json.dumps([RESULTS_VERSION, chosen, check_models(settings)], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:16]
