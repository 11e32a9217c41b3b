"""A served large model as a proposer."""
