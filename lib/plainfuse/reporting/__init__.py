"""The report on a run, as one page."""
