"""Calls into OpenCL C's library, and the spellings that lead there."""

from irpasses.ir import I32, Call, IntType, Type, VectorType
from irpasses.ir.code import Code, Term
from irpasses.ir.numbers import FLOAT, HALF, bits_of, is_float, lanes_of
from irpasses.ir.types import scalar_of, shaped_like, space_of
from irpasses.spmd.builtins import WITH_SECOND_RESULT
from irpasses.spmd.mangling import Parameter, mangle
from irpasses.targets.builtins.names import GEOMETRIC, LIBRARY
from irpasses.targets.builtins.rules import Site, Table
from irpasses.targets.features import Unsupported, working_on

TABLE = Table()
LEGAL_LANES = (2, 3, 4, 8, 16)
INTEGER_NAMES = {8: "char", 16: "short", 32: "int", 64: "long"}
_NAMES = "|".join(LIBRARY)
_BY_INTRINSIC = {
    intrinsic: (name, kind == "unsigned")
    for name, builtin in LIBRARY.items()
    for kind, intrinsic in builtin._asdict().items()
    if intrinsic
} | {
    "nearbyint": ("rint", False),
    "roundeven": ("rint", False),
}
_TAKE_FLAG = ("abs", "clz")
"""The intrinsics of these have a last argument that only says when the result is poison."""


def parameter_for(type_: Type, unsigned: bool = False) -> Parameter:
    scalar = scalar_of(type_)
    if not isinstance(scalar, IntType):
        return Parameter(scalar.text, lanes_of(type_))
    if scalar.bits not in INTEGER_NAMES:
        culprit = working_on(lambda other: other == type_)
        raise Unsupported(f"no builtin takes the type {type_}", "use integers of 8, 16, 32 or 64 bits", culprit)
    return Parameter("unsigned " * unsigned + INTEGER_NAMES[scalar.bits], lanes_of(type_))


def pure(term: Term) -> Term:
    assert isinstance(term.value, Call)
    term.value.attributes["memory"] = "(none)"
    return term


def _goes_by_lane(code: Code, shape: Type) -> bool:
    """Code for the host's own processor has vectors of any length."""
    return isinstance(shape, VectorType) and shape.count not in LEGAL_LANES and "-linux" not in code.module.triple


def library(name: str, *arguments: Term, unsigned: bool = False, result: Type | None = None) -> Term:
    """A call of the function `name`. Scalars among vectors stand for every lane."""
    code = arguments[0].code
    shape = next((argument.type for argument in arguments if isinstance(argument.type, VectorType)), arguments[0].type)
    arguments = tuple(argument.splat(shape) for argument in arguments)
    type_ = result or arguments[0].type
    if _goes_by_lane(code, shape):
        return code.by_lane(lambda *lane: library(name, *lane, unsigned=unsigned, result=scalar_of(type_)), *arguments)
    if scalar_of(arguments[0].type) == HALF:
        if name == "nextafter":
            return _next_half(*arguments)
        if name == "fma":
            return _fused_halves(*arguments)
        widened = [argument.to(FLOAT) if is_float(argument.type) else argument for argument in arguments]
        return library(name, *widened, result=shaped_like(type_, FLOAT) if is_float(type_) else type_).to(type_)
    if name in ("min", "max", "abs", "popcount") and not is_float(type_) and bits_of(type_) not in INTEGER_NAMES:
        wide = [argument.to(IntType(max(64, bits_of(type_))), not unsigned) for argument in arguments]
        if bits_of(type_) < 64:
            return library(name, *wide, unsigned=unsigned).to(type_)
    symbol = mangle(name, [parameter_for(argument.type, unsigned) for argument in arguments])
    return pure(code.call(symbol, type_, *arguments, attributes=("nounwind", "willreturn", "memory(none)")))


def _next_half(x: Term, y: Term) -> Term:
    bits, outwards = x.encoding(), x.test("olt", y) ^ x.test("olt", 0)
    stepped = x.test("oeq", 0).select(y.encoding() & 0x8000 | 1, outwards.select(bits + 1, bits - 1))
    return x.test("uno", y).select(x + y, x.test("oeq", y).select(y, stepped.cast("bitcast", x.type)))


def _fused_halves(a: Term, b: Term, c: Term) -> Term:
    """The product is exact as a float. An inexact sum is rounded to odd, so that rounding it again does no harm."""
    product, addend = a.to(FLOAT) * b.to(FLOAT), c.to(FLOAT)
    total = product + addend
    share = total - product
    error, bits = (product - (total - share)) + (addend - share), total.encoding()
    truncated = bits - (error.encoding() ^ bits).test("slt", 0).to(I32)
    return error.test("one", 0).select(truncated | 1, bits).cast("bitcast", total.type).to(HALF)


def multiply_add(a: Term, b: Term, c: Term) -> Term:
    """`a * b + c`, rounded once or twice, whichever is faster."""
    if scalar_of(a.type) == HALF:
        return a * b + c
    if _goes_by_lane(a.code, a.type):
        return a.code.by_lane(multiply_add, a, b, c)
    return pure(a.code.intrinsic("fmuladd", a, a.like(b), a.like(c)))


def with_second_result(code: Code, name: str, second: Type, *arguments: Term) -> tuple[Term, Term]:
    """Both results of a function such as `frexp`. The second passes through a private variable."""
    variable = code.variable(second)
    parameters = [
        *(parameter_for(argument.type) for argument in arguments),
        parameter_for(second)._replace(is_pointer=True),
    ]
    first = code.call(mangle(name, parameters), arguments[0].type, *arguments, variable, attributes=("nounwind",))
    return first, variable.load(second)


def _call(site: Site, name: str, unsigned: bool) -> Term:
    arguments = site.arguments
    if name in WITH_SECOND_RESULT:
        *inputs, pointer = arguments
        second = site.type if name in ("fract", "modf", "sincos") else shaped_like(site.type, I32)
        first, other = with_second_result(site.code, name, second, *inputs)
        pointer.store(other, bits_of(second) // 8)
        return first
    if any(space_of(argument.type) is not None for argument in arguments) or not arguments:
        raise site.refuse("is not declared as in OpenCL C", "pass it numbers or vectors")
    if is_float(site.type):
        name = {"min": "fmin", "max": "fmax", "abs": "fabs"}.get(name, name)
    if name == "clamp" and is_float(site.type):
        return library("fmin", library("fmax", *arguments[:2]), arguments[2])
    if name == "mad":
        return multiply_add(*arguments)
    if name in GEOMETRIC and lanes_of(arguments[0].type) > 4:
        raise site.refuse("has no form for more than four lanes", "add up shorter vectors")
    if name == "abs" and unsigned:
        return arguments[0]
    return library(name, *arguments, unsigned=unsigned, result=site.type)


@TABLE.rule(rf"(?:__spirv_ocl_)?({_NAMES})")
def _opencl(site: Site) -> Term:
    return _call(site, site[1], site.is_unsigned())


@TABLE.rule(rf"__spirv_ocl_([su])_({_NAMES})")
def _spirv_integer(site: Site) -> Term:
    return _call(site, site[2], site[1] == "u")


@TABLE.rule(r"__spirv_ocl_f(clamp)|__spirv_ocl_(fmax|fmin)_common|__spirv_(Dot)")
def _spirv_renamed(site: Site) -> Term:
    return _call(site, site[1] or site[2] or site[3].lower(), False)


@TABLE.rule(rf"({_NAMES})f|l{{1,2}}(abs)")
def _c(site: Site) -> Term:
    return _call(site, site[1] or site[2], False)


@TABLE.rule(rf"llvm\.({'|'.join(_BY_INTRINSIC)})")
def _intrinsic(site: Site) -> Term:
    name, unsigned = _BY_INTRINSIC[site[1]]
    arguments = site.arguments[:1] if name in _TAKE_FLAG else site.arguments
    if name == "clz" and (bits := bits_of(site.type)) not in INTEGER_NAMES:
        return (library(name, arguments[0].to(IntType(max(bits, 64))), unsigned=True) - (64 - bits)).to(site.type)
    return library(name, *arguments, unsigned=unsigned)


@TABLE.rule(rf"llvm\.fpbuiltin\.({_NAMES})")
def _intel(site: Site) -> Term:
    if site[1] != "sincos":
        return _call(site, site[1], False)
    angle, sine, cosine = site.arguments
    sine.store(library("sin", angle))
    return site.code.term(cosine.store(library("cos", angle)))


@TABLE.rule(r"llvm\.fpbuiltin\.(fadd|fsub|fmul|fdiv|frem)")
def _intel_arithmetic(site: Site) -> Term:
    left, right = site.arguments
    return library("fmod", left, right) if site[1] == "frem" else left.op(site[1], right)


@TABLE.rule(r"llvm\.fmuladd")
def _multiply_add(site: Site) -> Term:
    return multiply_add(*site.arguments)


@TABLE.rule(r"llvm\.(frexp|modf|sincos)")
def _pair(site: Site) -> Term:
    return site.code.join(site.type, with_second_result(site.code, site[1], site.type.member(1), *site.arguments))
