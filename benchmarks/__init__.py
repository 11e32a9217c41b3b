"""Figures for the docs, and the commands that rebuild the shipped models. Each takes the data folder."""
