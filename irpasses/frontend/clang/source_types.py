"""The C++ types that IR has lost: from debug info, or as far as a mangled name tells them."""

import re
from typing import NamedTuple

from irpasses.frontend.clang.naming import parameter_types
from irpasses.ir import Function, Module
from irpasses.ir.metadata import Metadata

_INTEGERS = {1: "char", 2: "short", 4: "int", 8: "long"}
_FLOATS = {2: "half", 4: "float", 8: "double"}
_SPELLINGS = {
    "bool": ("bool", 1), "char": ("char", 1), "signed char": ("char", 1), "unsigned char": ("uchar", 1),
    "short": ("short", 2), "unsigned short": ("ushort", 2), "int": ("int", 4), "unsigned int": ("uint", 4),
    "long long": ("long", 8), "unsigned long long": ("ulong", 8), "_Float16": ("half", 2), "float": ("float", 4),
    "double": ("double", 8), "std::byte": ("uchar", 1), "sycl::_V1::ext::oneapi::bfloat16": ("bfloat", 2),
}  # fmt: skip
_VEC = re.compile(r"(?:sycl::_V1::)?vec<(.+), (\d+)>")
_COMPLEX = re.compile(r"_ZTS(?:St|NSt\w+?)7complexI[fd]EE?")
_BFLOAT16 = "_ZTSN4sycl3_V13ext6oneapi8bfloat16E"
_QUALIFIERS = ("DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type", "DW_TAG_typedef")
_POINTERS = ("DW_TAG_pointer_type", "DW_TAG_reference_type", "DW_TAG_rvalue_reference_type")


class SourceType(NamedTuple):
    """An array is described by its element. `name` is OpenCL's for numbers and vectors, and "" where unknown."""

    name: str = ""
    size: int = 0
    is_const: bool = False
    is_reference: bool = False
    pointee: "SourceType | None" = None
    record: str = ""
    """The debug node of a class."""
    shape: tuple[int, ...] = ()
    """The extents of an array."""


class Member(NamedTuple):
    name: str
    """"" for a base class."""
    bits: range
    type: SourceType
    is_bit_field: bool = False


def number_name(size: int, is_float: bool) -> str:
    return (_FLOATS if is_float else _INTEGERS).get(size, "")


def parameters_of(module: Module, function: Function) -> list[tuple[str, SourceType]]:
    """The name and the type of each of `function`'s arguments."""
    described = [
        (argument.name if argument.name.isidentifier() else "", SourceType()) for argument in function.arguments
    ]
    for position, spelling in enumerate(reversed(parameter_types(function.name) or []), 1):
        if position <= len(described):
            described[-position] = described[-position][0], _spelled_type(module, spelling)
    scope = f"scope: {function.metadata.get('dbg')},"
    for node, text in module.metadata.nodes.items() if "dbg" in function.metadata else ():
        if scope in text and text.startswith("!DILocalVariable"):
            fields = module.metadata.fields(node)
            if 0 < int(fields.get("arg", 0)) <= len(described):
                described[int(fields["arg"]) - 1] = fields.get("name", ""), _debug_type(module, fields.get("type"))
    return [(name or f"arg{position}", type_) for position, (name, type_) in enumerate(described)]


def members_of(module: Module, type_: SourceType) -> list[Member]:
    """The fields and base classes that hold data. Those of `std::complex` are the same with every library."""
    if is_complex(module, type_):
        part, width = SourceType(number_name(type_.size // 2, True), type_.size // 2), 4 * type_.size
        return [Member("real", range(width), part), Member("imag", range(width, 2 * width), part)]
    members = []
    for fields in _elements(module.metadata, type_):
        flags = fields.get("flags", "")
        if fields.get("tag") in ("DW_TAG_member", "DW_TAG_inheritance") and "DIFlagStaticMember" not in flags:
            member_type, start = _debug_type(module, fields["baseType"]), int(fields.get("offset", 0))
            bits = range(start, start + int(fields.get("size", 8 * member_type.size)))
            if not member_type.record or members_of(module, member_type):
                members.append(Member(fields.get("name", ""), bits, member_type, "DIFlagBitField" in flags))
    return members


def is_complex(module: Module, type_: SourceType) -> bool:
    return bool(_COMPLEX.fullmatch(module.metadata.fields(type_.record).get("identifier", "")))


def is_union(module: Module, type_: SourceType) -> bool:
    return module.metadata.fields(type_.record).get("tag") == "DW_TAG_union_type"


def declares(module: Module, type_: SourceType, method: str) -> bool:
    return any(fields.get("name") == method and "tag" not in fields for fields in _elements(module.metadata, type_))


def holds_pointer(module: Module, type_: SourceType) -> bool:
    return type_.pointee is not None or any(holds_pointer(module, member.type) for member in members_of(module, type_))


def _elements(metadata: Metadata, type_: SourceType) -> list[dict[str, str]]:
    elements = metadata.fields(type_.record).get("elements", "") if type_.record else ""
    return [metadata.fields(element) for element in metadata.items(elements)]


def _debug_type(module: Module, node: str | None) -> SourceType:
    if node in (None, "null"):
        return SourceType()
    assert node
    fields = module.metadata.fields(node)
    tag, name, size = fields.get("tag", ""), fields.get("name", ""), int(fields.get("size", 0)) // 8
    if encoding := fields.get("encoding"):
        if encoding == "DW_ATE_complex_float":
            return SourceType(size=size)
        number = number_name(size, encoding == "DW_ATE_float")
        unsigned = "unsigned" in encoding or encoding == "DW_ATE_UTF"
        return SourceType("bool" if encoding == "DW_ATE_boolean" else "u" * unsigned + number, size)
    base = _debug_type(module, fields.get("baseType"))
    if tag in _POINTERS:
        return SourceType(size=size, is_reference=tag != "DW_TAG_pointer_type", pointee=base)
    if "DIFlagVector" in fields.get("flags", ""):
        count = module.metadata.fields(module.metadata.items(fields["elements"])[0])["count"]
        return SourceType(base.name + count, size)
    if tag == "DW_TAG_array_type":
        counts = (module.metadata.fields(axis).get("count", "") for axis in module.metadata.items(fields["elements"]))
        return base._replace(shape=(*(int(count) if count.isdigit() else 0 for count in counts), *base.shape))
    if tag in (*_QUALIFIERS, "DW_TAG_enumeration_type"):
        return base._replace(is_const=base.is_const or tag == "DW_TAG_const_type")
    if fields.get("identifier", "").startswith("_ZTSN4sycl3_V13vecI"):
        return _spelled_type(module, name)._replace(record=node)
    if fields.get("identifier") == _BFLOAT16:
        return SourceType("bfloat", size, record=node)
    is_record = module.metadata.kind(node) == "DICompositeType" and size
    return SourceType(f"struct {name}".strip(), size, record=node) if is_record else SourceType()


def _spelled_type(module: Module, text: str) -> SourceType:
    if text.endswith(("*", "&")):
        return SourceType(is_reference=text[-1] == "&", pointee=_spelled_type(module, text[:-1]))
    base, _, last = text.rpartition(" ")
    if last in ("const", "volatile", "restrict") or re.fullmatch(r"AS\d+", last):
        inner = _spelled_type(module, base)
        return inner._replace(is_const=inner.is_const or last == "const")
    if vec := _VEC.fullmatch(text):
        element, count = _spelled_type(module, vec[1]), int(vec[2])
        return SourceType(element.name + vec[2] * (count > 1), element.size * (4 if count == 3 else count))
    if text in ("long", "unsigned long"):
        text = text.replace("long", "long long" if module.layout.index_type().bits == 64 else "int")
    name, size = _SPELLINGS.get(text, ("", 0))
    return SourceType(name, size)
