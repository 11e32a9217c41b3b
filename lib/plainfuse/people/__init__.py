"""Tasks for writers, raters and editors, and their answers, as files."""
