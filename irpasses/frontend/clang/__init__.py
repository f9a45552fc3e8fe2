"""The front end for stock clang: annotations become markers, and kernels get entries that OpenCL can launch."""
