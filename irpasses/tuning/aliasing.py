"""Tells LLVM that an entry point's arrays do not overlap, where the launch has found that."""

from irpasses.analysis.effects import CallKind, accesses_of, is_volatile, kind_of, orders_all_memory
from irpasses.analysis.flat import IS_LEADER, FlatKernel
from irpasses.ir import Call, Function, Instruction, Module, PointerType, Space
from irpasses.ir.pointers import address_root
from irpasses.ir.types import holds_pointer, space_of
from irpasses.spmd.barriers import BARRIER


def may_mark_distinct_arrays(kernel: FlatKernel) -> bool:
    """`noalias` also says that no other group changes what this one reads, and that no address comes from memory."""
    module = kernel.module

    def stands_against(instruction: Instruction) -> bool:
        if isinstance(instruction, Call) and instruction.callee in (BARRIER, IS_LEADER):
            return False
        if instruction.opcode in ("load", "inttoptr") and holds_pointer(instruction.type):
            return True
        is_atomic = any(access.is_atomic for access in accesses_of(module, instruction))
        return is_atomic or is_volatile(instruction) or orders_all_memory(module, instruction)

    return not any(map(stands_against, [*kernel.group_code, *kernel.item_code]))


def mark_distinct_arrays(entry: Function) -> None:
    for argument in entry.arguments:
        if isinstance(argument.type, PointerType):
            argument.attributes["noalias"] = ""


def mark_read_only_arrays(module: Module, kernel: Function) -> None:
    """The global arrays that it surely does not write. Their loads may then pass stores, and barriers."""
    if any(kind_of(module, call) is CallKind.UNKNOWN for call in kernel.calls()):
        return
    written = {
        address_root(access.pointer)
        for instruction in kernel.instructions()
        for access in accesses_of(module, instruction)
        if access.writes or access.is_atomic or is_volatile(instruction)  # then someone else may write it
        if space_of(access.pointer.type) in (Space.GLOBAL, Space.GENERIC)
    }
    arrays = [argument for argument in kernel.arguments if space_of(argument.type) == Space.GLOBAL]
    for array in arrays if written.issubset(arrays) else ():
        if array not in written:
            array.attributes.discard("readnone", "writeonly", "writable", "initializes")
            array.attributes.update(noalias="", readonly="")
