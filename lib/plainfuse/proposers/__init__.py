"""The sources of candidates. They only propose; the pipeline checks and chooses."""
