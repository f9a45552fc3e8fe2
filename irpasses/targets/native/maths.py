"""C's maths functions. Each has one implementation for every number of lanes, so all schedules give the same bits."""

import math
from collections.abc import Callable
from functools import partial, reduce

from irpasses.hardware.target import Target
from irpasses.ir import Call, Instruction, IntType, Type, VectorType, undef
from irpasses.ir.code import Code, Term
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import FLOAT, bits_of, lanes_of
from irpasses.ir.types import scalar_of
from irpasses.targets.builtins.names import LIBRARY
from irpasses.targets.kernels import InstructionPass
from irpasses.targets.native.machine import library_has
from irpasses.targets.native.rounding import multiply_add

_VARIANTS = {16: "b", 32: "d", 64: "e"}
"""The letters of x86's vector function ABI, by the bytes of a vector."""
_PURE = ("nounwind", "willreturn", "nobuiltin", "memory(none)")
_EXP_SERIES = (1, 1, 0.499999934, 0.166665201, 0.0416683942, 0.00836878043, 0.00138144667)
"""Fitted for the least relative error, 3e-9, up to ln(2) / 2."""
_BASES = {"exp": math.e, "exp2": 2, "exp10": 10}
_ROUNDER = 1.5 * 2**23
"""Adding it rounds to a whole number, which the low bits then hold."""


class LowerMaths(InstructionPass):
    """Compute C's maths functions inline, or by the vector library, or else by the C library lane by lane."""

    name = "lower-maths"

    def replacement(self, code: Code, instruction: Instruction) -> Term | None:
        return _lower(code, instruction, self.options.target) if isinstance(instruction, Call) else None


def _lower(code: Code, call: Call, target: Target) -> Term | None:
    if not call.callee.startswith("_Z") or (name := qualified_name(call.callee)) not in LIBRARY:
        return None
    arguments, is_single = list(map(code.term, call.arguments)), bits_of(call.arguments[0].type) == 32
    if name.endswith("rsqrt"):
        return _reciprocal_root(target, arguments[0], is_approximate=name != "rsqrt")
    if name in _BASES and is_single:
        return _exponential(target, arguments[0], _BASES[name])
    if name == "round":
        return code.intrinsic(name, *arguments)
    name, lanes = name + "f" * is_single, 8 * target.vector_bytes // bits_of(call.arguments[0].type)
    variant = f"_ZGV{_VARIANTS[target.vector_bytes]}N{lanes}{'v' * len(arguments)}_{name}"
    if target.has("sse2") and library_has(variant):
        return _in_pieces(lanes, partial(_call, variant, VectorType(lanes, scalar_of(call.type))), *arguments)
    result = code.by_lane(partial(_call, name, scalar_of(call.type)), *arguments)
    return arguments[0].test("uno", 0).select(2**31 - 1, result) if name.startswith("ilogb") else result


def _call(symbol: str, result: Type, *arguments: Term) -> Term:
    return arguments[0].code.call(symbol, result, *arguments, attributes=_PURE)


def _in_pieces(lanes: int, function: Callable[..., Term], *arguments: Term) -> Term:
    """`function` takes and gives `lanes` lanes. Spare lanes repeat the last, which is no slower than the others."""
    code, type_, count = arguments[0].code, arguments[0].type, lanes_of(arguments[0].type)

    def pick(first: Term, second: Term, chosen: list[int]) -> Term:
        return code.term(code.builder.shuffle(first.value, second.value, chosen))

    if not isinstance(type_, VectorType):
        single = VectorType(1, type_)
        return _in_pieces(lanes, function, *(argument.cast("bitcast", single) for argument in arguments))[0]
    spans = ([min(first + n, count - 1) for n in range(lanes)] for first in range(0, count, lanes))
    pieces = [function(*(pick(argument, argument, span) for argument in arguments)) for span in spans]
    while len(pieces) > 1:
        pieces += [code.term(undef(pieces[0].type))] * (len(pieces) % 2)
        both = list(range(2 * lanes_of(pieces[0].type)))
        pieces = [pick(low, high, both) for low, high in zip(pieces[::2], pieces[1::2], strict=True)]
    return pick(pieces[0], pieces[0], list(range(count)))


def _exponential(target: Target, x: Term, base: float) -> Term:
    """base ** x = 2 ** n * e ** rest. Inline, it saves the spills of a call, and has no slow path for underflow."""
    fma, step = partial(multiply_add, target), math.log(2, base)
    x = x.test("ogt", 129 * step).select(129 * step, x)
    x = x.test("olt", -151 * step).select(-151 * step, x)
    rounded = fma(x, 1 / step, _ROUNDER)
    twos, head = rounded - _ROUNDER, round(step * 2**12) / 2**12  # a product with `head` is exact
    rest = fma(twos, -head, x) if head == step else fma(twos, head - step, fma(twos, -head, x))
    series = [factor * math.log(base) ** power for power, factor in enumerate(_EXP_SERIES)]
    value = reduce(lambda total, factor: fma(total, rest, factor), reversed(series[:-1]), x.like(series[-1]))
    count = rounded.encoding()
    # In two steps, the scaling reaches the subnormal numbers and infinity.
    first, second = (((n + 127) << 23).cast("bitcast", x.type) for n in (count >> 1, count - (count >> 1)))
    return value * first * second


def _reciprocal_root(target: Target, x: Term, is_approximate: bool) -> Term:
    """The hardware's estimate and one step of Newton's method. Only AVX-512's is good enough for `rsqrt` itself."""
    code = x.code
    if target.vector_bytes == 64:
        lanes = 16 if lanes_of(x.type) > 8 else 8 if lanes_of(x.type) > 4 else 4
        symbol, mask = f"llvm.x86.avx512.rsqrt14.ps.{32 * lanes}", code.number(IntType(max(lanes, 8)), -1)
        estimate = _in_pieces(lanes, lambda piece: code.call(symbol, piece.type, piece, piece.like(0), mask), x)
    elif is_approximate and target.has("sse2"):
        lanes, symbol = (8, "llvm.x86.avx.rsqrt.ps.256") if target.vector_bytes == 32 else (4, "llvm.x86.sse.rsqrt.ps")
        estimate = _in_pieces(lanes, partial(_call, symbol, VectorType(lanes, FLOAT)), x)
    else:
        return 1 / code.intrinsic("sqrt", x)
    error = multiply_add(target, -(x * estimate), estimate, 1)
    is_extreme = code.intrinsic("fabs", error).test("ugt", 1)  # the estimate is 0 or infinite
    return is_extreme.select(estimate, multiply_add(target, estimate * 0.5, error, estimate))
