"""What the ranker knows of a candidate."""
