"""What DPC++'s front end leaves on its IR."""

from irpasses.ir import Function, Module

MODULE_ID = '"sycl-module-id"'
"""The attribute of kernels and of `SYCL_EXTERNAL` functions."""


def is_from_dpcpp(module: Module) -> bool:
    return "spirv.Source" in module.metadata.named


def is_exported(function: Function) -> bool:
    """Whether the host, or the kernels of other files, may call it."""
    return MODULE_ID in function.attributes
