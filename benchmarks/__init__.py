"""Benchmarks of the lowered kernels and of the tool. Run `python -m benchmarks --help` in the repository root."""
