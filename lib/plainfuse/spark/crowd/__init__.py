"""The DataFrames of `crowd-export` and `crowd-import`."""
