"""The requests for a passage's rewrites, and the proposals in their answers."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import product

from plainfuse.backends.chat.exchange import Answer, Request, looked_up, request, tokens_in
from plainfuse.checks.finding import Finding
from plainfuse.proposers.protocol import DELETES, Brief, Proposal
from plainfuse.proposers.served.replies import tidied
from plainfuse.settings import Settings
from plainfuse.text.glossary import discouraged, term_pattern
from plainfuse.text.lexicon import data_file
from plainfuse.text.surface import Span

_PROMPTS = data_file("plainfuse.proposers.served", "prompts")
_GRADE = 7  # unless documents.grade gives one


def served_rewrites(briefs: Sequence[Brief], settings: Settings) -> list[list[Proposal]]:
    """From the answers that each brief holds. The pipeline fetches them first."""
    return [list(_proposals(brief, settings)) for brief in briefs]


def _proposals(brief: Brief, settings: Settings) -> Iterator[Proposal]:
    seen = {brief.source}
    for boldness, asked in _requests(brief, settings):
        answer = looked_up(asked, brief.answers)
        if not isinstance(answer, Answer) or answer.problem:
            continue
        if (text := tidied(brief.source, answer.reply)) not in seen:
            seen.add(text)
            features = {DELETES: 1.0} if boldness == "bold" and len(_boldnesses(settings)) > 1 else {}
            yield Proposal((Span(text, f"model {len(seen) - 1}"),), "model", asked.body["model"], features)


def writer_requests(brief: Brief, settings: Settings) -> list[Request]:
    return [asked for _, asked in _requests(brief, settings)]


def _boldnesses(settings: Settings) -> list[str]:
    return list(dict.fromkeys(_boldness(level) for level in settings.simplicity if level))


def _boldness(level: Decimal) -> str:
    if level < 0.35:
        return "gentle"
    return "usual" if level <= 0.75 else "bold"


def _requests(brief: Brief, settings: Settings) -> Iterator[tuple[str, Request]]:
    llm, manners = settings.llm, _PROMPTS["manners"]
    for boldness in _boldnesses(settings):
        for model, number in product(llm.model, range(llm.rewrites)):
            task = f"{manners[number % len(manners)]} {_PROMPTS['boldness'][boldness]}".strip()
            messages = _messages(brief, task, settings)
            sampling = {"temperature": llm.temperature if number else 0, "seed": number}
            yield boldness, request(brief.source, model, messages, llm, _room(brief), **sampling)


def repair_request(brief: Brief, model: str, rewrite: str, findings: Sequence[Finding], settings: Settings) -> Request:
    again = _PROMPTS["again"].format(findings="\n".join(f"- {each.reason}" for each in findings))
    messages = _messages(brief, _PROMPTS["manners"][0], settings)
    messages += [("assistant", rewrite), ("user", f"{again}\n\n{_PROMPTS['passage'].format(brief.source)}")]
    return request(brief.source, model, messages, settings.llm, _room(brief), temperature=0, seed=0)


def _room(brief: Brief) -> int:
    return 2 * tokens_in(brief.source)


def _messages(brief: Brief, task: str, settings: Settings) -> list[tuple[str, str]]:
    system = _PROMPTS["system"].format(grade=f"{settings.documents.grade or _GRADE:g}")
    system += f"\n\n{_PROMPTS['style'].format(guide=settings.llm.guide)}" if settings.llm.guide else ""
    notes = [_PROMPTS[name].format(value) for name, value in _notes(brief, settings).items() if value]
    return [("system", system), ("user", "\n".join([task, *notes, "", _PROMPTS["passage"].format(brief.source)]))]


def _notes(brief: Brief, settings: Settings) -> Mapping[str, object]:
    """Of the glossary, only the terms that the passage has."""
    source, context, glossary = brief.source, brief.context, settings.glossary
    protected = [term for term in glossary.protect if term_pattern(term).search(source)]
    replaced = discouraged(source, glossary.replace, glossary.protect)
    return vars(context) | {
        "kept": "; ".join(context.kept),
        "terms": "; ".join(dict.fromkeys([*context.terms, *protected])),
        "replace": "; ".join(dict.fromkeys(f'"{new}" for "{source[start:end]}"' for start, end, new in replaced)),
    }
