"""Builds kernels and launches them on an OpenCL device, through pyopencl."""
