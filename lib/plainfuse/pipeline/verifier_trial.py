"""Puts the verifier through its trial, before any passage is judged."""

from plainfuse.backends.chat.client import Client
from plainfuse.backends.chat.exchange import FAILED, Answer
from plainfuse.checks.verifier import Trust, trial_requests, trust_from
from plainfuse.settings import Settings


def tried(settings: Settings, known: dict[str, Answer], client: Client | None) -> tuple[Trust | None, list[Answer]]:
    """The trust that the verifier earns, and the answers that were fetched to find it. None if it is unfinished."""
    fetched: dict[str, Answer] = {}
    while client and (wanted := trial_requests(settings.llm, known | fetched)):
        answers = client.ask(wanted)
        fetched |= answers
        if len(answers) < len(wanted):
            break
    trust = trust_from(settings.llm, known | fetched)
    kept = [each for each in fetched.values() if each.problem != FAILED]
    may_be_the_servers_fault = not trust and len(kept) < len(fetched)
    return (None if may_be_the_servers_fault else trust), kept


def why_untried(client: Client) -> str:
    cause = "the server failed on it, or llm.max_tokens_per_run is too low for it"
    return client.outage or f"the verifier's trial was not finished: {cause}; run again, or set llm.verify=false"
