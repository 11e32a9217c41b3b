"""Text that is too long to take on."""

from typing import NamedTuple

from plainfuse.settings import Limits
from plainfuse.text.sentences import sentence_spans


class Refusal(NamedTuple):
    reason: str
    detail: str


def past_limits(source: str, has_rewrites: bool, limits: Limits, is_document: bool = False) -> Refusal | None:
    """In a document, a sentence that is too long is only left as it is."""
    for_a_row = "fused_characters" if has_rewrites else "text_characters"
    name = "document_characters" if is_document else for_a_row
    if len(source) > (limit := getattr(limits, name)):
        return Refusal("text_too_long", f"{len(source):,} characters; limits.{name} is {limit:,}")
    if is_document:
        return None
    longest = max((end - start for start, end in sentence_spans(source)), default=0)
    if longest > limits.sentence_characters:
        detail = f"{longest:,} characters; limits.sentence_characters is {limits.sentence_characters:,}"
        return Refusal("sentence_too_long", detail)
    return None
