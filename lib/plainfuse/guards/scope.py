"""A split does not free a clause from the "if", "may" or "said" that governed it."""

from plainfuse.guards.case import Case, Reason
from plainfuse.guards.clauses import is_imperative, is_verb
from plainfuse.guards.cues import cues
from plainfuse.text.tokens import Parse, Token


def scope(case: Case) -> Reason | None:
    if len(case.candidate.roots) <= len(case.source.roots):
        return None
    for root in case.candidate.roots:
        same = [token for token in case.source.tokens if token.stem == root.stem and token.is_content]
        if len(same) == 1 and is_verb(same[0]):
            for lost in sorted(_governors(case.source, same[0]) - _in_force(case.candidate, root)):
                return Reason("scope", f'"{root.text}" is no longer under its {lost}')
    return None


def _governors(parse: Parse, verb: Token) -> set[str]:
    found = set()
    chain = [verb]
    while chain[-1].dep == "conj" and not parse.children(chain[-1], "nsubj", "nsubjpass", "aux"):
        chain.append(parse.tokens[chain[-1].head])
    top = chain[-1]
    if top.dep == "xcomp" or any(word.tag == "MD" and word.lemma != "will" for word in parse.children(top, "aux")):
        found.add("modal")
    while top.dep == "conj":
        top = parse.tokens[top.head]
        chain.append(top)
    if top.dep == "ccomp" and any(cue.first.index == top.head for cue in cues(parse, "reporting")):
        found.add("speaker")
    for cue in cues(parse, "condition", "firm"):
        clause = cue.first if is_verb(cue.first) and cue.first.dep != "aux" else parse.tokens[cue.first.head]
        # A condition at the front covers every clause that follows; one at the back, only its own.
        if clause.head == verb.index or (clause.head == top.index and clause.index < top.index):
            found.add("condition")
    return found


def _in_force(parse: Parse, root: Token) -> set[str]:
    tables = {"modal": ("modality",), "speaker": ("reporting", "attribution"), "condition": ("condition",)}
    found = {
        name
        for name, kinds in tables.items()
        if any(cue.first.sentence == root.sentence for table in kinds for cue in cues(parse, table))
    }
    return found | ({"modal"} if is_imperative(parse, root) else set())
