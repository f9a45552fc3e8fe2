"""The arguments of a generated entry, and the metadata that describes them."""

from collections.abc import Sequence
from typing import NamedTuple

from irpasses.frontend.clang.fields import fields_of, read_fields, write_fields
from irpasses.frontend.clang.source_types import SourceType, number_name
from irpasses.ir import FloatType, Function, Module, PointerType, Space, Type, VectorType
from irpasses.ir.metadata import string_node
from irpasses.ir.types import SAMPLER, scalar_of
from irpasses.spmd.fields import Field

IMAGE = Type('target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)')
SOURCE_ARGUMENTS = "sycl_lower.arguments"
"""For each argument: the source's number or element type ("" if unknown), its size, the special class that it is for,
and the element's fields. IR that an earlier version has lowered lacks the last."""
_OPAQUE_NAMES = {IMAGE: "image2d_t", SAMPLER: "sampler_t"}


class EntryArgument(NamedTuple):
    path: str
    """The way to it from a parameter or capture: `weights[2]`, `limits.low`, `tile.data`."""
    type: Type
    source: SourceType
    special_class: str

    @property
    def element(self) -> SourceType:
        return self.source.pointee or self.source

    @property
    def space(self) -> int:
        return self.type.space if isinstance(self.type, PointerType) else Space.GLOBAL if self.type == IMAGE else 0

    @property
    def opencl_type(self) -> str:
        name = self.element.name.replace("bool", "uchar").replace("bfloat", "ushort")
        if isinstance(self.type, PointerType):
            return f"{name or 'void'}*"
        return _OPAQUE_NAMES.get(self.type) or name or ir_number_name(self.type)


def ir_number_name(type_: Type) -> str:
    """OpenCL's name for a scalar or vector, taken as signed; "" if it has none."""
    scalar = scalar_of(type_)
    name = number_name(getattr(scalar, "bits", 0) // 8, isinstance(scalar, FloatType))
    return f"{name}{type_.count}" if name and isinstance(type_, VectorType) else name


def element_fields(module: Module, row: str) -> tuple[Field, ...]:
    """The fields that a row of `SOURCE_ARGUMENTS` records."""
    return read_fields(module.metadata, "".join(module.metadata.items(row)[3:]))


def _row(module: Module, argument: EntryArgument) -> str:
    element, special_class = argument.element, string_node(argument.special_class)
    fields = write_fields(module.metadata, fields_of(module, element))
    return module.metadata.add_tuple(string_node(element.name), f"i32 {element.size}", special_class, fields)


def describe(module: Module, entry: Function, arguments: Sequence[EntryArgument]) -> None:
    """Attach OpenCL's `kernel_arg_*` metadata, and ours."""
    add, types = module.metadata.add_tuple, [string_node(argument.opencl_type) for argument in arguments]
    columns = {
        "kernel_arg_addr_space": [f"i32 {argument.space:d}" for argument in arguments],
        "kernel_arg_access_qual": [string_node("read_only" if a.type == IMAGE else "none") for a in arguments],
        "kernel_arg_type": types,
        "kernel_arg_base_type": types,
        "kernel_arg_type_qual": [
            string_node("const" if a.source.pointee and a.element.is_const else "") for a in arguments
        ],
        "kernel_arg_name": [string_node(argument.path) for argument in arguments],
        SOURCE_ARGUMENTS: [_row(module, argument) for argument in arguments],
    }
    entry.metadata.update((kind, add(*items)) for kind, items in columns.items())
