"""Conversions with saturation and rounding modes, and half-precision loads and stores."""

from irpasses.ir import Type
from irpasses.ir.code import Term, nothing
from irpasses.ir.numbers import FLOAT, HALF, bits_of, is_float, lanes_of
from irpasses.ir.types import scalar_of, shaped_like
from irpasses.targets.builtins.arithmetic import sign_bit
from irpasses.targets.builtins.library import library
from irpasses.targets.builtins.rules import Site, Table

TABLE = Table()
_SUFFIXES = r"(_sat)?(?:_(rt[eznp]))?"
_TO_INTEGRAL = {"rte": "rint", "rtp": "ceil", "rtn": "floor"}
_SPIRV_MODES = ("rte", "rtz", "rtp", "rtn")


def _limits(type_: Type, signed: bool) -> tuple[int, int]:
    bits = bits_of(type_) - signed
    return -(1 << bits) * signed, (1 << bits) - 1


def _saturated(x: Term, from_signed: bool, type_: Type, to_signed: bool) -> Term:
    low, high = _limits(type_, to_signed)
    if is_float(x.type):
        x = x.to(FLOAT) if scalar_of(x.type) == HALF else x
        above, below = x.test("oge", high + 1), x.test("olt", low)
        inside = (above | below | x.test("uno", x)).select(0, x).to(type_, to_signed)
        return above.select(high, below.select(low, inside))
    own_low, own_high = _limits(x.type, from_signed)
    if own_low < low:
        x = library("max", x, x.like(low))
    if own_high > high:
        x = library("min", x, x.like(high), unsigned=not from_signed)
    return x.to(type_, from_signed)


def _directed(x: Term, signed: bool, type_: Type, mode: str) -> Term:
    """Round to the nearest float, then step to its neighbour if that went the wrong way."""
    nearest = x.to(type_, signed)
    if is_float(x.type):
        back = nearest.to(x.type)
        went_up, went_down = back.test("ogt", x), back.test("olt", x)
    else:
        back, sign = _saturated(nearest, signed, x.type, signed), "s" if signed else "u"
        wide = nearest.to(FLOAT) if scalar_of(type_) == HALF else nearest
        low, high = _limits(x.type, signed)
        went_up = back.test(f"{sign}gt", x) | wide.test("oge", high + 1)
        went_down = back.test(f"{sign}lt", x) | wide.test("olt", low)
    negative, bits = sign_bit(nearest), nearest.encoding()
    wrong = {"rtp": went_down, "rtn": went_up}.get(mode) or negative.select(went_down, went_up)
    outwards = wrong & (went_up ^ ~negative)
    return outwards.select(bits + 1, wrong.select(bits - 1, bits)).cast("bitcast", nearest.type)


def convert(x: Term, from_signed: bool, type_: Type, to_signed: bool, saturate: bool = False, mode: str = "") -> Term:
    if is_float(type_):
        is_exact = bits_of(x.type) <= bits_of(type_) if is_float(x.type) else 2 * bits_of(x.type) <= bits_of(type_)
        return x.to(type_, from_signed) if is_exact or mode in ("", "rte") else _directed(x, from_signed, type_, mode)
    if is_float(x.type) and mode in _TO_INTEGRAL:
        x = library(_TO_INTEGRAL[mode], x)
    if saturate:
        return _saturated(x, from_signed, type_, to_signed)
    return x.to(type_, to_signed if is_float(x.type) else from_signed)


@TABLE.rule(rf"convert_(u?)[a-z]+\d*{_SUFFIXES}")
def _opencl(site: Site) -> Term:
    return convert(site.arguments[0], not site.is_unsigned(), site.type, not site[1], bool(site[2]), site[3])


@TABLE.rule(rf"__spirv_(Sat)?(?:([SUF])Convert|Convert([SUF])To([SUF]))_R[a-z]+\d*{_SUFFIXES}")
def _spirv(site: Site) -> Term:
    source, target = site[2] or site[3], site[2] or site[4]
    return convert(site.arguments[0], source == "S", site.type, target == "S", bool(site[1] or site[5]), site[6])


@TABLE.rule(r"llvm\.fpto([su])i\.sat")
def _saturating(site: Site) -> Term:
    return _saturated(site.arguments[0], True, site.type, site[1] == "s")


@TABLE.rule(r"llvm\.l{1,2}(round|rint)")
def _to_long(site: Site) -> Term:
    return library(site[1], site.arguments[0]).to(site.type, signed=True)


def _half_address(site: Site, offset: Term, pointer: Term, lanes: int) -> Term:
    return pointer.step(HALF, offset * (4 if site[1] and lanes == 3 else lanes))


@TABLE.rule(r"(?:__spirv_ocl_)?vload(a?)_half(?:\d*|n)(?:_R\w+)?")
def _load_half(site: Site) -> Term:
    offset, pointer = site.arguments[:2]
    return _half_address(site, offset, pointer, lanes_of(site.type)).load(shaped_like(site.type, HALF), 2).to(FLOAT)


@TABLE.rule(r"(?:__spirv_ocl_)?vstore(a?)_half(?:\d*|n)(?:_(rt[eznp])|_r)?")
def _store_half(site: Site) -> Term:
    data, offset, pointer = site.arguments[:3]
    halves = convert(data, True, HALF, True, mode=site[2] or _SPIRV_MODES[site.constant(3, 0)])
    _half_address(site, offset, pointer, lanes_of(data.type)).store(halves, 2)
    return nothing(site.code)
