"""Reduces builtins to LLVM's instructions and intrinsics, the geometry, barriers, output and C's maths functions."""

import math

from irpasses.ir import I32, VOID, Call, Function, Instruction, Module, StructType
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.literals import literal
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import FLOAT, bits_of, lanes_of
from irpasses.ir.types import scalar_of, shaped_like
from irpasses.spmd.builtins import FAILURE
from irpasses.targets.builtins.library import library
from irpasses.targets.builtins.printing import PRINTF
from irpasses.targets.failures import FAILING, failure_message
from irpasses.targets.formulas import write_out
from irpasses.targets.kernels import KernelPass


class LowerFailures(KernelPass):
    """Make each failed assertion and each trap a call that ends the launch with a message."""

    name = "lower-failures"

    def apply_to(self, module: Module, kernel: Function) -> None:
        if not module.functions.keys().isdisjoint(FAILING):
            rewrite(module, kernel, _lower_failure)


class WriteOutLibrary(KernelPass):
    """Write out the functions of OpenCL's library that C's lacks."""

    name = "write-out-library"

    def apply_to(self, module: Module, kernel: Function) -> None:
        while rewrite(module, kernel, _write_out):
            pass
        if printf := module.functions.get(PRINTF):
            printf.attributes["nobuiltin"] = ""  # or LLVM makes it `puts`


def _lower_failure(code: Code, call: Instruction) -> Term | None:
    if not isinstance(call, Call) or call.callee not in FAILING:
        return None
    message = failure_message(code.module, call)
    return code.call(FAILURE, VOID, literal(code, message), attributes=("nounwind", "cold"))


def _write_out(code: Code, call: Instruction) -> Term | None:
    if not isinstance(call, Call) or not call.callee.startswith("_Z"):
        return None
    name, arguments = qualified_name(call.callee), list(map(code.term, call.arguments))
    if name.endswith("rsqrt") and scalar_of(call.type) == FLOAT:
        return None  # it has an instruction
    if name in ("sinpi", "cospi"):
        return _of_half_turns(arguments[0], name == "sinpi")
    if name == "frexp":
        return _frexp(*arguments)
    return write_out(code, call)


def _of_half_turns(x: Term, is_sine: bool) -> Term:
    whole = library("rint", x)
    rest, is_odd = x - whole, library("rint", whole * 0.5).test("one", whole * 0.5)
    value = library("sin", (rest if is_sine else 0.5 - library("fabs", rest)) * math.pi)
    exact_zero = library("copysign", x.like(0), x) if is_sine else x.like(0)
    return value.test("oeq", 0).select(exact_zero, is_odd.select(-value, value))


def _frexp(x: Term, pointer: Term) -> Term:
    lanes = f"v{lanes_of(x.type)}" * (x.type != scalar_of(x.type))
    type_ = StructType((x.type, shaped_like(x.type, I32)))
    pair = x.code.call(f"llvm.frexp.{lanes}f{bits_of(x.type)}.{lanes}i32", type_, x, attributes=("memory(none)",))
    is_finite = (x - x).test("ord", 0)
    pointer.store(is_finite.select(pair[1], 0))
    return pair[0]
