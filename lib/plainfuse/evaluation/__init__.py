"""Metrics against references."""
