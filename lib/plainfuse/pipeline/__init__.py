"""The flow from a text to its simplification: cut, propose, shortlist, judge, join."""
