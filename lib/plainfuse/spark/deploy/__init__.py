"""Starting Spark, and shipping what its executors need."""
