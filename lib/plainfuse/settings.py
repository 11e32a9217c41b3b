"""Every setting, declared once with its default and meaning. docs/settings.md is made from this file."""

import difflib
import json
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from pydantic.fields import FieldInfo

from plainfuse.errors import InputError
from plainfuse.named_files import named_file

Level = Annotated[Decimal, Field(ge=0, le=1, decimal_places=2)]
AuditKind = Literal[
    "long_sentence", "hard_sentence", "passive", "hidden_verb", "jargon", "rare_word", "abbreviation", "house_style"
]
Proposer = Literal["rewrites", "grammar", "model", "fusion"]
_LONGEST_GUIDE = 20_000  # characters; it goes with every request
# The defaults that differ in `thesis`.
THESIS = {
    "candidates": ("fusion", "rewrites"),
    "fusion.merge": "paper",
    "fusion.similarity_filter": "siamese",
    "shortlist.enabled": False,
    "guards.enabled": False,
    "models.parser": "nltk",
}


def plain_term(term: str) -> str:
    """A glossary's term without the differences that do not matter: case, spacing, and a word processor's marks."""
    return " ".join(re.sub("[\u2010\u2011]", "-", term.lower().replace("’", "'")).split())


def _listed(value: Any) -> Any:
    """A list, from one value or from text with commas."""
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return [value] if isinstance(value, int | float | Decimal) else value


class _Group(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Limits(_Group):
    sentence_characters: int = Field(default=2_000, gt=0, description="A text with a longer sentence is rejected.")
    text_characters: int = Field(default=1_000_000, gt=0, description="A longer text is rejected.")
    document_characters: int = Field(default=10_000_000, gt=0, description="`simplify-documents` rejects a longer one.")
    fused_characters: int = Field(
        default=5_000,
        gt=0,
        description="A text with rewrites is fused whole: a longer one is rejected, and a longer rewrite is stopped.",
    )
    rewrites: int = Field(default=20, gt=0, description="Of more distinct rewrites than this, a fixed sample is used.")
    solver_nodes: int = Field(default=10_000, ge=0, description="Nodes that HiGHS may search before it gives up.")


class Fusion(_Group):
    merge: Literal["syntax", "paper", "alignment"] = Field(
        default="syntax",
        description="Words merge if they are in the same parse state, have the same tag, or also are aligned alike.",
    )
    paths: int = Field(default=1_000, gt=0, description="Shortest paths to list for each text.")
    steps: int = Field(default=200_000, gt=0, description="Nodes that the path search may visit for each text.")
    min_compression: float = Field(
        default=0.671, ge=0, description="A fusion needs at least this many content words for each one in the source."
    )
    max_compression: float = Field(
        default=1.12, gt=0, description="A fusion may have at most this many content words for each one in the source."
    )
    similarity_filter: Literal["off", "similarity", "siamese"] = Field(
        default="off", description="Stop fusions that this model finds less like the source than the average rewrite."
    )


class Grammar(_Group):
    scores: Literal["context", "frequency"] = Field(
        default="context", description="How a deletion is scored: by its context, or by the paper's relative frequency."
    )
    answers: int = Field(default=3, gt=0, description="How many answers to take at each of the grammar's five targets.")
    solver: Literal["dynamic", "highs"] = Field(
        default="dynamic", description="What picks the rules: dynamic programming, or HiGHS, which is slower."
    )


class Rewriter(_Group):
    rewrites: int = Field(
        default=3, gt=0, le=8, description="Rewrites to ask the model for, each with another control."
    )
    verify: bool = Field(
        default=True,
        description="Discard a rewrite of the built-in writer that loses a number, name, quotation or reference.",
    )


class Llm(_Group):
    url: str | None = Field(default=None, description="An OpenAI-compatible address, such as http://localhost:8000/v1.")
    batch: str | None = Field(
        default=None, description="In place of the address, a local folder for files of requests and of answers."
    )
    model: tuple[str, ...] = Field(default=(), description="The served models that write. Each is an author.")
    rewrites: int = Field(default=3, gt=0, le=8, description="Rewrites to ask of each model for a hard passage.")
    style: str | None = Field(
        default=None, description="A text file with your style guide, of up to 20,000 characters."
    )
    verify: bool = Field(default=True, description="Have a served model look for faults in what would win.")
    verifier: str | None = Field(default=None, description="The model that does so. Unset: the first that writes.")
    temperature: float = Field(default=0.7, ge=0, le=2, description="For each rewrite but the first, which is at 0.")
    spare_tokens: int = Field(default=200, ge=0, description="Room in a reply beyond the passage's, as for reasoning.")
    options: dict[str, Any] = Field(default={}, description="More fields for each request, as a JSON object.")
    concurrency: int = Field(default=64, gt=0, description="Requests in flight, over the whole cluster.")
    requests_per_minute: float | None = Field(default=None, gt=0, description="A limit over the whole cluster.")
    tokens_per_minute: float | None = Field(default=None, gt=0, description="The same, counting each reply's limit.")
    max_tokens_per_run: int | None = Field(default=None, gt=0, description="A run stops there, and leaves the rest.")
    patience: float = Field(default=40, gt=0, description="Seconds with no answer at all after which a run fails.")
    journal: str | None = Field(
        default=None, description="A folder that every executor mounts, for answers as they come. Unset: in the output."
    )
    _guide: str = ""

    @field_validator("model", mode="before")
    @classmethod
    def _names(cls, value: Any) -> Any:
        return _listed(value)

    @field_validator("options", mode="before")
    @classmethod
    def _from_json(cls, value: Any) -> Any:
        return json.loads(value) if isinstance(value, str) else value

    def model_post_init(self, _: Any) -> None:
        """The guide is read here, so that it travels to the executors with the settings."""
        if self.style:
            try:
                self._guide = named_file(self.style).read_text(encoding="utf-8-sig").strip()
            except (OSError, ValueError) as error:
                raise ValueError(f"cannot read llm.style as text in UTF-8: {error}") from None
        if len(self._guide) > _LONGEST_GUIDE:
            raise ValueError(f"llm.style has {len(self._guide):,} characters, and the limit is {_LONGEST_GUIDE:,}")
        if self.url and not re.fullmatch(r"https?://[^\s/@?]+(/[^\s?]*)?", self.url):
            raise ValueError("llm.url must be like http://localhost:8000/v1, with no key in it; use OPENAI_API_KEY")

    @property
    def guide(self) -> str:
        return self._guide

    @property
    def is_on(self) -> bool:
        return bool(self.url or self.batch)


class Documents(_Group):
    grade: float | None = Field(default=None, ge=0, le=20, description="The Flesch-Kincaid grade to aim for.")
    max_words: int | None = Field(default=None, gt=0, description="Drop sentences as needed to stay within this.")


class Audit(_Group):
    long_words: int = Field(default=25, gt=0, description="`audit` calls a sentence with more words than this long.")
    hard_grade: float = Field(default=14, gt=0, description="It calls one hard from this Flesch-Kincaid grade.")
    skip: tuple[AuditKind, ...] = Field(default=(), description="The kinds of finding that it leaves out.")

    @field_validator("skip", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return _listed(value)

    @field_validator("skip")
    @classmethod
    def _as_a_set(cls, kinds: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(set(kinds)))


class Shortlist(_Group):
    enabled: bool = Field(default=True, description="Off, every candidate is guarded and judged, which is slow.")
    scored: int = Field(
        default=16, gt=0, description="Fusions that get features: those that agree most with the rewrites."
    )
    checked: int = Field(default=12, gt=0, description="Of those, how many may be parsed and shown to the guards.")
    size: int = Field(default=2, gt=0, description="Candidates passed to the judge from each region of the dial.")


class Ratings(_Group):
    choose: bool = Field(default=True, description="Where the `ratings` table rates candidates, choose by that.")


class Guards(_Group):
    enabled: bool = Field(default=True, description="Off, nothing is mended or stopped. That is unfit to publish.")
    keep_all_facts: bool = Field(default=False, description="Keep every number, date and name, side details too.")
    lone_phrases: int | None = Field(
        default=None,
        ge=0,
        description="The most new runs of 1 to 4 words that no second writer used. Lower is safer and changes less.",
    )
    caution: float = Field(
        default=0.15,
        ge=0,
        description="How much a risk below `max_risk` counts against a candidate. Higher is safer and changes less.",
    )
    entailment: float = Field(
        default=0,
        ge=0,
        le=1,
        description="Above 0, `models.entailment` must also find that the source entails the winner, this surely.",
    )


class Glossary(_Group):
    protect: tuple[str, ...] = Field(default=(), description="Terms that must stay as the source has them.")
    replace: dict[str, str] = Field(default={}, description="Terms to replace, each with the preferred one.")
    explain: dict[str, str] = Field(default={}, description="Hard terms, each with a short gloss for its first use.")
    weight: float = Field(default=2.0, ge=0, description="What each replaced term adds to a candidate's score.")

    @field_validator("protect", mode="before")
    @classmethod
    def _terms(cls, value: Any) -> Any:
        return _listed(value)

    @field_validator("protect")
    @classmethod
    def _sorted(cls, terms: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted({term.strip() for term in terms} - {""}))

    @field_validator("replace", "explain")
    @classmethod
    def _by_plain_term(cls, pairs: dict[str, str]) -> dict[str, str]:
        if not all(term.strip() and preferred.strip() for term, preferred in pairs.items()):
            raise ValueError("a term or its replacement is empty")
        return {plain_term(term): preferred.strip() for term, preferred in pairs.items()}


class Models(_Group):
    parser: Literal["spacy", "nltk"] = Field(
        default="spacy", description="`nltk` only tags, so it does without guards, grammar and `fusion.merge=syntax`."
    )
    ranker: str | None = Field(default=None, description="A file from `train-ranker`. Unset: the profile's own.")
    shortlist_ranker: str = Field(
        default="ranker-plain", description="The `fast` ranker that draws up the shortlist in `best`."
    )
    ngrams: str = Field(
        default="ngrams", description="Counts of words and trigrams: the shipped ones, or a file from `train-ngrams`."
    )
    grammar: str = Field(
        default="grammar-plain", description="`grammar-plain`, the older `grammar`, or a file from `train-grammar`."
    )
    salience: str = Field(default="salience", description="The shipped model, or a file from `train-salience`.")
    character_lm: str = Field(default="character-lm", description="The shipped model, or a file from `train-lm`.")
    siamese: str = Field(default="siamese", description="The shipped model, or a file from `train-siamese`.")
    aligner: str = Field(default="aligner", description="The shipped model, or a file from `train-aligner`.")
    rewriter: str = Field(
        default="rewriter-plain",
        description="The built-in writer's adapter: a shipped one, or a file from `train-rewriter`.",
    )
    rewriter_base: str | None = Field(
        default=None, description="The T5 model under it: a Hugging Face name or a folder. Unset: the adapter's own."
    )
    checker: str = Field(default="checker", description="The shipped checker, or a file from `train-checker`.")
    checker_base: str | None = Field(
        default=None, description="The DeBERTa-v3 model under it: a Hugging Face name or a folder. Unset: its own."
    )
    language_model: str = Field(
        default="distilbert/distilgpt2", description="A GPT-2 model: its Hugging Face name or a folder."
    )
    similarity: str = Field(
        default="sentence-transformers/all-MiniLM-L6-v2",
        description="A mean-pooled BERT or RoBERTa sentence encoder: its Hugging Face name or a folder.",
    )
    entailment: str = Field(
        default="cross-encoder/nli-MiniLM2-L6-H768",
        description="A RoBERTa model of natural language inference: its Hugging Face name or a folder.",
    )


class Tables(_Group):
    candidates: int | None = Field(
        default=None, ge=0, description="Rows of `candidates` to keep for each sentence, best first. Unset: all."
    )
    partitions: int | None = Field(
        default=None, gt=0, description="Spark tasks for each chunk. Unset: set by the length of its texts."
    )
    chunk_rows: int = Field(
        default=20_000, gt=0, description="Texts computed between two commits: the most that a killed run loses."
    )
    reject_share: float = Field(
        default=0.5, ge=0, le=1, description="A run fails if it rejects more of its rows than this, and 20 or more."
    )
    wait_minutes: float = Field(default=30, ge=0, description="How long to wait for another run on the same output.")
    lease_minutes: float = Field(
        default=10, gt=0, description="A run on another machine that gives no sign of life for this long is dead."
    )
    catalog: str | None = Field(default=None, description="A catalog schema in which to name the tables as well.")
    shared_disk: bool = Field(default=False, description="Every node mounts the output, so cluster mode may use it.")
    gpu_share: float = Field(
        default=0.25, gt=0, le=1, description="The part of a GPU that a model task asks for: 1, or at most 0.5."
    )

    @field_validator("gpu_share")
    @classmethod
    def _as_spark_takes_it(cls, share: float) -> float:
        if 0.5 < share < 1:
            raise ValueError("it must be 1, or at most 0.5")
        return share


class Settings(_Group):
    """What a run does. Groups are given as dicts: `Settings(profile="fast", fusion={"paths": 100})`."""

    simplicity: tuple[Level, ...] = Field(
        default=(Decimal("0.5"),), min_length=1, description="The dial: 0 weighs adequacy alone, 1 simplicity alone."
    )
    profile: Literal["fast", "best", "thesis"] = Field(
        default="best",
        description="`fast` loads no neural model; `best` adds them; `thesis` is the fusion paper, unguarded.",
    )
    max_risk: float = Field(
        default=0.35, ge=0, le=1, description="The highest chance of a fault that a change may have. 1 turns it off."
    )
    candidates: tuple[Proposer, ...] = Field(
        default=("fusion", "grammar", "model", "rewrites"),
        description="Who may propose text beside the source. `model` is the served one, or in `best` the built-in one.",
    )
    limits: Limits = Limits()
    fusion: Fusion = Fusion()
    grammar: Grammar = Grammar()
    rewriter: Rewriter = Rewriter()
    llm: Llm = Llm()
    documents: Documents = Documents()
    audit: Audit = Audit()
    shortlist: Shortlist = Shortlist()
    ratings: Ratings = Ratings()
    guards: Guards = Guards()
    glossary: Glossary = Glossary()
    models: Models = Models()
    tables: Tables = Tables()

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise InputError(_explain(error)) from None
        if self.profile == "thesis":
            self._take_defaults(THESIS)

    def _take_defaults(self, defaults: Mapping[str, Any]) -> None:
        """They are written past pydantic, so that they do not count as set, and a change of profile drops them."""
        for key, default in defaults.items():
            group, _, name = key.rpartition(".")
            if group:
                vars(self)[group] = getattr(self, group).model_copy()  # the caller may hold the original
            holder = getattr(self, group) if group else self
            if name not in holder.model_fields_set:
                vars(holder)[name] = default

    @property
    def levels(self) -> list[str]:
        return [f"{level:.2f}" for level in self.simplicity]

    def allows_deletion(self, level: str) -> bool:
        return float(level) > 0.75 or self.documents.max_words is not None

    @property
    def checks_entailment(self) -> bool:
        return self.profile == "best" and self.guards.enabled and self.guards.entailment > 0

    @property
    def uses_checker(self) -> bool:
        return self.profile == "best" and self.guards.enabled

    @property
    def uses_built_in_writer(self) -> bool:
        return self.profile == "best" and "model" in self.candidates and not self.llm.is_on

    @property
    def uses_served_writer(self) -> bool:
        return "model" in self.candidates and self.llm.is_on

    @property
    def uses_verifier(self) -> bool:
        return self.llm.is_on and self.llm.verify and self.guards.enabled

    @property
    def reads_rewrites(self) -> bool:
        return "rewrites" in self.candidates or "fusion" in self.candidates

    @field_validator("simplicity", "candidates", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return _listed(value)

    @field_validator("simplicity", "candidates")
    @classmethod
    def _as_a_set(cls, values: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(sorted(set(values)))


def with_changes(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """A copy in which each dotted key, such as `fusion.paths`, has its new value."""
    values = settings.model_dump(exclude_unset=True)
    for key, value in changes.items():
        if key not in dict(declared()):
            raise InputError(_unknown(key))
        group, _, name = key.rpartition(".")
        (values.setdefault(group, {}) if group else values)[name] = value
    return Settings(**values)


def declared(group: type[BaseModel] = Settings, prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    """Each setting's dotted key and declaration."""
    for name, field in group.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, _Group):
            yield from declared(field.annotation, f"{name}.")
        else:
            yield prefix + name, field


def _unknown(key: str) -> str:
    keys = [name for name, _ in declared()]
    near = [name for name in keys if name.endswith(f".{key}")] or difflib.get_close_matches(key, keys, cutoff=0.5)
    return f"unknown setting {key!r}; " + (f"did you mean {near[0]!r}?" if near else "see docs/settings.md")


def _explain(error: ValidationError) -> str:
    first = error.errors()[0]
    key = ".".join(part for part in first["loc"] if isinstance(part, str))
    if first["type"] == "extra_forbidden":
        return _unknown(key)
    if key == "llm":  # its input is left out, as a mistyped address may hold a key
        return first["msg"].removeprefix("Value error, ")
    return f"setting {key} cannot be {first['input']!r}: {first['msg'][0].lower()}{first['msg'][1:]}"
