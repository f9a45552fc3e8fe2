"""OpenCL devices, through pyopencl. Only a call that needs this package imports it."""
