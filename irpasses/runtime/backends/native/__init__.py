"""Runs kernels on the host's CPU, in the caller's arrays, with no driver."""
