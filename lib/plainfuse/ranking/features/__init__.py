"""What the ranker knows of a candidate without a neural model."""
