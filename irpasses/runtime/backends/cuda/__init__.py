"""NVIDIA GPUs through CUDA. Only a call that needs this package imports it."""
