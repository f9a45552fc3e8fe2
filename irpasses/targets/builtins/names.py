"""The functions of OpenCL C's library that emitted code may call."""

from typing import NamedTuple

from irpasses.spmd.builtins import WITH_SECOND_RESULT


class Builtin(NamedTuple):
    """The LLVM intrinsics that compute the same on each kind of number, where there are any."""

    floats: str = ""
    signed: str = ""
    unsigned: str = ""


_ALSO_INTRINSICS = (
    "acos asin atan atan2 ceil copysign cos cosh exp exp10 exp2 fabs floor fma ldexp log log10 log2 pow rint round sin "
    "sinh sqrt tan tanh trunc"
)
_FLOAT = (
    "acosh acospi asinh asinpi atan2pi atanh atanpi cbrt cospi degrees erf erfc expm1 fdim fmod hypot ilogb lgamma "
    "log1p logb mad maxmag minmag mix nextafter powr radians remainder rootn rsqrt sign sinpi smoothstep step tanpi "
    "tgamma"
)
_INTEGER = "abs_diff clamp hadd mad24 mad_hi mad_sat mul24 mul_hi rhadd"
_APPROXIMATE = "cos divide exp exp10 exp2 log log10 log2 powr recip rsqrt sin sqrt tan"
GEOMETRIC = frozenset(
    ["cross", "distance", "dot", "fast_distance", "fast_length", "fast_normalize", "length", "normalize"]
)

LIBRARY: dict[str, Builtin] = {
    **{name: Builtin(name) for name in _ALSO_INTRINSICS.split()},
    **dict.fromkeys([*_FLOAT.split(), *_INTEGER.split(), *sorted(GEOMETRIC.union(WITH_SECOND_RESULT))], Builtin()),
    **{f"{speed}_{name}": Builtin() for speed in ("half", "native") for name in _APPROXIMATE.split()},
    "abs": Builtin(signed="abs"),
    "add_sat": Builtin(signed="sadd.sat", unsigned="uadd.sat"),
    "clz": Builtin(unsigned="ctlz"),
    "fmax": Builtin("maxnum"),
    "fmin": Builtin("minnum"),
    "max": Builtin(signed="smax", unsigned="umax"),
    "min": Builtin(signed="smin", unsigned="umin"),
    "popcount": Builtin(unsigned="ctpop"),
    "pown": Builtin("powi"),
    "sub_sat": Builtin(signed="ssub.sat", unsigned="usub.sat"),
}
