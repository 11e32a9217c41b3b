"""What is wrong with a text as a rewrite of its source, and where. Checks only find; the pipeline chooses."""
