"""What each job does with DataFrames."""
