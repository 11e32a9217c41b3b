"""A document's text or file, read as its format."""

from plainfuse import formats
from plainfuse.errors import InputError
from plainfuse.pipeline.records import Text


class Unreadable(InputError):
    """A fault of one document, which costs no other."""


def document_of(text: Text) -> formats.Document:
    try:
        return formats.read(text.file_bytes or text.source, text.file_format or formats.guessed_format(text.source))
    except InputError as error:
        raise Unreadable(f"the document cannot be read: {error}") from None
