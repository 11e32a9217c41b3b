"""Merge policies. Each gives every token a key, and only tokens with equal keys can share a node."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

from plainfuse.proposers.fusion.aligner import load_aligner
from plainfuse.settings import Settings
from plainfuse.text.tokens import Parse, Token

MergePolicy = Callable[[Parse, Parse], Sequence[Hashable]]  # given a parent and the source

# Dependents to the right without which their head is incomplete.
_ARGUMENTS = frozenset({"dobj", "pobj", "pcomp", "attr", "acomp", "ccomp", "xcomp", "oprd", "dative", "nsubj"})
_CLOSERS = {"(": ")", "[": "]", "“": "”", '"': '"'}


def by_word_and_tag(parent: Parse, source: Parse) -> list[Hashable]:
    """The policy of Schwarzer (2018, section 3.4) and Filippova (2010)."""
    return [(token.lower, token.tag) for token in parent.tokens]


def by_alignment(aligner: str, parent: Parse, source: Parse) -> list[Hashable]:
    """The paper's variant (section 3.4.1): content words merge only if they stand for the same word of the source."""
    before, after = ([token.lower for token in parse.tokens] for parse in (source, parent))
    counterparts = (
        {at: at for at in range(len(before))} if parent is source else load_aligner(aligner).counterparts(before, after)
    )
    return [
        (token.lower, token.tag, counterparts.get(token.index, token) if token.is_content else None)
        for token in parent.tokens
    ]


def by_syntax(parent: Parse, source: Parse) -> list[Hashable]:
    """Merge only where both parses are in the same state, so that either can finish what the other began."""
    waiting: list[list[str]] = [[] for _ in parent.tokens]
    for token in parent.tokens:
        if token.head > token.index and token.dep != "punct":
            for between in range(token.index, token.head):
                waiting[between].append(_awaited_head(token))
        elif token.head < token.index and _is_argument(token, parent):
            for between in range(token.head, token.index):
                waiting[between].append(f">{token.dep}")
    roots = {root.sentence: root.index for root in parent.roots}
    keys: list[Hashable] = []
    unclosed: tuple[str, ...] = ()
    for token in parent.tokens:
        if unclosed and token.text == _CLOSERS[unclosed[-1]]:
            unclosed = unclosed[:-1]
        elif token.text in _CLOSERS:
            unclosed += (token.text,)
        before_root = token.index < roots[token.sentence]
        keys.append((token.lower, token.tag, token.dep, before_root, frozenset(waiting[token.index]), unclosed))
    return keys


def _awaited_head(token: Token) -> str:
    """A subject also carries its number, which the verb must agree with."""
    if token.dep.startswith("nsubj"):
        plural = token.tag in ("NNS", "NNPS") or token.lower in ("they", "we", "you", "i", "these", "those")
        return "<subjects" if plural else "<subject"
    return f"<{token.dep}"


def _is_argument(token: Token, parent: Parse) -> bool:
    if token.dep == "conj":  # it is awaited only in a list that "and" has yet to close, or has just opened
        return bool(parent.children(parent.tokens[token.head], "cc"))
    return token.dep in _ARGUMENTS


def merge_policy(settings: Settings) -> MergePolicy:
    policies: dict[str, MergePolicy] = {
        "paper": by_word_and_tag,
        "syntax": by_syntax,
        "alignment": partial(by_alignment, settings.models.aligner),
    }
    return policies[settings.fusion.merge]
