"""The rewrite forest of a sentence: at each node, the ways to say its stretch of the text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from plainfuse.proposers.grammar.licence import Licence
from plainfuse.proposers.grammar.patterns import deletion_context, split_pattern
from plainfuse.proposers.grammar.rules import Grammar, Rule, load_grammar
from plainfuse.proposers.grammar.sites import Site, sites
from plainfuse.proposers.grammar.splitting import opening
from plainfuse.proposers.grammar.substitution import Substitution, substitutions
from plainfuse.settings import Settings
from plainfuse.text.ngram_model import load_ngrams
from plainfuse.text.readability import count
from plainfuse.text.tokens import Parse


@dataclass(frozen=True, eq=False)
class Option:
    """One way to say a node. Its counts leave out its children, so those of a derivation add up."""

    rule: Rule | None  # None keeps the text
    probability: float
    text: str = ""  # new words: a substitute, or the opening of a new sentence
    body: tuple[int, int] | None = None  # the offsets of the source text that it uses
    children: tuple["Node", ...] = ()
    words: int = 0
    syllables: int = 0

    @property
    def kind(self) -> str:
        return self.rule.kind if self.rule else "keep"


@dataclass(frozen=True, eq=False)
class Node:
    start: int  # offsets in the sentence
    end: int
    options: tuple[Option, ...]  # the first keeps the text


def forest(parse: Parse, settings: Settings) -> Node:
    grammar, licence = load_grammar(settings.models.grammar), Licence(parse, settings)
    found = [site for site in sites(parse, dashes=True) if licence.may_move(site)]
    rewritten = [(site, options) for site in found if (options := _options(licence, site, grammar, settings))]
    cuts = {cut for site, _ in rewritten for cut in (site.first, site.last + 1, site.body[0], site.body[1] + 1)}
    nodes = [
        _leaf(parse, one)
        for one in substitutions(licence, grammar, load_ngrams(settings.models.ngrams))
        if cuts.isdisjoint(range(one.first + 1, one.last + 1))
    ]
    for site, options in reversed(rewritten):  # inner sites first
        first, last = parse.tokens[site.first], parse.tokens[site.last]
        start, end = first.start - len(first.gap), last.end
        inside = [node for node in nodes if start <= node.start and node.end <= end]
        nodes = [*(node for node in nodes if node not in inside), _node(parse.text, start, end, options, inside)]
    return _node(parse.text, 0, len(parse.text), [], nodes)


def _options(licence: Licence, site: Site, grammar: Grammar, settings: Settings) -> list[Option]:
    parse, options = licence.parse, []
    body = parse.tokens[site.body[0]].start, parse.tokens[site.body[1]].end
    for rule in grammar.rules("delete", site.pattern(parse))[:1]:
        if licence.may_delete(site):
            in_context = settings.grammar.scores == "context" and grammar.deletion_probability(
                deletion_context(parse, site)
            )
            options.append(Option(rule, in_context or rule.score))
    fitting = [
        (rule, opening(licence, site, rule.rewrite)) for rule in grammar.rules("split", split_pattern(parse, site))
    ]
    if site.shape(parse) == "VBG":  # the opening has the verb, in its new form
        body = parse.tokens[min(site.token.index + 1, site.body[1])].start, body[1]
    if fitting := [(rule, text) for rule, text in fitting if text is not None]:
        options.append(Option(fitting[0][0], sum(rule.score for rule, _ in fitting), fitting[0][1] or "", body))
    for rule in grammar.rules("reorder", site.pattern(parse))[:1]:
        if licence.may_reorder(site):
            options.append(Option(rule, rule.score, body=body))
    return options


def _leaf(parse: Parse, one: Substitution) -> Node:
    options = [Option(rule, rule.score, text) for rule, text in one.choices]
    return _node(parse.text, parse.tokens[one.first].start, parse.tokens[one.last].end, options, [])


def _node(text: str, start: int, end: int, rewrites: Sequence[Option], inside: Sequence[Node]) -> Node:
    keep = Option(None, max(0.05, 1 - math.fsum(option.probability for option in rewrites)), body=(start, end))
    options = []
    for option in (keep, *rewrites):
        first, last = option.body or (0, 0)
        children = sorted((node for node in inside if first <= node.start and node.end <= last), key=lambda n: n.start)
        edges = [first, *(edge for node in children for edge in (node.start, node.end)), last]
        own = count(" ".join([option.text, *(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))]))
        options.append(replace(option, children=tuple(children), words=own.words, syllables=own.syllables))
    return Node(start, end, tuple(options))
