"""The code of utils/bench. docs/benchmarks.md describes the method."""
