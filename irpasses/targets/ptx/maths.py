"""The maths library of PTX: the hardware's approximations, and NVIDIA's libdevice."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from irpasses.ir import I8, I32, Call, Function, Instruction, IntType, Module
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import FLOAT
from irpasses.ir.types import scalar_of, shaped_like
from irpasses.targets.builtins.names import LIBRARY
from irpasses.targets.codegen import link_library, set_option
from irpasses.targets.features import Unsupported
from irpasses.targets.formulas import write_out_library
from irpasses.targets.ptx import INSTALL_EXTRA

_PREFIX = "__nv_"
_ILOGB_OF_NAN = 2**31 - 1
"""OpenCL's; libdevice gives the lowest number."""


def lower_maths(module: Module, kernel: Function) -> None:
    rewrite(module, kernel, _approximate)
    write_out_library(module, kernel)
    rewrite(module, kernel, _add_distance)
    rewrite(module, kernel, _call_libdevice)


def link_libdevice(native: Any) -> None:
    """Define in the llvmlite module the functions of libdevice that it calls, if any."""
    if any(function.is_declaration and function.name.startswith(_PREFIX) for function in native.functions):
        set_option("--nvvm-reflect-add=__CUDA_PREC_SQRT=1")  # as in nvcc, for which its error bounds are stated
        link_library(native, Path(_libdevice_for("a maths function")).read_bytes())


def _libdevice_for(name: str) -> str:
    def is_culprit(instruction: Instruction) -> bool:
        return isinstance(instruction, Call) and name in qualified_name(instruction.callee)

    refusal = Unsupported(f"PTX takes '{name}' from NVIDIA's libdevice, which was not found", INSTALL_EXTRA, is_culprit)
    try:
        from cuda.pathfinder import find_bitcode_lib

        return str(find_bitcode_lib("device"))
    except (ImportError, RuntimeError):
        raise refusal from None


def _call_libdevice(code: Code, call: Instruction) -> Term | None:
    if not isinstance(call, Call) or (name := qualified_name(call.callee)) not in LIBRARY:
        return None
    _libdevice_for(name)
    x, *others = map(code.term, call.arguments)
    symbol = _PREFIX + name + "f" * (scalar_of(x.type) == FLOAT)
    if name == "frexp":
        exponents = [code.variable(I32) for _ in x.lanes()]
        fractions = [code.call(symbol, lane.type, lane, at) for lane, at in zip(x.lanes(), exponents, strict=True)]
        others[0].store(code.join(shaped_like(x.type, I32), [exponent.load(I32) for exponent in exponents]))
        return code.join(x.type, fractions)
    result = code.by_lane(lambda *lane: code.call(symbol, scalar_of(call.type), *lane), x, *others)
    return x.test("uno", x).select(_ILOGB_OF_NAN, result) if name == "ilogb" else result


def _add_distance(code: Code, total: Instruction) -> Term | None:
    """abs(a - b) + c is one instruction, which LLVM does not select."""
    if total.opcode != "add" or total.type != I32:
        return None
    for distance, rest in total.operands, total.operands[::-1]:
        difference = distance.arguments[0] if isinstance(distance, Call) and distance.callee == "llvm.abs.i32" else None
        if isinstance(difference, Instruction) and difference.opcode == "sub" and _cannot_wrap(difference):
            return code.call("llvm.nvvm.sad.i", I32, *map(code.term, (*difference.operands, rest)))
    return None


def _cannot_wrap(difference: Instruction) -> bool:
    narrow = (o.source.type for o in difference.operands if isinstance(o, Instruction) and o.opcode in ("sext", "zext"))
    return "nsw" in difference.flags or sum(type_ in (I8, IntType(16)) for type_ in narrow) == 2


def _hardware(name: str) -> Callable[[Term], Term]:
    return lambda x: x.code.by_lane(lambda lane: x.code.call(f"llvm.nvvm.{name}", FLOAT, lane), x)


_exp2, _log2 = _hardware("ex2.approx.f32"), _hardware("lg2.approx.f")
_APPROXIMATIONS: dict[str, Callable[..., Term]] = {
    "native_cos": _hardware("cos.approx.f"),
    "native_exp": lambda x: _exp2(x * math.log2(math.e)),
    "native_exp10": lambda x: _exp2(x * math.log2(10)),
    "native_exp2": _exp2,
    "native_log": lambda x: _log2(x) * math.log(2),
    "native_log10": lambda x: _log2(x) * math.log10(2),
    "native_log2": _log2,
    "native_powr": lambda x, y: _exp2(y * _log2(x)),
    "native_rsqrt": _hardware("rsqrt.approx.f"),
    "native_sin": _hardware("sin.approx.f"),
    "native_sqrt": _hardware("sqrt.approx.f"),
    "rsqrt": _hardware("rsqrt.approx.f"),  # within the two units that OpenCL allows
}


def _approximate(code: Code, call: Instruction) -> Term | None:
    if isinstance(call, Call) and scalar_of(call.type) == FLOAT and qualified_name(call.callee) in _APPROXIMATIONS:
        return _APPROXIMATIONS[qualified_name(call.callee)](*map(code.term, call.arguments))
    return None
