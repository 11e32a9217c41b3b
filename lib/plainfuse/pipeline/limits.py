"""Text that is too long to take on."""

from plainfuse.guards.case import Reason
from plainfuse.settings import Limits
from plainfuse.text.sentences import sentence_spans


def past_limits(source: str, has_rewrites: bool, limits: Limits, is_document: bool = False) -> Reason | None:
    """In a document, a sentence that is too long is only left as it is."""
    name = "document_characters" if is_document else "fused_characters" if has_rewrites else "text_characters"
    if len(source) > getattr(limits, name):
        return Reason("text_too_long", f"{len(source):,} characters; limits.{name} is {getattr(limits, name):,}")
    longest = max((end - start for start, end in sentence_spans("" if is_document else source)), default=0)
    if longest > limits.sentence_characters:
        detail = f"{longest:,} characters; limits.sentence_characters is {limits.sentence_characters:,}"
        return Reason("sentence_too_long", detail)
    return None
