"""The RankSVM and the dial."""
