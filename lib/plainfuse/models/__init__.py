"""Where every model is found."""
