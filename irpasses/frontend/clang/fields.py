"""The layout of the structs that a kernel's pointers point to, as the argument metadata records it."""

from irpasses.frontend.clang.source_types import SourceType, is_union, members_of
from irpasses.ir import Module
from irpasses.ir.metadata import Metadata, string_node
from irpasses.ir.names import unquote
from irpasses.spmd.fields import Field


def fields_of(module: Module, type_: SourceType, offset: int = 0) -> tuple[Field, ...]:
    """Empty for anything but a struct that debug info describes."""
    if not type_.name.startswith("struct") or is_union(module, type_):
        return ()
    fields: list[Field] = []
    for name, bits, member, is_bit_field in members_of(module, type_):
        start = offset + bits.start // 8
        if is_bit_field:
            end = offset + -(-bits.stop // 8)
            if fields and fields[-1].offset + fields[-1].size > start:  # they share a byte
                name, _, start, *_ = fields.pop()
            fields.append(Field(name, "", start, end - start))
        elif is_union(module, member):
            fields.append(Field(name or f"union{start}", "", start, member.size, member.shape))
        elif name:
            fields.append(Field(name, member.name, start, member.size, member.shape, fields_of(module, member)))
        else:
            fields += fields_of(module, member, start)
    return tuple(fields)


def write_fields(metadata: Metadata, fields: tuple[Field, ...]) -> str:
    def node(field: Field) -> str:
        numbers = metadata.add_tuple(*(f"i64 {number}" for number in (field.offset, field.size, *field.shape)))
        inner = write_fields(metadata, field.fields)
        return metadata.add_tuple(string_node(field.name), string_node(field.type), numbers, inner)

    return metadata.add_tuple(*map(node, fields))


def read_fields(metadata: Metadata, node: str) -> tuple[Field, ...]:
    def field(name: str, type_: str, numbers: str, inner: str) -> Field:
        offset, size, *shape = metadata.numbers(numbers)
        return Field(unquote(name), unquote(type_), offset, size, tuple(shape), read_fields(metadata, inner))

    return tuple(field(*metadata.items(item)) for item in metadata.items(node))
