"""A rewrite says no more than its source."""

from plainfuse.guards.case import Case, Reason
from plainfuse.text.thesaurus import are_related


def invention(case: Case) -> Reason | None:
    """Plain English may take two words for one, but not a run of new words where the source lost none."""
    lost = [token for token in case.lost if token.is_content]
    new = [
        token
        for token in case.new
        if token.is_content
        and not any(are_related(token.lemma, old.lemma) for old in case.source.tokens if old.is_content)
    ]
    if len(new) >= 3 + 1.5 * len(lost):
        return Reason("invention", ", ".join(token.text for token in new))
    return None
