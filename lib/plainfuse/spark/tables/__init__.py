"""The Delta tables of an output: their schemas, their one writer, and their upkeep."""
