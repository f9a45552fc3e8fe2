"""Lowers hierarchical SYCL kernels in LLVM IR to flat SPMD code."""
