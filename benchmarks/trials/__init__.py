"""The slow tests, and the parts of `benchmarks.scale`, each of which has a `main(data, scratch)`."""
