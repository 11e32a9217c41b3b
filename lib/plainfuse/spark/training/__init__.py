"""The training jobs' DataFrames."""
