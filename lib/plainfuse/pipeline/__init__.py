"""The flow from a text to its simplification: propose, shortlist, judge."""
