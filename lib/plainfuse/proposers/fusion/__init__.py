"""New sentences from old ones, as paths through a word graph."""
