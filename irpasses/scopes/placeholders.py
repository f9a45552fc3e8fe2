"""Calls and names that carry scopes through LLVM's inliner and SROA. None is left once regions are outlined."""

from irpasses.ir import VOID, Builder, Call, Function, Instruction, Module, Value
from irpasses.ir.types import space_of

BEGIN, END = "sycl.region_begin", "sycl.region_end"
WRITTEN = "sycl.written_by_items"
PRIVATE_SLOT = "sycl.private_slot"
KEPT_WHOLE = "sycl.kept_whole"
ITEM_PREFIX = "sycl.item."
"""Starts the name of an item's own alloca. SROA hands a name on to the pieces, but no metadata."""


def mark_written(module: Module, writer: Instruction, pointer: Value) -> Call:
    """Let `pointer` escape before `writer`, so that SROA leaves in memory whatever it turns out to point to."""
    marker = module.declare(f"{WRITTEN}.p{space_of(pointer.type)}", VOID, [pointer.type], "nounwind")
    return Builder(writer).call(marker, [pointer])


def keep_whole(module: Module, builder: Builder, pointer: Value) -> None:
    """Let `pointer` escape, so that SROA does not break its object into pieces that have lost its type."""
    builder.call(module.declare(f"{KEPT_WHOLE}.p{space_of(pointer.type)}", VOID, [pointer.type], "nounwind"), [pointer])


def private_slot(module: Module, builder: Builder, handle: Value) -> Call:
    """The item's own copy of the `private_memory` at `handle`."""
    attributes = ("nounwind", "willreturn", "memory(none)")
    name = f"{PRIVATE_SLOT}.p{space_of(handle.type)}"
    return builder.call(module.declare(name, handle.type, [handle.type], *attributes), [handle])


def in_regions(kernel: Function) -> set[Instruction]:
    """The instructions between a region's markers."""
    found: set[Instruction] = set()
    queue: list[Instruction] = [call for call in kernel.calls() if call.callee == BEGIN]
    for first in queue:
        for instruction in first.block.instructions[first.block.instructions.index(first) :]:
            if instruction in found or is_placeholder(instruction, END):
                break
            found.add(instruction)
        else:
            queue += [block.instructions[0] for block in first.block.successors]
    return found


def is_placeholder(instruction: Value, *names: str) -> bool:
    return isinstance(instruction, Call) and instruction.callee.startswith(names)
