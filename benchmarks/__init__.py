"""Benchmarks, run as `python -m benchmarks NAME --data FOLDER`. docs/benchmarks.md has figures."""
