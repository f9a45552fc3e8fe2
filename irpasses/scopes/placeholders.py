"""Calls and names that carry scopes through LLVM's inliner and SROA. None is left once regions are outlined."""

from irpasses.ir import VOID, Builder, Call, Instruction, Module, Value
from irpasses.ir.types import space_of

BEGIN, END = "sycl.region_begin", "sycl.region_end"
WRITTEN = "sycl.written_by_items"
PRIVATE_SLOT = "sycl.private_slot"
ITEM_PREFIX = "sycl.item."
"""Starts the name of an item's own alloca. SROA hands a name on to the pieces, but no metadata."""


def mark_written(module: Module, writer: Instruction, pointer: Value) -> Call:
    """Let `pointer` escape before `writer`, so that SROA leaves in memory whatever it turns out to point to."""
    marker = module.declare(f"{WRITTEN}.p{space_of(pointer.type)}", VOID, [pointer.type], "nounwind")
    return Builder(writer).call(marker, [pointer])


def private_slot(module: Module, builder: Builder, handle: Value) -> Call:
    """The item's own copy of the `private_memory` at `handle`."""
    attributes = ("nounwind", "willreturn", "memory(none)")
    name = f"{PRIVATE_SLOT}.p{space_of(handle.type)}"
    return builder.call(module.declare(name, handle.type, [handle.type], *attributes), [handle])


def is_placeholder(instruction: Value, name: str) -> bool:
    return isinstance(instruction, Call) and instruction.callee.startswith(name)
