"""LLVM's memory intrinsics and lifetime markers."""

from irpasses.ir.builder import Builder
from irpasses.ir.instructions import Call, Instruction
from irpasses.ir.module import Function, Module
from irpasses.ir.symbols import remove_unused
from irpasses.ir.types import I1, VOID, space_of
from irpasses.ir.values import Value, integer

LIFETIME = "llvm.lifetime."


def copy_memory(module: Module, builder: Builder, target: Value, source: Value, size: Value | int) -> Call:
    """Emit an `llvm.memcpy`."""
    length = integer(module.layout.index_type(), size) if isinstance(size, int) else size
    name = f"llvm.memcpy.p{space_of(target.type)}.p{space_of(source.type)}.{length.type}"
    memcpy = module.declare(name, VOID, [target.type, source.type, length.type, I1])
    return builder.call(memcpy, [target, source, length, integer(I1, 0)])


def is_copy(instruction: Instruction) -> bool:
    return isinstance(instruction, Call) and instruction.callee.startswith(("llvm.memcpy.", "llvm.memmove."))


def is_fill(instruction: Instruction) -> bool:
    return isinstance(instruction, Call) and instruction.callee.startswith("llvm.memset.")


def is_lifetime_marker(instruction: Instruction) -> bool:
    return isinstance(instruction, Call) and instruction.callee.startswith(LIFETIME)


def erase_lifetime_markers(function: Function) -> None:
    function.erase(filter(is_lifetime_marker, function.instructions()))


def erase_all_lifetime_markers(module: Module) -> None:
    """And their declarations. Parses only the bodies that have some."""
    markers = [name for name in module.functions if name.startswith(LIFETIME)]
    for function in module.mentioning(markers):
        erase_lifetime_markers(function)
    remove_unused(module, markers)
