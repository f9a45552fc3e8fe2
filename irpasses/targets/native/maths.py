"""C's maths functions. Each has one implementation for every number of lanes, so all schedules give the same bits."""

from functools import partial

from irpasses.hardware.target import Target
from irpasses.ir import Call, Instruction, IntType, Type, VectorType
from irpasses.ir.code import Code, Term
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import DOUBLE, FLOAT, bits_of, lanes_of
from irpasses.ir.types import scalar_of
from irpasses.targets.builtins.names import LIBRARY
from irpasses.targets.kernels import InstructionPass
from irpasses.targets.native.elementary import LOGS_OF_BASES, exponential, hyperbolic_tangent, logarithm
from irpasses.targets.native.machine import library_has
from irpasses.targets.native.pieces import in_pieces
from irpasses.targets.native.rounding import multiply_add

_VARIANTS = {16: "b", 32: "d", 64: "e"}
"""The letters of x86's vector function ABI, by the bytes of a vector."""
_PURE = ("nounwind", "willreturn", "nobuiltin", "memory(none)")
_NEAR_THEIR_BOUNDS = ("cbrt", "expm1", "log1p")
"""The vector library promises 4 units in the last place. SYCL asks more of these."""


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
    if name[:3] == "exp" and name[3:] in LOGS_OF_BASES:
        return exponential(target, arguments[0], LOGS_OF_BASES[name[3:]])
    if name[:3] == "log" and name[3:] in LOGS_OF_BASES and is_single:
        return logarithm(target, arguments[0], LOGS_OF_BASES[name[3:]])
    if name == "tanh" and is_single:
        return hyperbolic_tangent(target, arguments[0])
    if name == "round":
        return code.intrinsic(name, *arguments)
    if name in _NEAR_THEIR_BOUNDS and is_single:
        return _from_library(target, name, DOUBLE, arguments[0].to(DOUBLE)).to(FLOAT)
    result = _from_library(target, name + "f" * is_single, scalar_of(call.type), *arguments)
    return arguments[0].test("uno", 0).select(2**31 - 1, result) if name == "ilogb" else result


def _from_library(target: Target, name: str, result: Type, *arguments: Term) -> Term:
    lanes = 8 * target.vector_bytes // bits_of(arguments[0].type)
    variant = f"_ZGV{_VARIANTS[target.vector_bytes]}N{lanes}{'v' * len(arguments)}_{name}"
    if target.has("sse2") and library_has(variant):
        return in_pieces(lanes, partial(_call, variant, VectorType(lanes, result)), *arguments)
    return arguments[0].code.by_lane(partial(_call, name, result), *arguments)


def _call(symbol: str, result: Type, *arguments: Term) -> Term:
    return arguments[0].code.call(symbol, result, *arguments, attributes=_PURE)


def _reciprocal_root(target: Target, x: Term, is_approximate: bool) -> Term:
    """The hardware's estimate and one step of Newton's method. Only AVX-512's is good enough for `rsqrt` itself."""
    code = x.code
    if target.vector_bytes == 64:
        lanes = 16 if lanes_of(x.type) > 8 else 8 if lanes_of(x.type) > 4 else 4
        symbol, mask = f"llvm.x86.avx512.rsqrt14.ps.{32 * lanes}", code.number(IntType(max(lanes, 8)), -1)
        estimate = in_pieces(lanes, lambda piece: code.call(symbol, piece.type, piece, piece.like(0), mask), x)
    elif is_approximate and target.has("sse2"):
        lanes, symbol = (8, "llvm.x86.avx.rsqrt.ps.256") if target.vector_bytes == 32 else (4, "llvm.x86.sse.rsqrt.ps")
        estimate = in_pieces(lanes, partial(_call, symbol, VectorType(lanes, FLOAT)), x)
    else:
        return 1 / code.intrinsic("sqrt", x)
    error = multiply_add(target, -(x * estimate), estimate, 1)
    is_extreme = code.intrinsic("fabs", error).test("ugt", 1)  # the estimate is 0 or infinite
    return is_extreme.select(estimate, multiply_add(target, estimate * 0.5, error, estimate))
