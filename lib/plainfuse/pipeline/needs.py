"""The models that a run needs, and the signature of what it computes."""

import hashlib
import json
from functools import cache
from importlib.resources import files
from pathlib import Path

from plainfuse.errors import InputError
from plainfuse.models.adapter import adapter_and_base, check_base
from plainfuse.models.checker_file import check_checker_base, checker_base
from plainfuse.models.resolver import model_hash, nltk_folder, parser_folder
from plainfuse.pipeline.documents.salience import load_salience
from plainfuse.pipeline.rankers import cheap_ranker, cheap_ranker_name, final_ranker, final_ranker_name
from plainfuse.proposers.fusion.aligner import load_aligner
from plainfuse.proposers.grammar.rules import load_grammar
from plainfuse.ranking.features.describe import PROFILE_FEATURES, RANKING_FEATURES, models_behind
from plainfuse.ranking.features.neural import PRETRAINED, roles_behind
from plainfuse.settings import Settings

# Raise this when the same row, settings and models give another result: stored rows then count as stale.
RESULTS_VERSION = 7
# The packages whose data/, of word lists and prompts, bears on results.
_WITH_WORD_LISTS = ("text", "formats", "checks", "checks.rules", "proposers.served")


def _features(settings: Settings) -> list[str]:
    filters = [settings.fusion.similarity_filter, *(["entailment"] if settings.checks_entailment else [])]
    return [*final_ranker(settings).weights, *(name for name in filters if name != "off")]


def for_checking(settings: Settings) -> Settings:
    """Without the proposers, whose models a check neither fetches nor depends on."""
    return settings.model_copy(update={"candidates": ("rewrites",), "simplicity": Settings().simplicity})


def for_rows(settings: Settings) -> Settings:
    """Without the targets for documents, which a shared configuration may hold."""
    return settings.model_copy(update={"documents": Settings().documents})


def pretrained_models(settings: Settings) -> list[str]:
    roles = [role for role in roles_behind(_features(settings)) if role in PRETRAINED]
    names = [getattr(settings.models, role) for role in roles]
    names += [adapter_and_base(settings.models)[1]] if settings.uses_built_in_writer else []
    return [*names, *([checker_base(settings.models)] if settings.uses_checker else [])]


def language_data(settings: Settings) -> list[Path]:
    """The folders of the parser and of NLTK's data, as far as they are needed."""
    uses_nltk = settings.models.parser == "nltk" or "character_lm_loss" in _features(settings)
    return [*([parser_folder()] if settings.models.parser == "spacy" else []), *([nltk_folder()] if uses_nltk else [])]


def check_models(settings: Settings) -> dict[str, str]:
    """Fetch what a run needs, check that it fits together, and return each model's hash. Loads no network."""
    check_settings(settings)
    behind = models_behind(_features(settings), settings.models)
    _check_rankers(settings, behind)
    small = {
        "thesaurus": "thesaurus",
        "vouchers": "vouchers",
        "ranker": final_ranker_name(settings),
        "shortlist_ranker": cheap_ranker_name(settings),
    }
    if "grammar" in settings.candidates:
        load_grammar(settings.models.grammar)
        small["grammar"] = settings.models.grammar
    if settings.fusion.merge == "alignment":
        load_aligner(settings.models.aligner)
        small["aligner"] = settings.models.aligner
    if settings.uses_built_in_writer:
        small["rewriter"], base = adapter_and_base(settings.models)
        check_base(small["rewriter"], base)
    if settings.uses_checker:
        check_checker_base(settings.models)
        small["checker"] = settings.models.checker
    return {
        "parser": " ".join(folder.name for folder in language_data(settings)),
        **{role: model_hash(name) for role, name in small.items()},
        **{role: model["sha256"] for role, model in behind.items()},
    }


def check_settings(settings: Settings) -> None:
    if settings.llm.is_on != bool(settings.llm.model):
        raise InputError("a served model needs llm.model, and either llm.url or llm.batch")
    has_a_writer = settings.profile == "best" or settings.llm.is_on
    if "model" in settings.candidates and not has_a_writer and settings.candidates != Settings().candidates:
        raise InputError("--candidates model needs the neural rewriter; use --profile best")
    if settings.profile == "fast" and roles_behind(_features(settings)):
        raise InputError("this ranker, or fusion.similarity_filter, needs neural models; use --profile best")
    if not settings.guards.enabled and (settings.glossary.protect or settings.glossary.replace):
        raise InputError("a glossary needs the guards, which are off; use --profile best or fast")
    proposes = {"grammar", "model"}.intersection(settings.candidates)
    if settings.models.parser == "nltk" and (settings.guards.enabled or settings.fusion.merge == "syntax" or proposes):
        raise InputError("guards, grammar, model and fusion.merge=syntax need a parser; add --set models.parser=spacy")


def _check_rankers(settings: Settings, behind: dict[str, dict[str, str]]) -> None:
    ranker, name = final_ranker(settings), final_ranker_name(settings)
    if unknown := sorted(ranker.weights.keys() - RANKING_FEATURES):
        raise InputError(f"the ranker {name} uses features that this version lacks: {', '.join(unknown)}")
    if settings.shortlist.enabled and cheap_ranker(settings).weights.keys() - PROFILE_FEATURES["fast"]:
        raise InputError("models.shortlist_ranker must be a ranker trained with --profile fast")
    for role in roles_behind(ranker.weights):
        if role in ranker.models and ranker.models[role]["sha256"] != behind[role]["sha256"]:
            raise InputError(
                f"the ranker {name} was trained with {ranker.models[role]['name']}, not {behind[role]['name']}; "
                f"change models.{role}, or run `train-ranker` with it and give --ranker"
            )


@cache
def word_lists_hash() -> str:
    digest = hashlib.sha256()
    for package in _WITH_WORD_LISTS:
        for file in sorted((files(f"plainfuse.{package}") / "data").iterdir(), key=lambda file: file.name):
            digest.update(file.name.encode() + file.read_bytes())
    return digest.hexdigest()


def signature(settings: Settings, documents: bool = False) -> str:
    """A hash of all that a result depends on but its row and its dial level. Models and word lists count by content."""
    chosen = settings.model_dump(mode="json", exclude={"simplicity", "models", "tables", "documents", "audit", "llm"})
    if settings.llm.is_on:  # how the answers are fetched changes none of them
        asked = {"model", "rewrites", "verify", "verifier", "temperature", "spare_tokens", "options"}
        chosen["llm"] = settings.llm.model_dump(mode="json", include=asked) | {"style": settings.llm.guide}
    if documents:
        load_salience(settings.models.salience)
        chosen |= {"documents": settings.documents.model_dump(), "salience": model_hash(settings.models.salience)}
    content = json.dumps([RESULTS_VERSION, chosen, word_lists_hash(), check_models(settings)], sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:16]
