"""Builds kernels, checks their arguments, and launches them on a back end."""
