"""Explicit SIMD: markers on functions, and globals pinned to the registers of Intel GPUs."""
