"""The exponentials, logarithms and `tanh` that are computed inline.

That saves the spills around a call, has no slow path for underflow, and stays within the 3 units in the last place
that SYCL allows, which glibc's vector `logf` and `exp` do not.
"""

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import reduce

from irpasses.hardware.target import Target
from irpasses.ir import IntType
from irpasses.ir.code import Term
from irpasses.ir.numbers import bits_of, lanes_of
from irpasses.targets.native.pieces import in_pieces
from irpasses.targets.native.rounding import multiply_add

LOGS_OF_BASES = {"": Decimal(1), "2": Decimal(2).ln(), "10": Decimal(10).ln()}
"""By the suffix of a function's name."""
_FORMATS = {32: (23, 127), 64: (52, 1023)}
"""The bits of the fraction, and the bias of the exponent."""
# The series for floats are fitted for the least relative error, about 4e-9, over the reduced arguments.
_EXP_SERIES = {
    32: (1, 1, 0.499999934, 0.166665201, 0.0416683942, 0.00836878043, 0.00138144667),
    64: tuple(1 / math.factorial(power) for power in range(14)),
}
_LOG_SERIES = (
    -0.499999883, 0.333333257, -0.250015831, 0.200019746, -0.166090814, 0.141818142, -0.13242985, 0.129044942,
    -0.076218563,
)  # fmt: skip
_TANH_SERIES = (-0.333333063, 0.133319737, -0.0537775672, 0.0207481116, -0.0058149492)
_TANH_SERIES_END = 0.624
_ROOT_OF_HALF = 0x3F3504F3
_CURRENT_ROUNDING = 4


def _polynomial(target: Target, x: Term, factors: Sequence[float]) -> Term:
    return reduce(lambda total, factor: multiply_add(target, total, x, factor), factors[-2::-1], x.like(factors[-1]))


def exponential(target: Target, x: Term, log_of_base: Decimal) -> Term:
    """base ** x = 2 ** n * base ** rest, where `rest` is at most half a step."""
    (fraction, bias), exact_step = _FORMATS[bits_of(x.type)], LOGS_OF_BASES["2"] / log_of_base
    step, rounder = float(exact_step), 1.5 * 2**fraction  # adding it leaves a whole number, in the low bits
    highest, lowest = (bias + 2) * step, -(bias + fraction + 1) * step
    x = x.test("ogt", highest).select(highest, x)
    x = x.test("olt", lowest).select(lowest, x)
    rounded = multiply_add(target, x, 1 / step, rounder)
    twos, head = rounded - rounder, round(step * 2 ** (fraction - 11)) / 2 ** (fraction - 11)
    rest = multiply_add(target, twos, -head, x)  # exact, as `head` is short
    if head != step:
        rest = multiply_add(target, twos, float(Decimal(head) - exact_step), rest)
    series = [float(Decimal(factor) * log_of_base**n) for n, factor in enumerate(_EXP_SERIES[bits_of(x.type)])]
    if target.vector_bytes == 64 and bits_of(x.type) * lanes_of(x.type) % 512 == 0:
        return in_pieces(512 // bits_of(x.type), _scaled, _polynomial(target, rest, series), twos)
    count = rounded.encoding()
    # In two steps, the scaling reaches the subnormal numbers and infinity.
    first, second = (((n + bias) << fraction).cast("bitcast", x.type) for n in (count >> 1, count - (count >> 1)))
    return _polynomial(target, rest, series) * first * second


def _scaled(x: Term, twos: Term) -> Term:
    """x * 2 ** twos, in one instruction of AVX-512. It rounds once, as the two steps do."""
    code, kind = x.code, "ps" if bits_of(x.type) == 32 else "pd"
    every_lane, as_usual = code.number(IntType(lanes_of(x.type)), -1), code.int32(_CURRENT_ROUNDING)
    return code.call(f"llvm.x86.avx512.mask.scalef.{kind}.512", x.type, x, twos, x, every_lane, as_usual)


def logarithm(target: Target, x: Term, log_of_base: Decimal) -> Term:
    """Of floats. x = 2 ** n * (1 + excess), with the second factor between sqrt(1/2) and sqrt(2)."""
    is_tiny = x.test("olt", 2.0**-126)
    bits = is_tiny.select(x * 2.0**23, x).encoding()
    twos = (bits - _ROOT_OF_HALF).op("ashr", 23)
    excess = (bits - (twos << 23)).cast("bitcast", x.type) - 1
    natural = multiply_add(target, _polynomial(target, excess, _LOG_SERIES), excess * excess, excess)
    count, step = is_tiny.select(twos - 23, twos).to(x.type, signed=True), float(LOGS_OF_BASES["2"] / log_of_base)
    result = multiply_add(target, count, step, natural * float(1 / log_of_base))
    special = x.test("oeq", 0).select(-math.inf, x.test("olt", 0).select(math.nan, x))
    return (x.test("ogt", 0) & x.test("olt", math.inf)).select(result, special)


def hyperbolic_tangent(target: Target, x: Term) -> Term:
    """Of floats: 1 - 2 / (exp(2 |x|) + 1), or a series where that would cancel."""
    size, square = x.code.intrinsic("fabs", x), x * x
    near = multiply_add(target, _polynomial(target, square, _TANH_SERIES), square * size, size)
    far = 1 - 2 / (exponential(target, size + size, LOGS_OF_BASES[""]) + 1)
    return x.code.intrinsic("copysign", size.test("olt", _TANH_SERIES_END).select(near, far), x)
