"""One text's result, laid out for a person."""
