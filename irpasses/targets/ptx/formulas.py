"""OpenCL's library in terms of LLVM's instructions and intrinsics."""

import math
from collections.abc import Callable
from functools import reduce

from irpasses.ir import I1, I32, Call, Instruction, IntType
from irpasses.ir.code import Code, Term
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import DOUBLE, FLOAT, bits_of, is_float
from irpasses.ir.types import scalar_of
from irpasses.spmd.mangling import parameters_of
from irpasses.targets.builtins.library import library, multiply_add
from irpasses.targets.builtins.names import LIBRARY
from irpasses.targets.features import Unsupported
from irpasses.targets.ptx.elementary import OF_DOUBLES, OF_FLOATS, fma, size

_INSTRUCTIONS = (
    "abs", "add_sat", "ceil", "clz", "copysign", "fabs", "floor", "fma", "fmax", "fmin", "max", "min", "popcount",
    "rint", "sqrt", "sub_sat", "trunc",
)  # fmt: skip
"""The back end does the intrinsics of these exactly."""


def _format(x: Term) -> tuple[int, int]:
    """The bits of the fraction, and the bias of the exponent."""
    return (23, 127) if bits_of(x.type) == 32 else (52, 1023)


def _is_finite(x: Term) -> Term:
    return size(x).test("olt", math.inf)


def _exponent(x: Term) -> Term:
    """Of a finite number other than zero."""
    (fraction, bias), is_tiny = _format(x), size(x).test("olt", 2.0**-100)
    field = (size(is_tiny.select(x * 2.0**64, x)).encoding() >> fraction).to(I32) - bias
    return is_tiny.select(field - 64, field)


def _ldexp(x: Term, n: Term) -> Term:
    """Scales in three steps, the smallest first, so that only the last can round."""
    fraction, bias = _format(x)
    steps = []
    for low in (1 - bias, 2 + fraction - bias, 2 + fraction - bias):
        steps.append(library("min", library("max", n, n.like(low)), n.like(bias)))
        n = n - steps[-1]
    powers = [((step + bias).to(IntType(bits_of(x.type))) << fraction).cast("bitcast", x.type) for step in steps]
    return reduce(Term.__mul__, reversed(powers), x)


def _ilogb(x: Term) -> Term:
    return x.test("oeq", 0).select(-(2**31), _is_finite(x).select(_exponent(x), 2**31 - 1))


def _frexp(x: Term, pointer: Term) -> Term:
    exponent = (_is_finite(x) & x.test("one", 0)).select(_exponent(x) + 1, 0)
    pointer.store(exponent)
    return _ldexp(x, -exponent)


def _modf(x: Term, pointer: Term) -> Term:
    pointer.store(whole := library("trunc", x))
    return library("copysign", size(x).test("oeq", math.inf).select(0, x - whole), x)


def _fract(x: Term, pointer: Term) -> Term:
    pointer.store(whole := library("floor", x))
    below_one = library("fmin", x - whole, x.like(1 - 2.0 ** -(_format(x)[0] + 1)))
    return x.test("ueq", 0).select(x, _is_finite(x).select(below_one, library("copysign", x.like(0), x)))


def _sincos(x: Term, pointer: Term) -> Term:
    pointer.store(library("cos", x))
    return library("sin", x)


def _round(x: Term) -> Term:
    whole = library("trunc", x)
    return size(x - whole).test("oge", 0.5).select(whole + library("copysign", x.like(1), x), whole)


def _fmod(x: Term, y: Term) -> Term:
    """Long division, twenty bits at a time; every step is exact."""

    def divide(rest: Term) -> list[Term]:
        divisor = _ldexp(size(y), library("max", _exponent(rest) - _exponent(y) - 20, x.code.int32(0)))
        rest = fma(-library("floor", rest / divisor), divisor, rest)
        rest = rest.test("olt", 0).select(rest + divisor, rest)
        return [rest.test("oge", size(y)), rest]

    is_defined = _is_finite(x) & y.test("one", 0)
    (rest,) = x.code.choose(
        is_defined & size(x).test("oge", size(y)), lambda: x.code.loop([size(x)], divide), lambda: [x]
    )
    return is_defined.select(library("copysign", rest, x), math.nan)


def _nextafter(x: Term, y: Term) -> Term:
    bits = x.encoding()
    moved = (x.test("olt", y) ^ x.test("olt", 0)).select(bits + 1, bits - 1).cast("bitcast", x.type)
    moved = x.test("oeq", 0).select(library("copysign", bits.like(1).cast("bitcast", x.type), y), moved)
    return x.test("uno", y).select(x + y, x.test("oeq", y).select(y, moved))


def _by_size(name: str, predicate: str) -> Callable[[Term, Term], Term]:
    return lambda x, y: (
        size(x).test(predicate, size(y)).select(x, size(y).test(predicate, size(x)).select(y, library(name, x, y)))
    )


def _smoothstep(low: Term, high: Term, x: Term) -> Term:
    t = library("fmin", library("fmax", (x - low) / (high - low), x.like(0)), x.like(1))
    return t * t * (3 - t * 2)


def _dot(a: Term, b: Term) -> Term:
    (first, other), *rest = zip(a.lanes(), b.lanes(), strict=True)
    return reduce(lambda total, pair: multiply_add(pair[0], pair[1], total), rest, first * other)


def _scaled(x: Term) -> tuple[Term, Term]:
    """`x` times a power of two at which its squares neither overflow nor vanish, and that power."""
    largest, step = reduce(lambda a, b: library("fmax", a, b), size(x).lanes()), 2.0 ** (_format(x)[1] * 2 // 3)
    scale = largest.test("ogt", step**0.5).select(
        1 / step, largest.test("olt", step**-0.5).select(step, largest.like(1))
    )
    return x * scale, scale


def _length(x: Term) -> Term:
    x, scale = _scaled(x)
    return library("sqrt", _dot(x, x)) / scale


def _normalize(x: Term) -> Term:
    x = _scaled(x)[0]
    length = library("sqrt", _dot(x, x))
    return x / length.test("oeq", 0).select(1, length)


def _cross(a: Term, b: Term) -> Term:
    lanes = [a[(n + 1) % 3] * b[(n + 2) % 3] - a[(n + 2) % 3] * b[(n + 1) % 3] for n in range(3)]
    return a.code.join(a.type, [*lanes, lanes[0].like(0)][: len(a.lanes())])


_OF_REALS: dict[str, Callable[..., Term]] = {
    "cross": _cross,
    "degrees": lambda x: x * (180 / math.pi),
    "distance": lambda a, b: _length(a - b),
    "divide": Term.__truediv__,
    "dot": _dot,
    "fdim": lambda x, y: x.test("ole", y).select(0, x - y),
    "fmod": lambda x, y: x.code.by_lane(_fmod, x, y),
    "fract": _fract,
    "frexp": _frexp,
    "ilogb": _ilogb,
    "ldexp": _ldexp,
    "length": _length,
    "logb": lambda x: x.test("oeq", 0).select(-math.inf, _is_finite(x).select(_exponent(x).to(x.type, True), size(x))),
    "maxmag": _by_size("fmax", "ogt"),
    "minmag": _by_size("fmin", "olt"),
    "mix": lambda x, y, share: multiply_add(y - x, share, x),
    "modf": _modf,
    "nextafter": _nextafter,
    "normalize": _normalize,
    "radians": lambda x: x * (math.pi / 180),
    "recip": lambda x: 1 / x,
    "round": _round,
    "rsqrt": lambda x: 1 / library("sqrt", x),
    "sign": lambda x: x.test("one", 0).select(library("copysign", x.like(1), x), x.test("uno", x).select(0, x)),
    "sincos": _sincos,
    "smoothstep": _smoothstep,
    "step": lambda edge, x: x.test("olt", edge).select(0, x.like(1)),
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
    """The formula for a call into the library. It may call others."""
    if not isinstance(call, Call) or (name := qualified_name(call.callee)) not in LIBRARY:
        return None
    arguments, unsigned = list(map(code.term, call.arguments)), parameters_of(call.callee)[0].is_unsigned
    if name in _INSTRUCTIONS:
        kinds = LIBRARY[name]
        intrinsic = kinds.floats or (kinds.unsigned if unsigned else kinds.signed) or kinds.unsigned or kinds.signed
        return code.intrinsic(intrinsic, *arguments, *[code.number(I1, 0)] * (name in ("abs", "clz")))
    if name in _OF_INTEGERS:
        return _OF_INTEGERS[name](unsigned, *arguments)
    if (exact := name.removeprefix("half_").removeprefix("native_").removeprefix("fast_")) in _OF_REALS:
        return _OF_REALS[exact](*arguments)
    if exact == "sqrt":
        return library(exact, *arguments)
    formula = (OF_FLOATS if scalar_of(call.type) == FLOAT else OF_DOUBLES).get(exact)
    if formula is None:
        raise Unsupported(
            f"the PTX form has no '{name}' of {scalar_of(call.type)}",
            "use the OpenCL C form, for which the driver has it",
            lambda i: isinstance(i, Call) and name in qualified_name(i.callee),
        )
    doubles = [argument.to(DOUBLE) if is_float(argument.type) else argument for argument in arguments]
    return formula(*doubles).to(call.type)
