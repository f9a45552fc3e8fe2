"""The builtins that all forms share. Each spelling that a front end uses is reduced to one core:

- LLVM's own instructions, atomics and fences included, `llvm.fmuladd` and the memory intrinsics;
- the queries of `spmd.geometry`, and `__spirv_ControlBarrier` with constant arguments;
- the functions of OpenCL C's library in `names.LIBRARY`, its image functions, and `printf`.
"""
