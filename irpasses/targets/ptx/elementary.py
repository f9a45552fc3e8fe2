"""Elementary functions of doubles. Those of floats are these, rounded, and so within one unit in the last place."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce

from irpasses.ir import I32, I64
from irpasses.ir.code import Term
from irpasses.ir.numbers import DOUBLE
from irpasses.targets.builtins.arithmetic import sign_bit
from irpasses.targets.builtins.library import library

# Each constant with what its rounding to a double left out.
_LN2 = (math.log(2), 2.3190468138462996e-17)
_LN10 = (math.log(10), -2.1707562233822494e-16)
_TWO_OVER_PI = 0xA2F9836E4E441529FC2757D1F534DDC0DB6295993C439041FE5163ABDEBBC561
"""The first 256 bits of its fraction."""
_CHUNK_BITS = 29
"""With the 24 of a float, these fill a double exactly."""


def fma(a: Term, b: Term | float, c: Term | float) -> Term:
    return library("fma", a, a.like(b), a.like(c))


def size(x: Term) -> Term:
    return library("fabs", x)


def _root(x: Term) -> Term:
    return library("sqrt", x)


def _with_sign(magnitude: Term, model: Term) -> Term:
    return library("copysign", magnitude, model)


def _series(x: Term, coefficients: Sequence[float]) -> Term:
    return reduce(lambda total, c: fma(total, x, c), reversed(coefficients[:-1]), x.like(coefficients[-1]))


def _bounded(x: Term, limit: float) -> Term:
    """Keeps NaN."""
    return x.test("ogt", limit).select(limit, x.test("olt", -limit).select(-limit, x))


def _exponential(x: Term, log_of_base: tuple[float, float]) -> Term:
    x = _bounded(x, 760 / log_of_base[0])
    twos = library("rint", x * (log_of_base[0] / _LN2[0]))
    product = x * log_of_base[0]
    error = fma(x, log_of_base[1], fma(x, log_of_base[0], -product))
    rest = fma(twos, -_LN2[1], fma(twos, -_LN2[0], product)) + error
    count = x.test("uno", x).select(0, twos).to(I64, signed=True)
    half = count.op("ashr", 1)  # in two steps, the scaling reaches the subnormal numbers
    first, second = (((n + 1023) << 52).cast("bitcast", x.type) for n in (half, count - half))
    return _series(rest, [1 / math.factorial(n) for n in range(14)]) * first * second


def exp(x: Term) -> Term:
    return _exponential(x, (1.0, 0.0))


def _logarithm(x: Term, of_two: tuple[float, float], of_e: float) -> Term:
    is_tiny = x.test("olt", 2.0**-1000)
    bits = is_tiny.select(x * 2.0**100, x).encoding()
    twos = (bits - 0x3FE6A09E667F3BCD).op("ashr", 52)  # leaves a fraction between sqrt(1/2) and sqrt(2)
    excess = (bits - (twos << 52)).cast("bitcast", x.type) - 1
    ratio = excess / (excess + 2)
    tail = _series(ratio * ratio, [2 / (2 * n + 3) for n in range(11)]) * ratio * ratio
    natural = fma(ratio, tail - excess, excess)
    count = is_tiny.select(twos - 100, twos).to(DOUBLE, signed=True)
    result = fma(count, of_two[0], fma(count, of_two[1], natural * of_e))
    special = x.test("oeq", 0).select(-math.inf, x.test("olt", 0).select(math.nan, x))
    return (x.test("ogt", 0) & x.test("olt", math.inf)).select(result, special)


def log(x: Term) -> Term:
    return _logarithm(x, _LN2, 1.0)


def _expm1(x: Term) -> Term:
    return size(x).test("olt", 1e-5).select(x * fma(x, 0.5, 1), exp(x) - 1)


def _log1p(x: Term) -> Term:
    return size(x).test("olt", 1e-5).select(x * fma(x, -0.5, 1), log(x + 1))


def _tanh(x: Term) -> Term:
    grown = _expm1(_bounded(size(x), 20) * 2)
    return _with_sign(grown / (grown + 2), x)


def _quarter_turns(x: Term) -> tuple[Term, Term]:
    """A float angle as a whole number of quarter turns and the rest, exactly however large it is."""
    whole, rest = x.like(0), x.like(0)
    for end in range(_CHUNK_BITS, 8 * _CHUNK_BITS, _CHUNK_BITS):
        chunk = Fraction(_TWO_OVER_PI >> 256 - end & (1 << _CHUNK_BITS) - 1, 1 << end)
        part = x * float(chunk)
        part = fma(library("rint", part * 0.25), -4, part)
        turns = library("rint", rest + part)
        whole, rest = whole + turns, rest - turns + part
    return whole, x.test("oeq", 0).select(x, rest)


def _half_turns(x: Term) -> tuple[Term, Term]:
    quarters = fma(library("rint", x * 0.5), -4, x * 2)
    whole = library("rint", quarters)
    return whole, x.test("oeq", 0).select(x, quarters - whole)


def _sine(turns: tuple[Term, Term], ahead: int = 0) -> Term:
    whole, rest = turns
    quadrant, angle = whole.test("uno", whole).select(0, whole).to(I32, signed=True) + ahead, rest * (math.pi / 2)
    sine, cosine = (
        _series(angle * angle, [(-1) ** n / math.factorial(2 * n + odd) for n in range(7)]) for odd in (1, 0)
    )
    value = (quadrant & 1).test("ne", 0).select(cosine, sine * angle)
    return (quadrant & 2).test("ne", 0).select(-value, value)


def _tangent(turns: tuple[Term, Term]) -> Term:
    return _sine(turns) / _sine(turns, 1)


def _atan2(y: Term, x: Term) -> Term:
    is_steep = size(y).test("ogt", size(x))
    slope = is_steep.select(size(x), size(y)) / is_steep.select(size(y), size(x))
    slope = size(x).test("oeq", size(y)).select(x.test("oeq", 0).select(0, x.like(1)), slope)
    for _ in range(2):  # each halves the angle
        slope = slope / (_root(fma(slope, slope, 1)) + 1)
    angle = _series(slope * slope, [4 * (-1) ** n / (2 * n + 1) for n in range(8)]) * slope
    angle = is_steep.select(math.pi / 2 - angle, angle)
    return _with_sign(sign_bit(x).select(math.pi - angle, angle), y)


def _asin(x: Term) -> Term:
    return _atan2(x, _root((1 - x) * (x + 1)))


def _acos(x: Term) -> Term:
    return _atan2(_root((1 - x) * (x + 1)), x)


def _signed_power(x: Term, exponent: Term, is_odd: Term, is_real: Term) -> Term:
    is_one = exponent.test("oeq", 0) | size(x).test("oeq", 1) & (x.test("ogt", 0) | exponent.test("ord", exponent))
    magnitude = is_one.select(1, exp(exponent * log(size(x))))
    is_complex = x.test("olt", 0) & x.test("ogt", -math.inf) & ~is_real
    return is_complex.select(math.nan, is_odd.select(_with_sign(magnitude, x), magnitude))


def _pow(x: Term, y: Term) -> Term:
    is_whole = library("rint", y).test("oeq", y)
    return _signed_power(x, y, is_whole & library("rint", y * 0.5).test("one", y * 0.5), is_whole)


def _rootn(x: Term, n: Term) -> Term:
    is_odd = (n & 1).test("ne", 0)
    root = _signed_power(x, 1 / n.to(DOUBLE, signed=True), is_odd, is_odd)
    return (n.test("eq", 0) | x.test("olt", 0) & ~is_odd).select(math.nan, root)


def _erf(x: Term) -> Term:
    x = _bounded(x, 4)
    coefficients = [2**n / math.prod(range(1, 2 * n + 2, 2)) for n in range(60)]
    return _series(x * x, coefficients) * x * exp(-x * x) * (2 / math.sqrt(math.pi))


def _hypot(x: Term, y: Term) -> Term:
    is_infinite = size(x).test("oeq", math.inf) | size(y).test("oeq", math.inf)
    return is_infinite.select(math.inf, _root(fma(x, x, y * y)))


OF_DOUBLES: dict[str, Callable[..., Term]] = {
    "exp": exp,
    "exp2": lambda x: _exponential(x, _LN2),
    "exp10": lambda x: _exponential(x, _LN10),
    "log": log,
    "log2": lambda x: _logarithm(x, (1.0, 0.0), math.log2(math.e)),
    "log10": lambda x: _logarithm(x, (math.log10(2), -2.8037281277851704e-18), math.log10(math.e)),
}
"""These are as accurate as OpenCL asks for doubles too."""

OF_FLOATS: dict[str, Callable[..., Term]] = {
    **OF_DOUBLES,
    "acos": _acos,
    "acosh": lambda x: log(x + _root(x - 1) * _root(x + 1)),
    "acospi": lambda x: _acos(x) / math.pi,
    "asin": _asin,
    "asinh": lambda x: size(x).test("olt", 1e-5).select(x, _with_sign(log(size(x) + _root(fma(x, x, 1))), x)),
    "asinpi": lambda x: _asin(x) / math.pi,
    "atan": lambda x: _atan2(x, x.like(1)),
    "atan2": _atan2,
    "atan2pi": lambda y, x: _atan2(y, x) / math.pi,
    "atanh": lambda x: (_log1p(x) - _log1p(-x)) * 0.5,
    "atanpi": lambda x: _atan2(x, x.like(1)) / math.pi,
    "cbrt": lambda x: _with_sign(exp(log(size(x)) / 3), x),
    "cos": lambda x: _sine(_quarter_turns(x), 1),
    "cosh": lambda x: (exp(x) + exp(-x)) * 0.5,
    "cospi": lambda x: _sine(_half_turns(x), 1) + 0,
    "erf": _erf,
    "expm1": _expm1,
    "hypot": _hypot,
    "log1p": _log1p,
    "pow": _pow,
    "pown": lambda x, n: _pow(x, n.to(DOUBLE, signed=True)),
    "powr": lambda x, y: exp(y * log(x)),
    "rootn": _rootn,
    "sin": lambda x: _sine(_quarter_turns(x)),
    "sinh": lambda x: (_expm1(x) - _expm1(-x)) * 0.5,
    "sinpi": lambda x: _sine(_half_turns(x)),
    "tan": lambda x: _tangent(_quarter_turns(x)),
    "tanh": _tanh,
    "tanpi": lambda x: _tangent(_half_turns(x)),
}
