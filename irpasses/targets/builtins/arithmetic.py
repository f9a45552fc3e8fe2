"""Builtins that a few instructions do: bit tricks, comparisons, reductions, selections, vector loads and stores."""

import math
from collections.abc import Callable
from functools import reduce

from irpasses.ir import I64, Type, VectorType
from irpasses.ir.code import Term, nothing
from irpasses.ir.numbers import bits_of, lanes_of
from irpasses.ir.types import scalar_of
from irpasses.targets.builtins.library import library
from irpasses.targets.builtins.rules import Site, Table

TABLE = Table()
_OCL = "(?:__spirv_ocl_)?"
_SMALLEST_NORMAL = {16: 2.0**-14, 32: 2.0**-126, 64: 2.0**-1022}


def _ordering_zeros(name: str, a: Term, b: Term) -> Term:
    """`fmin` or `fmax`, for which -0 is less than +0."""
    of_equals = a.encoding().op("or" if name == "fmin" else "and", b.encoding()).cast("bitcast", a.type)
    return a.test("oeq", b).select(of_equals, library(name, a, b))


def combine(operation: str, a: Term, b: Term) -> Term:
    """An operation as reductions and `atomicrmw` name it."""
    if operation in ("smin", "smax", "umin", "umax"):
        return library(operation[1:], a, b, unsigned=operation[0] == "u")
    if operation in ("fminimum", "fmaximum"):
        return a.test("uno", b).select(a + b, _ordering_zeros(operation[:4], a, b))
    if operation in ("fminimumnum", "fmaximumnum"):
        return _ordering_zeros(operation[:4], a, b)
    return library(operation, a, b) if operation in ("fmin", "fmax") else a.op(operation, b)


@TABLE.rule(r"llvm\.((?:minimum|maximum)(?:num)?)")
def _minimum(site: Site) -> Term:
    return combine(f"f{site[1]}", *site.arguments)


@TABLE.rule(r"llvm\.vector\.reduce\.(\w+)")
def _reduce(site: Site) -> Term:
    return reduce(lambda a, b: combine(site[1], a, b), [lane for term in site.arguments for lane in term.lanes()])


@TABLE.rule(r"llvm\.(?:assume|donothing|sideeffect|\w*trap|prefetch|var\.annotation|invariant\.end|lifetime\.\w+)")
@TABLE.rule(rf"llvm\.experimental\.noalias\.scope\.decl|{_OCL}prefetch|__itt_\w+")
def _hint(site: Site) -> Term:
    return nothing(site.code)


@TABLE.rule(r"llvm\.(?:expect(?:\.with\.probability)?|annotation|ptr\.annotation|arithmetic\.fence|canonicalize)")
@TABLE.rule(r"llvm\.(?:(?:launder|strip)\.invariant\.group|invariant\.start)")
def _identity(site: Site) -> Term:
    return next((term for term in site.arguments if term.type == site.type), nothing(site.code))


@TABLE.rule(r"llvm\.(is\.constant|objectsize)")
def _unknown(site: Site) -> Term:
    return site.code.number(site.type, site[1] == "objectsize" and site.constant(1, 0) - 1)


@TABLE.rule(r"llvm\.ptrmask")
def _mask_pointer(site: Site) -> Term:
    pointer, mask = site.arguments
    return pointer.plus_bytes(-(pointer.cast("ptrtoint", mask.type) & ~mask))


def _funnel(high: Term, low: Term, amount: Term, left: bool) -> Term:
    bits = bits_of(high.type)
    amount = amount.op("urem", bits) if bits & (bits - 1) else amount & (bits - 1)
    rest = bits - 1 - amount  # with the shift by one, this never reaches the width
    return (high << amount) | (low >> 1 >> rest) if left else (high << 1 << rest) | (low >> amount)


@TABLE.rule(r"llvm\.fsh([lr])")
def _funnel_shift(site: Site) -> Term:
    high, low, amount = site.arguments
    return _funnel(high, low, amount, site[1] == "l")


@TABLE.rule(f"{_OCL}rotate")
def _rotate(site: Site) -> Term:
    value, amount = site.arguments
    return _funnel(value, value, amount, True)


@TABLE.rule(rf"llvm\.cttz|{_OCL}ctz")
def _trailing_zeros(site: Site) -> Term:
    value = site.arguments[0]
    return library("popcount", ~value & (value - 1), unsigned=True)


@TABLE.rule(r"llvm\.(bswap|bitreverse)|__spirv_BitReverse")
def _reverse(site: Site) -> Term:
    value, bits, unit = site.arguments[0], bits_of(site.type), 8 if site[1] == "bswap" else 1
    pieces = ((value >> low & (1 << unit) - 1) << bits - unit - low for low in range(0, bits, unit))
    return reduce(Term.__or__, pieces)


@TABLE.rule(r"llvm\.([su])cmp")
def _three_way(site: Site) -> Term:
    a, b = site.arguments
    return a.test(f"{site[1]}gt", b).to(site.type) - a.test(f"{site[1]}lt", b).to(site.type)


@TABLE.rule(r"llvm\.([su])(add|sub|mul)\.with\.overflow")
def _with_overflow(site: Site) -> Term:
    (a, b), signed, bits = site.arguments, site[1] == "s", bits_of(site.type.member(0))
    result = a.op(site[2], b)
    if site[2] == "mul" and bits <= 32:
        overflow = (a.to(I64, signed) * b.to(I64, signed)).test("ne", result.to(I64, signed))
    elif site[2] == "mul":
        overflow = library("mul_hi", a, b, unsigned=not signed).test("ne", result.op("ashr", bits - 1) if signed else 0)
    elif signed:
        overflow = ((result ^ a) & (result ^ b if site[2] == "add" else a ^ b)).test("slt", 0)
    else:
        overflow = result.test("ult", a) if site[2] == "add" else a.test("ult", b)
    return site.code.join(site.type, [result, overflow])


@TABLE.rule(f"{_OCL}(?:[su]_)?upsample")
def _upsample(site: Site) -> Term:
    high, low = site.arguments
    return high.to(site.type) << bits_of(low.type) | low.to(site.type)


@TABLE.rule(f"{_OCL}nan")
def _nan(site: Site) -> Term:
    return site.code.number(site.type, math.nan)


def sign_bit(x: Term) -> Term:
    return x.encoding().test("slt", 0)


def _is_normal(x: Term) -> Term:
    size = library("fabs", x)
    return size.test("oge", _SMALLEST_NORMAL[bits_of(x.type)]) & size.test("olt", math.inf)


def _comparison(predicate: str) -> Callable[[Term, Term], Term]:
    return lambda a, b: a.test(predicate, b)


_RELATIONS: dict[tuple[str, ...], Callable[..., Term]] = {
    ("isequal", "FOrdEqual"): _comparison("oeq"),
    ("isnotequal", "FUnordNotEqual"): _comparison("une"),
    ("isgreater", "FOrdGreaterThan"): _comparison("ogt"),
    ("isgreaterequal", "FOrdGreaterThanEqual"): _comparison("oge"),
    ("isless", "FOrdLessThan"): _comparison("olt"),
    ("islessequal", "FOrdLessThanEqual"): _comparison("ole"),
    ("islessgreater", "FOrdNotEqual", "LessOrGreater"): _comparison("one"),
    ("isordered", "Ordered"): _comparison("ord"),
    ("isunordered", "Unordered"): _comparison("uno"),
    ("isnan", "IsNan"): lambda x: x.test("uno", x),
    ("isinf", "IsInf"): lambda x: library("fabs", x).test("oeq", math.inf),
    ("isfinite", "IsFinite"): lambda x: library("fabs", x).test("olt", math.inf),
    ("isnormal", "IsNormal"): _is_normal,
    ("signbit", "SignBitSet"): sign_bit,
}
_RELATION_BY_NAME = {name: relation for names, relation in _RELATIONS.items() for name in names}


def _truth(condition: Term, type_: Type) -> Term:
    """True is 1 in a scalar, and all ones in a lane."""
    return condition.to(type_, signed=isinstance(type_, VectorType))


@TABLE.rule(f"(?:__spirv_)?({'|'.join(_RELATION_BY_NAME)})")
def _relation(site: Site) -> Term:
    return _truth(_RELATION_BY_NAME[site[1]](*site.arguments), site.type)


@TABLE.rule(r"llvm\.is\.fpclass")
def _is_class(site: Site) -> Term:
    x, mask = site.arguments[0], site.constant(1, 0)
    bits = bits_of(x.type)
    fraction = {16: 10, 32: 23, 64: 52}[bits]
    infinity, sign = (1 << bits - 1) - (1 << fraction), 1 << bits - 1
    quiet = infinity + (1 << fraction - 1)
    # The encodings of zero, the subnormal and the normal numbers, and infinity.
    sizes = [(0, 1), (1, 1 << fraction), (1 << fraction, infinity), (infinity, infinity + 1)]
    classes = [[(infinity + 1, quiet)], [(quiet, sign)]]
    classes = [[*spans, (spans[0][0] + sign, spans[0][1] + sign)] for spans in classes]
    classes += [[(low + sign, high + sign)] for low, high in reversed(sizes)] + [[span] for span in sizes]
    spans = [span for bit, members in enumerate(classes) if mask >> bit & 1 for span in members]
    tests = ((x.encoding() - low).test("ult", high - low) for low, high in spans)
    return reduce(Term.__or__, tests, site.code.number(site.type, 0))


@TABLE.rule("(any|all)|__spirv_(Any|All)")
def _any(site: Site) -> Term:
    lanes = site.arguments[0].test("slt" if site[1] else "ne", 0).lanes()
    return reduce(Term.__or__ if (site[1] or site[2]).lower() == "any" else Term.__and__, lanes).to(site.type)


@TABLE.rule(f"{_OCL}select")
def _select(site: Site) -> Term:
    if_false, if_true, condition = site.arguments
    return condition.test("slt" if isinstance(site.type, VectorType) else "ne", 0).select(if_true, if_false)


@TABLE.rule(f"{_OCL}bitselect")
def _select_bits(site: Site) -> Term:
    if_false, if_true, mask = (argument.encoding() for argument in site.arguments)
    return (if_false & ~mask | if_true & mask).cast("bitcast", site.type)


@TABLE.rule(f"{_OCL}shuffle2?")
def _shuffle(site: Site) -> Term:
    *sources, mask = site.arguments
    lanes = [lane for source in sources for lane in source.lanes()]
    return site.code.by_lane(lambda index: lane_at(lanes, index & len(lanes) - 1), mask)


def lane_at(lanes: list[Term], index: Term) -> Term:
    """`lanes[index]`, for an index known only at run time."""
    return reduce(lambda found, n: index.test("eq", n).select(lanes[n], found), range(1, len(lanes)), lanes[0])


@TABLE.rule(r"vload\d+|__spirv_ocl_vloadn(?:_R\w+)?")
def _vector_load(site: Site) -> Term:
    offset, pointer = site.arguments[:2]
    return pointer.step(scalar_of(site.type), offset * lanes_of(site.type)).load(site.type, bits_of(site.type) // 8)


@TABLE.rule(r"vstore\d+|__spirv_ocl_vstoren")
def _vector_store(site: Site) -> Term:
    data, offset, pointer = site.arguments
    pointer.step(scalar_of(data.type), offset * lanes_of(data.type)).store(data, bits_of(data.type) // 8)
    return nothing(site.code)


@TABLE.rule(r"llvm\.masked\.(load|gather|store|scatter)")
def _masked(site: Site) -> Term:
    code, reads = site.code, site[1] in ("load", "gather")
    pointers, mask, data = site.arguments if reads else (*site.arguments[1:], site.arguments[0])
    element = scalar_of(data.type)
    stated = int(site.call.argument_attributes[not reads].get("align", 1))
    align = min(stated, code.module.layout.size_of(element))

    def access(lane: int) -> list[Term]:
        pointer = pointers[lane] if isinstance(pointers.type, VectorType) else pointers.step(element, lane)
        if reads:
            return [pointer.load(element, align)]
        pointer.store(data[lane], align)
        return [data[lane]]

    def lane(n: int) -> Term:
        return code.choose(mask[n], lambda: access(n), lambda: [data[n]])[0]

    lanes = list(map(lane, range(lanes_of(data.type))))
    return code.join(data.type, lanes) if reads else nothing(code)
