"""What an operation costs a GPU."""

from typing import NamedTuple

from irpasses.ir import I1, Call, FloatType, Instruction, IntType, Type, int_value
from irpasses.ir.instructions import DIVISIONS
from irpasses.ir.names import qualified_name
from irpasses.ir.types import scalar_of


class Price(NamedTuple):
    """In machine instructions, as NVIDIA's compiler makes them."""

    floats: float = 0
    """Sums and products of floats, and whatever else runs at the full rate."""
    integers: float = 0
    """With comparisons, selects and extrema, which share their unit."""
    doubles: float = 0
    special: float = 0
    """Conversions, bit counts, and the first guesses at a quotient, a root or a logarithm."""


_FREE = ("phi", "bitcast", "trunc", "extractelement", "insertelement", "freeze", "alloca", "fneg", "fabs", "ptrtoint")
_SUMS = ("fadd", "fsub", "fmul", "fma", "fmuladd", "mad")
_EXTREMA = ("fmin", "fmax", "minnum", "maxnum", "fmin_common", "fmax_common")
_SPECIAL = ("sitofp", "uitofp", "fptosi", "fptoui", "fpext", "fptrunc", "floor", "ceil", "rint", "rsqrt")
_BIT_COUNTS = ("ctpop", "ctlz", "cttz", "popcount", "clz", "ctz", "bitreverse")
_ITERATED = ("fdiv", "sqrt", "frem", "fmod")
_PLAIN = ("load", "store", "br", "ret", "call")


def _name_of(instruction: Instruction) -> str:
    """Its opcode, or the function of LLVM or of the maths library that it calls."""
    name = qualified_name(instruction.callee) if isinstance(instruction, Call) else instruction.opcode
    if name.startswith("llvm."):
        return name.split(".")[1]
    return name.removeprefix("__spirv_ocl_") if name.startswith("__spirv_ocl_") else instruction.opcode


def price_of(instruction: Instruction) -> Price:
    name = _name_of(instruction)
    type_ = scalar_of(instruction.operands[0].type if name in ("icmp", "fcmp") else instruction.type)
    words = 1 + _is_long(type_)
    if name in _FREE or (name == "getelementptr" and int_value(instruction.operands[-1]) is not None):
        return Price()
    if name in _PLAIN or name == "mul":
        return Price(floats=words if name == "mul" else 1)
    if name in _SPECIAL or name in _BIT_COUNTS or name.startswith(("native_", "half_")):
        return Price(special=1, doubles=6 * (name == "rsqrt" and words > 1))
    if name in DIVISIONS:
        return Price(2, 2) if int_value(instruction.rhs) is not None else Price(8 * words, 10 * words, special=3)
    if name in ("add", "sub", "shl", "getelementptr"):  # either unit does these, and most long ones are addresses
        return Price(0.5, 0.5)
    if name == "select" or not isinstance(type_, FloatType):
        return Price(integers=0.5 if type_ == I1 or name in ("zext", "sext") else words)
    return _of_doubles(name) if words > 1 else _of_floats(name)


def _is_long(type_: Type) -> bool:
    return isinstance(type_, IntType | FloatType) and type_.bits > 32


def _of_floats(name: str) -> Price:
    if name in _SUMS:
        return Price(floats=1)
    if name in (*_EXTREMA, "fcmp", "copysign"):
        return Price(integers=1)
    return Price(8, 2, special=1) if name in (*_ITERATED, "exp", "exp2") else Price(16, 8, special=1)


def _of_doubles(name: str) -> Price:
    if name in (*_SUMS, "fcmp"):
        return Price(doubles=1)
    if name in (*_EXTREMA, "copysign"):
        return Price(1, 3, 1)
    # A quotient or a root may call a slow routine, so it overlaps with nothing. It is priced at twice its length.
    return Price(20, 10, 8, 1) if name in _ITERATED else Price(20, 10, 20, 1)
