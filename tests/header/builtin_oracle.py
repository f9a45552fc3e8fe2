"""What each builtin must give, from mpmath and from SYCL's definitions. Nothing here is shared with the header."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import mpmath as mp
import numpy as np

NAN, INF = math.nan, math.inf


class Real(NamedTuple):
    """`exact` serves for finite arguments other than zero, unless it has no real value; `edge` for the rest."""

    ulps: float
    edge: Callable
    exact: Callable | None = None
    arguments: str = "x"
    """Some of x, y and z, which are reals, and n, an int."""
    keeps_sign_of_zero: bool = True


def _c(name, ulps, exact=None, arguments="x", numpy_name=None):
    edge = getattr(np, numpy_name or name.replace("a", "arc", name.startswith("a")))
    return {name: Real(ulps, edge, exact or getattr(mp, name), arguments)}


def _over_pi(name, ulps, arguments="x"):
    exact, edge = getattr(mp, name), getattr(np, f"arc{name[1:]}")
    return {f"{name}pi": Real(ulps, lambda *a: edge(*a) / np.pi, lambda *a: exact(*a) / mp.pi, arguments)}


def _exactly(function, arguments="x", keeps_sign_of_zero=True):
    return Real(0, function, None, arguments, keeps_sign_of_zero)


def _is_pole(x):
    return x <= 0 and x == np.floor(x)


def _gamma_edge(x):
    return np.divide(1, x) if x == 0 else NAN if _is_pole(x) else x


def _sinpi_edge(x):
    return math.copysign(0, x) if math.isfinite(x) else NAN


def _cospi_edge(x):
    return NAN if not math.isfinite(x) else float(x == 0)


def _tanpi_edge(x):
    sine, cosine = (float(f(x)) if math.isfinite(x) else NAN for f in (mp.sinpi, mp.cospi))
    return np.divide(sine or math.copysign(0, x), cosine)


def _powr(x, y):
    is_limit = (y == 0 and x in (0, INF)) or (x == 1 and math.isinf(y))
    return NAN if x < 0 or is_limit or math.isnan(x) or math.isnan(y) else np.power(abs(x), y)


def _rootn(x, n, power=np.power):
    if n == 0 or (x < 0 and n % 2 == 0):
        return NAN
    return power(abs(x), 1 / (mp.mpf(n) if power is mp.power else n)) * (math.copysign(1, x) if n % 2 else 1)


def _by_size(choose, fallback):
    return lambda x, y: choose(x, y, key=abs) if abs(x) < abs(y) or abs(y) < abs(x) else fallback(x, y)


def _remainder(x, y):
    return NAN if math.isinf(x) or y == 0 else math.remainder(x, y)


def _logb(x):
    return -INF if x == 0 else math.frexp(x)[1] - 1 if math.isfinite(x) else abs(x)


def _round(x):
    return math.copysign(math.floor(abs(Fraction(x)) + Fraction(1, 2)), x) if math.isfinite(x) else x


def _ordinary(function, arguments, ulps=4):
    """SYCL gives these no error bound and no special cases, so they are held to their formula on small numbers."""
    return Real(ulps, lambda *a: None, lambda *a: function(*a) if all(0.2 < v < 4 for v in a) else None, arguments)


def _fma_edge(x, y, z):
    if not (math.isfinite(x) and math.isfinite(y) and x and y):
        return x * y + z
    return z if not math.isfinite(z) else 0.0 if z else mp.fmul(x, y, exact=True)


def _smoothstep(x, y, z):
    t = min(max((z - x) / (y - x), 0), 1) if x < y else None
    return None if t is None else t * t * (3 - 2 * t)


def _unless_nan(function):
    return lambda *a: None if any(map(math.isnan, a)) else function(*a)


# The bounds are those of OpenCL's full profile, to which SYCL refers. None stands for a result that is not specified.
REALS = {
    **_c("acos", 4), **_c("acosh", 4), **_c("asin", 4), **_c("asinh", 4), **_c("atan", 5), **_c("atanh", 5),
    **_c("atan2", 6, arguments="xy"), **_c("cos", 4), **_c("cosh", 4), **_c("sin", 4), **_c("sinh", 4), **_c("tan", 5),
    **_c("tanh", 5), **_c("exp", 3), **_c("expm1", 3), **_c("log", 3), **_c("log10", 3), **_c("log1p", 2),
    **_c("sqrt", 3), **_c("hypot", 4, arguments="xy"), **_c("pow", 16, mp.power, "xy", "float_power"),
    **_c("exp2", 3, lambda x: 2**x), **_c("log2", 3, lambda x: mp.log(x, 2)),
    **_c("cbrt", 2, lambda x: mp.sign(x) * mp.cbrt(abs(x))),
    **_c("degrees", 2), **_c("radians", 2),
    **_over_pi("acos", 5), **_over_pi("asin", 5), **_over_pi("atan", 5), **_over_pi("atan2", 6, "xy"),
    "exp10": Real(3, lambda x: np.power(10.0, x), lambda x: 10**x),
    "rsqrt": Real(2, lambda x: 1 / np.sqrt(x), lambda x: 1 / mp.sqrt(x)),
    "erf": Real(16, math.erf, mp.erf),
    "erfc": Real(16, math.erfc, lambda x: mp.erfc(max(min(x, 99), -99))),
    "tgamma": Real(16, _gamma_edge, lambda x: NAN if _is_pole(x) else mp.gamma(min(x, 999))),
    "lgamma": Real(64, lambda x: abs(x) or INF, lambda x: mp.loggamma(x) if x > 0 else None, keeps_sign_of_zero=False),
    "sinpi": Real(4, _sinpi_edge, mp.sinpi),
    "cospi": Real(4, _cospi_edge, mp.cospi),
    "tanpi": Real(6, _tanpi_edge, lambda x: mp.sinpi(x) / mp.cospi(x) if mp.cospi(x) else NAN),
    "powr": Real(16, _powr, lambda x, y: mp.power(x, y) if x > 0 else NAN, "xy"),
    "pown": Real(16, lambda x, n: np.power(x, float(n)), mp.power, "xn"),
    "rootn": Real(16, _rootn, lambda x, n: _rootn(x, n, mp.power), "xn"),
    "ldexp": Real(0, np.ldexp, mp.ldexp, "xn"),
    "fma": Real(0, _fma_edge, lambda x, y, z: x * y + z, "xyz"),
    "fdim": Real(0, lambda x, y: 0.0 if x <= y else x - y, lambda x, y: max(x - y, 0), "xy"),
    **{name: _exactly(getattr(np, name)) for name in ("ceil", "floor", "trunc", "rint", "fabs", "abs")},
    "round": _exactly(_round),
    "logb": _exactly(_logb),
    "ilogb": _exactly(lambda x: _logb(x) if x and math.isfinite(x) else None),
    "copysign": _exactly(math.copysign, "xy"),
    "fmod": _exactly(np.fmod, "xy"),
    "remainder": _exactly(_remainder, "xy"),
    "fmax": _exactly(np.fmax, "xy", False),
    "fmin": _exactly(np.fmin, "xy", False),
    "maxmag": _exactly(_by_size(max, np.fmax), "xy", False),
    "minmag": _exactly(_by_size(min, np.fmin), "xy", False),
    "max": _exactly(_unless_nan(lambda x, y: y if x < y else x), "xy"),
    "min": _exactly(_unless_nan(lambda x, y: y if y < x else x), "xy"),
    "clamp": _exactly(lambda x, y, z: np.fmin(np.fmax(x, y), z) if y <= z else None, "xyz", False),
    "step": _exactly(lambda x, y: float(not y < x), "xy"),
    "sign": _exactly(lambda x: 0.0 if math.isnan(x) else x and math.copysign(1, x)),
    "mad": _ordinary(lambda x, y, z: x * y + z, "xyz"),
    "mix": _ordinary(lambda x, y, z: x + (y - x) * z if z < 1 else None, "xyz", 16),
    "smoothstep": _ordinary(_smoothstep, "xyz", 16),
    **{name: _exactly(getattr(np, name)) for name in ("isfinite", "isinf", "isnan", "signbit")},
    "isequal": _exactly(np.equal, "xy"),
    "isnotequal": _exactly(np.not_equal, "xy"),
    "isgreater": _exactly(np.greater, "xy"),
    "isgreaterequal": _exactly(np.greater_equal, "xy"),
    "isless": _exactly(np.less, "xy"),
    "islessequal": _exactly(np.less_equal, "xy"),
    "islessgreater": _exactly(lambda x, y: x < y or x > y, "xy"),
    "isordered": _exactly(lambda x, y: x == x and y == y, "xy"),
    "isunordered": _exactly(lambda x, y: x != x or y != y, "xy"),
}  # fmt: skip


def of_type(dtype):
    """The builtins whose result depends on the type's format, and both results of those that have two."""
    number, bits = np.dtype(dtype).type, f"u{np.dtype(dtype).itemsize}"

    def fraction(x):
        below_one = np.nextafter(number(1), number(0))
        if x == 0 or not math.isfinite(x):
            return math.copysign(0, x) if math.isinf(x) else x
        return min(number(x - np.floor(x)), below_one)

    def sign_of_gamma(x):
        return None if _is_pole(x) or x != x else 1 if x > 0 else (-1) ** math.floor(x % 2)

    def select_bits(*numbers):
        x, y, z = (np.array(value, dtype).view(bits) for value in numbers)
        return (x & ~z | y & z).view(dtype)

    def low_quotient_bits(x, y):
        if not (math.isfinite(x) and math.isfinite(y) and y):
            return None
        return abs(round(Fraction(x) / Fraction(y))) % 8

    return {
        "nextafter": _exactly(lambda x, y: y if x == y else np.nextafter(number(x), number(y)), "xy"),
        "isnormal": _exactly(lambda x: np.finfo(dtype).tiny <= abs(x) < INF),
        "bitselect": _exactly(_unless_nan(select_bits), "xyz"),
        "fract": _exactly(fraction),
        "fract second": _exactly(np.floor),
        "modf": _exactly(lambda x: math.modf(x)[0]),
        "modf second": _exactly(np.trunc),
        "frexp": _exactly(lambda x: math.frexp(x)[0]),
        "frexp second": _exactly(lambda x: math.frexp(x)[1] if math.isfinite(x) else None),
        "sincos": REALS["sin"],
        "sincos second": REALS["cos"],
        "lgamma_r": REALS["lgamma"],
        "lgamma_r second": _exactly(sign_of_gamma),
        "remquo": REALS["remainder"],
        "remquo second": _exactly(low_quotient_bits, "xy"),
    }  # fmt: skip


def wanted(builtin, arguments):
    """The result with no rounding, as an mpf or a float; None if it is not specified."""
    is_ordinary = builtin.exact and all(math.isfinite(value) and value for value in arguments)
    with mp.workprec(200), np.errstate(all="ignore"):
        exact = builtin.exact(*(v if isinstance(v, int) else mp.mpf(v) for v in arguments)) if is_ordinary else NAN
        if exact is None or (isinstance(exact, mp.mpf) and mp.isfinite(exact) and exact):
            return exact
        edge = builtin.edge(*arguments)
        if edge is None or isinstance(edge, mp.mpf):
            return edge
        return 0.0 if exact == 0 and edge else float(edge)


def is_close(got, want, builtin, dtype):
    """Whether `got` is within the bound. A bound of 0 asks for the nearest number."""
    info, got = np.finfo(dtype), float(got)
    if want != want or got != got:
        return want != want and got != got
    if want == 0 or mp.isinf(want):
        return got == want and (not builtin.keeps_sign_of_zero or math.copysign(1, got) == math.copysign(1, want))
    with mp.workprec(200):
        limit = mp.ldexp(1, info.maxexp)
        want, near = max(min(mp.mpf(want), limit), -limit), max(min(mp.mpf(got), limit), -limit)
        ulp = mp.ldexp(1, min(max(mp.frexp(want)[1] - 1, info.minexp), info.maxexp - 1) - info.nmant)
        return abs(near - want) <= max(builtin.ulps, 0.5) * ulp


def integers(dtype):
    """For each name, a function of Python's integers. Its result is taken modulo the type's range."""
    info = np.iinfo(dtype)
    bits, mask = info.bits, (1 << info.bits) - 1

    def saturated(value):
        return max(min(value, info.max), info.min)

    def of_24_bits(value, *factors):
        return value if bits == 32 and all(-(1 << 23) <= factor < 1 << 23 for factor in factors) else None

    return {
        "abs": lambda x: abs(x) if abs(x) <= info.max else None,
        "abs_diff": lambda x, y: abs(x - y) if abs(x - y) <= info.max else None,
        "add_sat": lambda x, y: saturated(x + y),
        "sub_sat": lambda x, y: saturated(x - y),
        "mad_sat": lambda x, y, z: saturated(x * y + z),
        "hadd": lambda x, y: (x + y) >> 1,
        "rhadd": lambda x, y: (x + y + 1) >> 1,
        "mul_hi": lambda x, y: x * y >> bits,
        "mad_hi": lambda x, y, z: (x * y >> bits) + z,
        "mul24": lambda x, y: of_24_bits(x * y, x, y),
        "mad24": lambda x, y, z: of_24_bits(x * y + z, x, y),
        "clz": lambda x: bits - (x & mask).bit_length(),
        "ctz": lambda x: (x & -x).bit_length() - 1 if x else bits,
        "popcount": lambda x: (x & mask).bit_count(),
        "rotate": lambda x, y: (x & mask) << y % bits | (x & mask) >> bits - y % bits,
        "max": lambda x, y: max(x, y),
        "min": lambda x, y: min(x, y),
        "clamp": lambda x, y, z: min(max(x, y), z) if y <= z else None,
        "bitselect": lambda x, y, z: x & ~z | y & z,
    }
