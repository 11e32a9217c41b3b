"""Files as people save them, read and written without Spark."""
