"""OpenCL C 1.2 that keeps LLVM's meaning."""
