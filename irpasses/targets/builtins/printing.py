"""`printf` and failed assertions. OpenCL takes only literal strings, as the format and for `%s`."""

import re

from irpasses.ir import (
    I32,
    Instruction,
    PointerType,
    Space,
    VectorType,
)
from irpasses.ir.code import Term, nothing
from irpasses.ir.literals import literal, string_at
from irpasses.ir.numbers import FLOAT, HALF
from irpasses.ir.types import space_of
from irpasses.spmd.builtins import ASSERT_FAIL
from irpasses.targets.builtins.rules import Site, Table

TABLE = Table()
PRINTF = "printf"
CONVERSION = re.compile(rb"%%|%([-+ #0]*[\d.]*)(?:v(\d+))?(hh|hl|h|ll|l|z)?([a-zA-Z])")
"""Its groups are flags and widths, the number of lanes, the length and the conversion."""


def _print(site: Site, format_: bytes, values: list[Term]) -> Term:
    """Strings become part of the format, and each lane of a vector a value of its own."""
    code, remaining, passed = site.code, iter(values), []

    def simplify(conversion: re.Match[bytes]) -> bytes:
        value = None if conversion[0] == b"%%" else next(remaining, None)
        if value is None:
            return b"%%" if conversion[0] == b"%%" else b""
        if conversion[4] == b"s":
            text = string_at(code.module, value.value)
            if text is None:
                raise site.refuse("is given a string that is not a literal", "print each literal in its own branch")
            return ((b"%" + conversion[1] + b"s") % text).replace(b"%", b"%%")
        lanes = [_promoted(lane, conversion[4] in b"di") for lane in value.lanes()]
        passed.extend(lanes)
        length = b"l" if lanes[0].type.text == "i64" else conversion[3] if conversion[3] in (b"h", b"hh") else b""
        if conversion[4] in b"aAeEfFgG" or (isinstance(value.type, VectorType) and length != b"l"):
            length = b""
        return b",".join([b"%" + conversion[1] + length + conversion[4].replace(b"p", b"x")] * len(lanes))

    format_ = CONVERSION.sub(simplify, format_)
    printf = code.module.declare(PRINTF, I32, [PointerType(Space.CONSTANT)])
    printf.variadic, printf.arguments[0].type = True, PointerType(Space.CONSTANT)
    call = code.builder.call(printf, [literal(code, format_).value, *(value.value for value in passed)])
    return code.term(call)


def _promoted(value: Term, signed: bool) -> Term:
    """As C passes it, but a float stays one: a device without doubles prints that."""
    if isinstance(value.value, Instruction) and value.value.opcode == "fpext":
        value = value.code.term(value.value.operands[0])
    if space_of(value.type) is not None:
        return value.cast("ptrtoint", value.code.module.layout.index_type())
    if value.type == HALF:
        return value.to(FLOAT)
    return value.to(I32, signed and value.type.text != "i1") if value.type.text in ("i1", "i8", "i16") else value


@TABLE.rule("(?:__spirv_ocl_)?printf")
def _printf(site: Site) -> Term:
    format_ = string_at(site.code.module, site.call.arguments[0])
    if format_ is None:
        raise site.refuse("is given a format that is not a literal", "print each literal in its own branch")
    return _print(site, format_, site.arguments[1:])


@TABLE.rule(ASSERT_FAIL)
def _assertion(site: Site) -> Term:
    condition, file, line, _ = site.arguments
    _print(site, b"%s:%u: assertion `%s` failed\n", [file, line, condition])
    return nothing(site.code)
