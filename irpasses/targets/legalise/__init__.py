"""Rewrites self-contained kernels into what OpenCL C and SPIR-V can both say directly."""
