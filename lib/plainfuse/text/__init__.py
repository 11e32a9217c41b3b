"""Tokens, parses, surface form and readability."""
