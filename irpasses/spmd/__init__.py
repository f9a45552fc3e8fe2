"""The vocabulary of SPMD kernels: ids, barriers, builtins and entry points."""
