"""One module for each job: its arguments and its wiring."""
