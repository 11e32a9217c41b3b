"""What makes a text hard to read, found by words and patterns alone. Nothing here loads a parser or a network."""
