"""Rebuilds a kernel's parameters from entry arguments that each hold one number or pointer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from irpasses.errors import LoweringError
from irpasses.frontend.clang import source_types
from irpasses.frontend.clang.arguments import IMAGE, EntryArgument, ir_number_name
from irpasses.frontend.clang.source_types import SourceType
from irpasses.frontend.clang.special_classes import SpecialClass, SpecialClasses, class_name
from irpasses.ir import (
    I1,
    I8,
    I32,
    Argument,
    ArrayType,
    Builder,
    Function,
    IntType,
    Module,
    PointerType,
    Space,
    StructType,
    Type,
    Value,
    integer,
)
from irpasses.ir import types as ir_types
from irpasses.ir.text.tokens import byval_type
from irpasses.ir.types import SAMPLER

MAX_ARGUMENTS = 1024
_HANDLES = {
    "sycl::detail::sampler_handle": (SAMPLER, SourceType()),
    **{f"sycl::detail::{read}_image": (IMAGE, SourceType(read, 4)) for read in ("float", "int", "uint")},
}
# These have one field, which goes by the name of the whole.
_NUMBERS = ("sycl::vec", "sycl::ext::oneapi::bfloat16")
_COORDINATES = "sycl::detail::coordinates"
_TRANSPARENT = (*_NUMBERS, _COORDINATES, "sycl::detail::strides", "sycl::marray", "sycl::multi_ptr")


class Origin(NamedTuple):
    """Where in the source a value comes from."""

    path: str
    type: SourceType
    special_class: str = ""

    def member(self, name: str, type_: SourceType) -> "Origin":
        return self._replace(path=".".join(filter(None, (self.path, name))), type=type_)


@dataclass
class Unpacker:
    """Adds arguments to `entry`, and code to its end. What the body must be followed by gathers in `finalizers`."""

    module: Module
    entry: Function
    builder: Builder
    special_classes: SpecialClasses
    preferred_initializers: Sequence[str]
    place: str
    arguments: list[EntryArgument] = field(default_factory=list)
    finalizers: list[tuple[Function, Value]] = field(default_factory=list)

    def parameter(self, parameter: Argument, origin: Origin) -> Value:
        """The value to pass for `parameter`."""
        if type_ := byval_type(self.module, parameter):
            align = int(parameter.attributes.get("align", self.module.layout.align_of(type_)))
            storage = self.builder.alloca(type_, f"{origin.path or 'body'}.object", align)
            self._fill(storage, type_, origin, align)
            return storage
        if parameter.type == PointerType(Space.PRIVATE):
            raise self._refusal(origin, "is not trivially copyable", "give it no copy constructor and no destructor")
        if parameter.type == I1:
            return self.builder.icmp("ne", self._number(I8, origin._replace(type=SourceType("bool", 1))), 0)
        return self._leaf(parameter.type, origin)

    def _fill(self, address: Value, type_: Type, origin: Origin, align: int) -> None:
        if special := self.special_classes.of(type_):
            self._initialise(address, special, origin)
        elif handle := _HANDLES.get(class_name(type_)):
            self._add(handle[0], origin._replace(type=handle[1]))
            self.builder.store(integer(I32, len(self.arguments) - 1), address, align)
        elif isinstance(type_, StructType) and (type_.name or "").startswith("union."):
            if ir_types.holds_pointer(type_) or source_types.holds_pointer(self.module, origin.type):
                raise self._refusal(origin, "is a union that holds a pointer", "pass the pointer by itself")
            self._fill_raw(address, self.module.layout.size_of(type_), origin, align)
        elif source_types.is_complex(self.module, origin.type) and len(type_.parts) == 1:
            self._fill(address, type_.parts[0], origin, align)  # libstdc++ wraps a _Complex
        elif isinstance(type_, StructType | ArrayType):
            for offset, part, part_origin in self._parts(type_, origin):
                part_align = min(align, offset & -offset or align)
                self._fill(self.builder.gep(I8, address, offset) if offset else address, part, part_origin, part_align)
        elif isinstance(type_, IntType) and not ir_number_name(type_):
            self._fill_raw(address, -(-type_.bits // 8), origin, align)
        else:
            self.builder.store(self._leaf(type_, origin), address, align)

    def _fill_raw(self, address: Value, size: int, origin: Origin, align: int) -> None:
        """Unions and runs of bit-fields are passed as their bytes, in words as wide as can be."""
        word = IntType(8 * min(size & -size, 8))
        count = 8 * size // word.bits
        self._fill(address, word if count == 1 else ArrayType(count, word), origin._replace(type=SourceType()), align)

    def _parts(self, type_: StructType | ArrayType, origin: Origin) -> Iterator[tuple[int, Type, Origin]]:
        layout = self.module.layout
        if isinstance(type_, ArrayType):
            for index in range(type_.count):
                element = origin._replace(path=f"{origin.path}[{index}]")
                yield index * layout.size_of(type_.element), type_.element, element
            return
        if source_types.declares(self.module, origin.type, "__init"):
            remedy = "write SYCL_LOWER_SPECIAL_CLASS; in the body of its class"
            raise self._refusal(origin, "has an __init method, but is not marked as a special class", remedy)
        members = source_types.members_of(self.module, origin.type)
        for index, (offset, part) in enumerate(zip(layout.offsets(type_), type_.fields, strict=False)):
            bits = range(8 * offset, 8 * (offset + layout.size_of(part)))
            member = next((member for member in members if member.bits.start in bits), None)
            if class_name(type_) in _NUMBERS:
                name, source = "", origin.type._replace(record="")
            elif member:
                name, source = member.name, SourceType() if member.is_bit_field else member.type
            elif origin.type.record or self._is_tail_padding(type_, index):
                continue
            else:
                name, source = f"field{index}", SourceType()
            if name.startswith("_vptr$"):
                raise self._refusal(origin, "has virtual functions", "pass a class without any")
            is_transparent = class_name(type_) in _TRANSPARENT or class_name(part) == _COORDINATES
            yield offset, part, origin.member("" if is_transparent else name, source)

    def _is_tail_padding(self, struct: StructType, index: int) -> bool:
        """Clang packs a class whose padding another may use, and adds that as bytes. Nothing else packs one so."""
        natural, last = StructType(struct.fields), struct.fields[-1]
        if not struct.packed or index != len(struct.fields) - 1 or I8 not in (last, *last.parts):
            return False
        offsets, layout = self.module.layout.offsets(struct), self.module.layout
        return offsets == layout.offsets(natural) and offsets[-1] == layout.size_of(natural)

    def _initialise(self, address: Value, special: SpecialClass, origin: Origin) -> None:
        init = special.initializer(self.preferred_initializers)
        this = self.builder.cast("addrspacecast", address, init.arguments[0].type)
        origin = origin._replace(special_class=special.name)
        described = source_types.parameters_of(self.module, init)[1:]
        values: Sequence[Value] = [
            self.parameter(parameter, origin.member(name, type_))
            for parameter, (name, type_) in zip(init.arguments[1:], described, strict=True)
        ]
        self.builder.call(init, [this, *values])
        if finalize := special.finalizer():
            self.finalizers.append((finalize, this))

    def _leaf(self, type_: Type, origin: Origin) -> Value:
        if not isinstance(type_, PointerType):
            return self._number(type_, origin)
        if origin.type.is_reference:
            raise self._refusal(origin, "is a reference", "pass or capture it by value, or use a pointer")
        pointee = origin.type.pointee
        if type_.space == Space.PRIVATE or (pointee and pointee.pointee):
            raise self._refusal(origin, "points to what the host cannot give", "pass a pointer to plain data")
        passed = PointerType(Space.GLOBAL) if type_.space == Space.GENERIC else type_
        return self.builder.cast("addrspacecast", self._add(passed, origin), type_)

    def _number(self, type_: Type, origin: Origin) -> Value:
        if not ir_number_name(type_):
            raise self._refusal(origin, f"has the type {type_}, which OpenCL lacks", "pass numbers of up to 64 bits")
        return self._add(type_, origin)

    def _add(self, type_: Type, origin: Origin) -> Value:
        if len(self.arguments) == MAX_ARGUMENTS:
            cause = f"takes the kernel beyond {MAX_ARGUMENTS} arguments"
            raise self._refusal(origin, cause, "pass large arrays by pointer")
        self.arguments.append(EntryArgument(origin.path, type_, origin.type, origin.special_class))
        self.entry.arguments.append(Argument(type_, re.sub(r"[.[]", "_", origin.path).replace("]", "")))
        return self.entry.arguments[-1]

    def _refusal(self, origin: Origin, cause: str, remedy: str) -> LoweringError:
        subject = f"the kernel argument '{origin.path}'" if origin.path else "the kernel's function object"
        return LoweringError(f"{subject} {cause}", remedy, self.place)
