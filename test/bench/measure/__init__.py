"""The code of utils/bench. docs/internals/benchmarks.md describes the method."""
