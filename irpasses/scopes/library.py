"""The parts of the SYCL library that mean something to us, recognised by their C++ names."""

import re
from collections.abc import Iterator

from irpasses.ir import ArrayType, Module, StructType, Type
from irpasses.ir.layout import DataLayout
from irpasses.ir.names import demangle, qualified_name
from irpasses.ir.text.tokens import named_type
from irpasses.scopes.renames import DEVICE_RENAMES, ITEM_FUNCTION

ALLOCATE_LOCAL_MEMORY = "__sycl_allocateLocalMemory"
"""Takes a size and an alignment. `group_local_memory` calls it."""
_REGION_NAMES = {f"sycl::_V1::group::{name}" for name in (ITEM_FUNCTION, DEVICE_RENAMES[ITEM_FUNCTION])}
_GROUP = re.compile(r"sycl::_V1::group<(\d)>")
_GROUP_ALGORITHM = re.compile(
    r"sycl::_V1::(\w+::)*(joint_\w+|\w+_(over|of|from)_group|group_(broadcast|ballot|load|store)|(shift|permute)_group_\w+)"
)
_GROUP_STATE = re.compile(r"sycl::_V1::(group|private_memory)\b")


def opens_region(symbol: str) -> bool:
    return "work_item" in symbol and qualified_name(symbol) in _REGION_NAMES


def builds_kernel_parameter(symbol: str) -> bool:
    """DPC++'s kernels call this to make the `group`, `nd_item` or `item` that they hand to the user's function."""
    return "getElement" in symbol and qualified_name(symbol) == "sycl::_V1::detail::Builder::getElement"


def group_dimensions(symbol: str) -> int:
    """The most dimensions of a `group` in the function's name; 0 if there is none."""
    return max(map(int, _GROUP.findall(demangle(symbol))), default=0) if "5group" in symbol else 0


def is_group_algorithm(symbol: str) -> bool:
    return bool(_GROUP_ALGORITHM.fullmatch(qualified_name(symbol)))


def is_stream_output(symbol: str) -> bool:
    """A manipulator is not: as ordinary group code, it changes the format of every item's stream."""
    is_output = qualified_name(symbol) == "sycl::_V1::operator<<" and "(sycl::_V1::stream const&," in demangle(symbol)
    return is_output and "manipulator" not in symbol


def is_private_memory_member(symbol: str) -> bool:
    return qualified_name(symbol).rpartition("::")[0] == "sycl::_V1::private_memory"


def takes_private_memory(symbol: str) -> bool:
    """Of a member of `private_memory`: whether it copies or moves from another."""
    return "(sycl::_V1::private_memory<" in demangle(symbol)


def takes_group_state(symbol: str) -> bool:
    """Whether the function's signature mentions a `group` or a `private_memory`."""
    return bool(_GROUP_STATE.search(demangle(symbol)))


def takes_item(symbol: str) -> bool:
    return "6h_item" in symbol and "sycl::_V1::h_item<" in demangle(symbol)


def holds_group_state(type_: Type) -> bool:
    is_state = isinstance(type_, StructType) and bool(_GROUP_STATE.search((type_.name or "").split("<")[0]))
    return is_state or any(map(holds_group_state, type_.parts))


def _is_named(type_: Type, pattern: str) -> bool:
    return isinstance(type_, StructType) and bool(re.match(pattern, type_.name or ""))


def is_private_memory(type_: Type) -> bool:
    return _is_named(type_, r"(class|struct)\.sycl::_V1::private_memory\b")


def holds_stream(type_: Type) -> bool:
    return is_stream(type_) or any(map(holds_stream, type_.parts))


def holds_private_memory(type_: Type) -> bool:
    return is_private_memory(type_) or any(map(holds_private_memory, type_.parts))


def private_memory_holders(module: Module) -> list[Type]:
    """The named types that are or hold a `private_memory`."""
    names = module.types if any("private_memory" in name for name in module.types) else ()
    return [type_ for name in names if holds_private_memory(type_ := named_type(module, name))]


def is_all_private_memory(type_: Type) -> bool:
    return is_private_memory(type_) or (bool(type_.parts) and all(map(is_all_private_memory, type_.parts)))


def is_stream(type_: Type) -> bool:
    return _is_named(type_, r"class\.sycl::_V1::stream\b")


def types_at(layout: DataLayout, type_: Type, offset: int) -> Iterator[Type]:
    """The objects, outermost first, that the byte at `offset` of a `type_` belongs to."""
    yield type_
    if isinstance(type_, ArrayType) and (size := layout.size_of(type_.element)):
        yield from types_at(layout, type_.element, offset % size)
    elif isinstance(type_, StructType):
        for field, start in layout.members(type_):
            if start <= offset < start + layout.size_of(field):
                yield from types_at(layout, field, offset - start)
