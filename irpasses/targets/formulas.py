"""OpenCL's library for a device that has only C's, in terms of that and of LLVM's intrinsics."""

import math
from collections.abc import Callable
from functools import reduce

from irpasses.ir import I1, I32, Call, Function, Instruction, IntType, Module
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import DOUBLE, bits_of
from irpasses.ir.types import scalar_of
from irpasses.spmd.mangling import parameters_of
from irpasses.targets.builtins.arithmetic import sign_bit
from irpasses.targets.builtins.library import library, multiply_add
from irpasses.targets.builtins.names import LIBRARY

_INSTRUCTIONS = (
    "abs", "add_sat", "ceil", "clz", "copysign", "fabs", "floor", "fma", "fmax", "fmin", "max", "min", "popcount",
    "rint", "round", "sqrt", "sub_sat", "trunc",
)  # fmt: skip
"""LLVM does the intrinsics of these exactly."""


def _format(x: Term) -> tuple[int, int]:
    """The bits of the fraction, and the bias of the exponent."""
    return (23, 127) if bits_of(x.type) == 32 else (52, 1023)


def _fabs(x: Term) -> Term:
    return library("fabs", x)


def _is_finite(x: Term) -> Term:
    return _fabs(x).test("olt", math.inf)


def _is_whole(x: Term) -> Term:
    return library("floor", x).test("oeq", x)


def _modf(x: Term, pointer: Term) -> Term:
    pointer.store(whole := library("trunc", x))
    return library("copysign", _fabs(x).test("oeq", math.inf).select(0, x - whole), x)


def _fract(x: Term, pointer: Term) -> Term:
    pointer.store(whole := library("floor", x))
    below_one = library("fmin", x - whole, x.like(1 - 2.0 ** -(_format(x)[0] + 1)))
    return x.test("ueq", 0).select(x, _is_finite(x).select(below_one, library("copysign", x.like(0), x)))


def _sincos(x: Term, pointer: Term) -> Term:
    pointer.store(library("cos", x))
    return library("sin", x)


def _lgamma_r(x: Term, pointer: Term) -> Term:
    """The gamma function is negative at -0, and between negative whole numbers of which the lower is odd."""
    is_negative = sign_bit(x) & (x.test("oeq", 0) | ~_is_whole(x) & ~_is_whole(library("floor", x) * 0.5))
    pointer.store(is_negative.select(-1, x.like(1)).to(I32, signed=True))
    return library("lgamma", x)


def _remquo(x: Term, y: Term, pointer: Term) -> Term:
    """OpenCL asks for seven bits of the quotient, and C gives three."""
    result, divisor = library("remainder", x, y), _fabs(y)
    rest = library("fmod", _fabs(x), divisor * 128)
    quotient = library("rint", rest / divisor - sign_bit(x).select(-result, result) / divisor)
    low_bits = result.test("uno", result).select(0, quotient).to(I32, signed=True) & 127
    pointer.store((sign_bit(x) ^ sign_bit(y)).select(-low_bits, low_bits))
    return result


def _pown(x: Term, n: Term) -> Term:
    """A float cannot hold every `n`."""
    return library("pow", x.to(DOUBLE), n.to(DOUBLE, signed=True)).to(x.type)


def _powr(x: Term, y: Term) -> Term:
    is_limit = y.test("oeq", 0) & (x.test("oeq", 0) | ~_is_finite(x)) | x.test("oeq", 1) & ~_is_finite(y)
    return (x.test("ult", 0) | is_limit).select(math.nan, library("pow", _fabs(x), y))


def _rootn(x: Term, n: Term) -> Term:
    magnitude, degree, is_odd = _fabs(x).to(DOUBLE), n.to(DOUBLE, signed=True), (n & 1).test("ne", 0)
    root = library("pow", magnitude, 1 / degree)
    if scalar_of(x.type) == DOUBLE:  # make up for the rounding of 1 / n
        error = library("fma", -1 / degree, degree, degree.like(1)) / degree
        corrected = library("fma", root, error * library("log", magnitude), root)
        root = _is_finite(corrected).select(corrected, root)
    root = root.to(x.type)
    is_undefined = n.test("eq", 0) | x.test("olt", 0) & ~is_odd
    return is_undefined.select(math.nan, is_odd.select(library("copysign", root, x), root))


def _by_size(name: str, predicate: str) -> Callable[[Term, Term], Term]:
    return lambda x, y: (
        _fabs(x).test(predicate, _fabs(y)).select(x, _fabs(y).test(predicate, _fabs(x)).select(y, library(name, x, y)))
    )


def _smoothstep(low: Term, high: Term, x: Term) -> Term:
    t = library("fmin", library("fmax", (x - low) / (high - low), x.like(0)), x.like(1))
    return t * t * (3 - t * 2)


def _dot(a: Term, b: Term) -> Term:
    (first, other), *rest = zip(a.lanes(), b.lanes(), strict=True)
    return reduce(lambda total, pair: multiply_add(pair[0], pair[1], total), rest, first * other)


def _scaled(x: Term) -> tuple[Term, Term]:
    """`x` times a power of two at which its squares neither overflow nor vanish, and that power."""
    largest, step = reduce(lambda a, b: library("fmax", a, b), _fabs(x).lanes()), 2.0 ** (_format(x)[1] * 2 // 3)
    scale = largest.test("ogt", step**0.5).select(
        1 / step, largest.test("olt", step**-0.5).select(step, largest.like(1))
    )
    return x * scale, scale


def _length(x: Term) -> Term:
    x, scale = _scaled(x)
    return library("sqrt", _dot(x, x)) / scale


def _normalize(x: Term) -> Term:
    """If some lanes are infinite, they alone give the direction."""
    is_infinite = _fabs(x).test("oeq", math.inf)
    direction = is_infinite.select(library("copysign", x.like(1), x), x * 0)
    x = reduce(Term.__or__, is_infinite.lanes()).select(direction, _scaled(x)[0])
    length = library("sqrt", _dot(x, x))
    return x / length.test("oeq", 0).select(1, length)


def _cross(a: Term, b: Term) -> Term:
    lanes = [a[(n + 1) % 3] * b[(n + 2) % 3] - a[(n + 2) % 3] * b[(n + 1) % 3] for n in range(3)]
    return a.code.join(a.type, [*lanes, lanes[0].like(0)][: len(a.lanes())])


_OF_REALS: dict[str, Callable[..., Term]] = {
    "acospi": lambda x: library("acos", x) / math.pi,
    "asinpi": lambda x: library("asin", x) / math.pi,
    "atan2pi": lambda y, x: library("atan2", y, x) / math.pi,
    "atanpi": lambda x: library("atan", x) / math.pi,
    "cross": _cross,
    "degrees": lambda x: x * (180 / math.pi),
    "distance": lambda a, b: _length(a - b),
    "divide": Term.__truediv__,
    "dot": _dot,
    "fdim": lambda x, y: x.test("ole", y).select(0, x - y),
    "fract": _fract,
    "length": _length,
    "lgamma_r": _lgamma_r,
    "maxmag": _by_size("fmax", "ogt"),
    "minmag": _by_size("fmin", "olt"),
    "mix": lambda x, y, share: multiply_add(y - x, share, x),
    "modf": _modf,
    "normalize": _normalize,
    "pown": _pown,
    "powr": _powr,
    "radians": lambda x: x * (math.pi / 180),
    "recip": lambda x: 1 / x,
    "remquo": _remquo,
    "rootn": _rootn,
    "rsqrt": lambda x: 1 / library("sqrt", x),
    "sign": lambda x: x.test("one", 0).select(library("copysign", x.like(1), x), x.test("uno", x).select(0, x)),
    "sincos": _sincos,
    "smoothstep": _smoothstep,
    "step": lambda edge, x: x.test("olt", edge).select(0, x.like(1)),
    "tanpi": lambda x: library("sinpi", x) / library("cospi", x),
}


def _doubled(unsigned: bool, *terms: Term) -> list[Term]:
    return [term.to(IntType(2 * bits_of(term.type)), not unsigned) for term in terms]


def _mul_hi(unsigned: bool, a: Term, b: Term) -> Term:
    return (Term.__mul__(*_doubled(unsigned, a, b)) >> bits_of(a.type)).to(a.type)


def _mad_sat(unsigned: bool, a: Term, b: Term, c: Term) -> Term:
    x, y, z = _doubled(unsigned, a, b, c)
    total, high = x * y + z, (1 << bits_of(a.type) - (not unsigned)) - 1
    total = total.test("ugt" if unsigned else "sgt", high).select(high, total)
    return (total if unsigned else total.test("slt", ~high).select(~high, total)).to(a.type)


def _halved(unsigned: bool, x: Term) -> Term:
    return x.op("lshr" if unsigned else "ashr", 1)


_OF_INTEGERS: dict[str, Callable[..., Term]] = {
    "abs_diff": lambda u, a, b: library("max", a, b, unsigned=u) - library("min", a, b, unsigned=u),
    "clamp": lambda u, x, low, high: library("min", library("max", x, low, unsigned=u), high, unsigned=u),
    "hadd": lambda u, a, b: (a & b) + _halved(u, a ^ b),
    "mad24": lambda u, a, b, c: a * b + c,
    "mad_hi": lambda u, a, b, c: _mul_hi(u, a, b) + c,
    "mad_sat": _mad_sat,
    "mul24": lambda u, a, b: a * b,
    "mul_hi": _mul_hi,
    "rhadd": lambda u, a, b: (a | b) - _halved(u, a ^ b),
}


def write_out(code: Code, call: Instruction) -> Term | None:
    """The formula for a call into the library, which may call others; None if a maths library has the function."""
    if not isinstance(call, Call) or (name := qualified_name(call.callee)) not in LIBRARY:
        return None
    arguments, unsigned = list(map(code.term, call.arguments)), parameters_of(call.callee)[0].is_unsigned
    if name in _INSTRUCTIONS:
        kinds = LIBRARY[name]
        intrinsic = kinds.floats or (kinds.unsigned if unsigned else kinds.signed) or kinds.unsigned or kinds.signed
        return code.intrinsic(intrinsic, *arguments, *[code.number(I1, 0)] * (name in ("abs", "clz")))
    if name in _OF_INTEGERS:
        return _OF_INTEGERS[name](unsigned, *arguments)
    exact = name.removeprefix("half_").removeprefix("native_").removeprefix("fast_")
    if exact in _OF_REALS:
        return _OF_REALS[exact](*arguments)
    return None if exact == name else library(exact, *arguments)


def write_out_library(module: Module, kernel: Function) -> None:
    """Leave only calls of the functions that C has too, of `exp10`, and of `sinpi` and `cospi`."""
    while rewrite(module, kernel, write_out):
        pass
