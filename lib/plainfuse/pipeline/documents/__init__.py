"""Whole documents: their layout, what in them matters, and the choice of content and wording together."""
