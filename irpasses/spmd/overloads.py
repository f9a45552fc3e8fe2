"""Builtins that have an overload for each address space."""

import re
from collections.abc import Callable
from dataclasses import replace

from irpasses.ir.instructions import Call
from irpasses.ir.module import Function, Module
from irpasses.ir.names import demangle, qualified_name
from irpasses.ir.types import Space, space_of
from irpasses.ir.values import Argument, Attributes
from irpasses.spmd.builtins import WITH_SECOND_RESULT
from irpasses.spmd.mangling import mangle, parameters_of

_MEMORY_INTRINSIC = re.compile(r"llvm\.mem(?:cpy|move|set)(?:\.inline)?(?=\.p)")
_OVERLOADED = re.compile(
    rf"__spirv_Atomic\w+|atom(?:ic)?_\w+|(?:__spirv_ocl_)?(?:v(?:load|store)\w*|{'|'.join(WITH_SECOND_RESULT)})"
)
_SPACE_TESTS = {
    name: space
    for space in (Space.GLOBAL, Space.LOCAL, Space.PRIVATE)
    for name in (
        f"to_{space.name.lower()}",
        f"__to_{space.name.lower()}",
        f"__spirv_GenericCastToPtr_To{space.name.title()}",
        f"__spirv_GenericCastToPtrExplicit_To{space.name.title()}",
    )
}


def tested_space(module: Module, call: Call) -> int | None:
    """The space that a call of `to_global`, `to_local`, `to_private` or a SPIR-V form of these asks for."""
    if call.callee not in module.functions or not module.functions[call.callee].is_declaration:
        return None
    name = qualified_name(call.callee)
    if name in ("__spirv_GenericCastToPtr", "__spirv_GenericCastToPtrExplicit"):
        return space_of(call.type)
    return _SPACE_TESTS.get(name)


def passes_test(space: int, tested: int, call: Call) -> bool:
    """Whether a pointer into `space` passes. Constants that we moved out of global memory are still global to it."""
    return space == tested or (space, tested, space_of(call.type)) == (Space.CONSTANT, Space.GLOBAL, Space.GENERIC)


def has_overloads(symbol: str) -> bool:
    if symbol.startswith("llvm."):
        return bool(_MEMORY_INTRINSIC.match(symbol))
    return symbol.startswith("_Z") and bool(_OVERLOADED.fullmatch(demangle(symbol).partition("(")[0]))


def spir_spelling(symbol: str) -> Callable[[int], str]:
    """How SPIR mangles spaces. Private goes without saying in OpenCL C, but not in SYCL."""
    return lambda space: f"AS{space}" if space or "__spirv_" in symbol else ""


def overload_name(call: Call, spelling: Callable[[int], str]) -> str:
    """The name of the callee's overload for the pointers that `call` passes."""
    spaces = [space_of(argument.type) for argument in call.arguments]
    if intrinsic := _MEMORY_INTRINSIC.match(call.callee):
        pointers = "".join(f".p{space}" for space in spaces if space is not None)
        return f"{intrinsic[0]}{pointers}.{call.arguments[2].type}"
    parameters = [
        parameter if space is None else parameter._replace(space=spelling(space))
        for parameter, space in zip(parameters_of(call.callee), spaces, strict=False)
    ]
    return mangle(qualified_name(call.callee), parameters)


def call_overload(module: Module, call: Call, name: str, model: Function) -> None:
    """Make `call` call `name`, which is declared like `model` but for the types of its arguments."""
    if name not in module.functions:
        pairs = zip(call.arguments, model.arguments, strict=True)
        arguments = [Argument(passed.type, attributes=declared.attributes) for passed, declared in pairs]
        metadata = {kind: node for kind, node in model.metadata.items() if kind != "dbg"}
        module.functions[name] = replace(
            model, name=name, arguments=arguments, attributes=Attributes(model.attributes), metadata=metadata
        )
    call.callee = name
