"""DPC++'s stream has a buffer and a format for each item, so an object that holds one must exist for each item too."""

from collections.abc import Iterator

from irpasses.analysis.effects import CallKind, kind_of
from irpasses.analysis.flat import HAS_STREAM, ITEM_SCOPE, FlatKernel, is_per_item
from irpasses.errors import LoweringError
from irpasses.ir import VOID, Function, Instruction, Module, Value
from irpasses.ir.intrinsics import is_copy, is_fill
from irpasses.ir.pointers import GENERIC, address_root
from irpasses.ir.source import place_of
from irpasses.scopes.library import holds_stream, is_stream
from irpasses.scopes.placeholders import ITEM_PREFIX, WRITTEN, is_placeholder
from irpasses.scopes.variables import types_behind


def separate_streams(module: Module, kernel: Function) -> None:
    """Gives each item its own copy of a variable in which items change nothing but a stream's format."""
    variables = (v for v in FlatKernel(module, kernel).variables if not v.name.startswith(ITEM_PREFIX))
    holders = [variable for variable in variables if holds_stream(variable.element_type or VOID)]
    if not any(map(is_per_item, holders)):  # as with the stream of our header, which keeps no state
        return
    kernel.attributes.set_string(HAS_STREAM)
    users, markers = kernel.users(), [call for call in kernel.calls() if is_placeholder(call, WRITTEN)]

    def accesses(pointer: Value) -> Iterator[tuple[Instruction, Value]]:
        for user in users[pointer]:
            is_step = user.opcode == "getelementptr" or (user.opcode == "addrspacecast" and user.type == GENERIC)
            yield from accesses(user) if is_step else [(user, pointer)]

    for holder in holders:
        writes = [marker for marker in markers if address_root(marker.operands[0]) is holder]
        beside = [w for w in writes if not any(map(is_stream, types_behind(module, holder, w.operands[0])))]
        if is_per_item(holder):
            _refuse_writes(module, kernel, [marker.following for marker in beside])
        elif writes and not beside and all(_is_plain(*access) for access in accesses(holder)):
            holder.metadata[ITEM_SCOPE] = "!{}"


def _is_plain(user: Instruction, pointer: Value) -> bool:
    """Whether it neither hands the address on, nor needs the variable to be shared."""
    if user.opcode in ("load", "store"):
        return not user.ordering and user.operands.count(pointer) == 1 and user.pointer is pointer
    return is_copy(user) or is_fill(user) or is_placeholder(user, WRITTEN)


def _refuse_writes(module: Module, kernel: Function, writers: list[Instruction]) -> None:
    """A stream makes the kernel's whole object per item, so items cannot share a `mutable` member of it."""
    for writer in writers:
        if kind_of(module, writer) is not CallKind.UNKNOWN:
            raise LoweringError(
                "items write a member of a kernel object that also holds a stream",
                "use a variable of the group code instead of the mutable member",
                place_of(module, kernel, writer),
            )
