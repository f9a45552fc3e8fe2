"""Kernels that were written without sight of the tuning, and have not changed it."""

KERNELS = ()
