"""Refuses input in which DPC++'s optimiser has left nothing to lower."""

import re

from irpasses.analysis.flat import GROUP_SCOPE, is_lowered
from irpasses.errors import LoweringError
from irpasses.frontend.dpcpp.raising import SHADOW
from irpasses.ir import Module, Space
from irpasses.ir.names import demangle
from irpasses.ir.source import place_of
from irpasses.passes import Pass
from irpasses.spmd.geometry import LINEAR_LOCAL_ID

_GROUP_LAMBDA = re.compile(r"typeinfo name for .*'lambda\d*'\(sycl::_V1::group<\d>[^()]*\)")


class RefuseOptimised(Pass):
    """Refuse hierarchical kernels that DPC++ has already lowered and optimised: their scopes are gone."""

    name = "refuse-optimised"

    def apply(self, module: Module) -> None:
        local = [variable.name for variable in module.globals.values() if variable.space == Space.LOCAL]
        shadows = set(filter(SHADOW.fullmatch, local))
        traces = shadows | {name for name in local if "__SYCLKernel" in name}
        for function in module.definitions():
            # Group scope has not spread yet, so a kernel that still calls its marked lambda is unmarked itself.
            if GROUP_SCOPE in function.metadata or is_lowered(function):
                continue
            is_named = (
                function.is_kernel and "5group" in function.name and _GROUP_LAMBDA.fullmatch(demangle(function.name))
            )
            used = set(function.references()) if traces or is_named else set()
            calls_marked = any(
                GROUP_SCOPE in module.functions[name].metadata for name in used & module.functions.keys()
            )
            if used & shadows or ((used & traces or (is_named and LINEAR_LOCAL_ID in used)) and not calls_marked):
                raise LoweringError(
                    "this hierarchical kernel has already been lowered and optimised by DPC++",
                    "build through sycl-lower-cc, or compile with -Xclang -disable-llvm-passes (or -O0) "
                    "to keep the markers",
                    place_of(module, function),
                )
