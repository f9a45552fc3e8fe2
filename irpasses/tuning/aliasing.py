"""Tells LLVM that an entry point's arrays do not overlap, where the launch has found that."""

from irpasses.analysis.effects import accesses_of, is_volatile, orders_all_memory
from irpasses.analysis.flat import IS_LEADER, FlatKernel
from irpasses.ir import Call, Function, Instruction, PointerType
from irpasses.ir.types import holds_pointer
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
