"""A text without its doubtful words: with the source's put back, or with another parent's from the word graph."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import islice

from plainfuse.proposers.fusion.fuse import path_spans
from plainfuse.proposers.fusion.merge import merge_policy
from plainfuse.proposers.fusion.paths import shortest_paths
from plainfuse.proposers.fusion.word_graph import END, START, word_graph
from plainfuse.settings import Settings
from plainfuse.text.surface import Edit, Span, edited, typeset
from plainfuse.text.tokens import Parse, Token

Places = Sequence[tuple[int, int]]
_LONGEST = 10  # tokens on either side of an edit that can be undone alone
_DETOUR = 8  # new tokens that a way round may take; a longer one is that other parent, and no repair


def _doubted(tokens: Sequence[Token], places: Places) -> list[Token]:
    return [token for token in tokens if any(token.start < end and start < token.end for start, end in places)]


def undone(source: Parse, text: Parse, in_source: Places, in_text: Places) -> Iterator[tuple[Span, ...]]:
    """With the edits at these places undone, if each is inside one sentence, and of words that did not move."""
    before, after = ([token.lower for token in each.tokens] for each in (source, text))
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    edits = []
    for change, i, j, k, m in matcher.get_opcodes():
        old, new = source.tokens[i:j], text.tokens[k:m]
        if change == "equal" or not (_doubted(old, in_source) or _doubted(new, in_text)):
            continue
        crosses = any(token.text in ".?!" for token in (*old, *new))
        elsewhere = {token.stem for token in (*text.tokens[:k], *text.tokens[m:])}
        content = [token.stem in elsewhere for token in old if token.is_content]
        if crosses or max(len(old), len(new)) > _LONGEST or (content and all(content)):
            continue
        start = text.at(k - 1).end if k else 0
        words = "".join(token.gap + token.text for token in old)
        if not i and k:  # the source's first word now stands further on
            is_a_name = old and old[0].pos == "PROPN"
            words = f" {words if is_a_name else words[:1].lower() + words[1:]}".rstrip()
        if k and text.at(k - 1).text in ".?!":  # they now open a later sentence
            words = words.strip()
            words = f" {words[:1].upper()}{words[1:]}".rstrip()
        if not k and not new:  # they go before the text's first word
            words += " "
        edits.append(Edit(start, new[-1].end if new else start, words, "source"))
    if edits:
        yield typeset(edited(text.text, "repaired", edits), source.text)


def around(parents: Mapping[str, Parse], places: Places, settings: Settings) -> Iterator[tuple[Span, ...]]:
    """The paths that keep closest to the last parent, and avoid its words at these places."""
    names, parses = list(parents), list(parents.values())
    graph, ours = word_graph(parses, merge_policy(settings)), len(parses) - 1
    doubted = {token.index for token in _doubted(parses[ours].tokens, places) if token.text.isalnum()}
    # A word that the source has too is not the fault, but its company may be.
    barred = [n for n, at in graph.nodes(data="places") if at.get(ours) in doubted and n > END and 0 not in at]
    if not barred:
        return
    graph.remove_nodes_from(barred)
    for _, _, edge in graph.edges(data=True):
        if ours in edge["parents"]:
            edge["weight"] = 0.01
        else:  # another rewrite's words come before those of the source alone
            edge["weight"] = 1.2 if edge["parents"] == [0] else 1.0
        edge["parents"].sort(key=lambda parent: parent != ours)
    for path in islice(shortest_paths(graph, START, END, settings.fusion.steps), 3):
        strays = sum(ours not in graph.nodes[node]["places"] for node in path)
        skipped = len(parses[ours].tokens) - (len(path) - 2 - strays)
        if 0 < strays <= _DETOUR and skipped <= strays + len(barred) + 2:
            yield typeset(path_spans(graph, path, names, parses), parses[0].text)
