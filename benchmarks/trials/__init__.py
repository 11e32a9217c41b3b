"""The parts of `benchmarks.scale`. Each has a `main(data, scratch)` that prints its figures."""
