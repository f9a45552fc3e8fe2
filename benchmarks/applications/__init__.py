"""Whole applications, each beside the parallel Numba code that people would write instead."""
