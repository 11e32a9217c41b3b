"""What a passage's document says about it."""

from dataclasses import dataclass

LEADS_IN = (":", "—", "–")  # how the lead-in of a list ends; British statutes use a dash


@dataclass(frozen=True)
class Context:
    heading: str = ""
    before: str = ""  # the sentence before it, or the lead-in of its list
    kept: tuple[str, ...] = ()  # phrases with markup, which must stay as they are and in this order
    terms: tuple[str, ...] = ()  # defined terms, and words that the next sentence refers back to; these must stay too
    continues: bool = False  # whether it is a list item that finishes its lead-in's sentence
    leads_in: bool = False  # whether it is the lead-in of a list
    pointer: str = ""  # the pronoun with which the next sentence points into it: it, they, he, she or this


NO_CONTEXT = Context()
