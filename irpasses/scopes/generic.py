"""Makes a flat kernel's private pointers generic, so that a variable can move to another address space."""

from irpasses.analysis.flat import FlatKernel
from irpasses.ir import Builder, Call, Constant, Function, Instruction, Module, PointerType, Space, Value
from irpasses.ir.pointers import GENERIC
from irpasses.spmd.overloads import call_overload, overload_name

_PRIVATE = PointerType(Space.PRIVATE)
_TRANSPARENT = ("getelementptr", "phi", "select", "load", "freeze", "inttoptr", "addrspacecast")


def generalise(kernel: FlatKernel) -> None:
    """Afterwards a private pointer is only cast to generic where it arises, and back for a call that asks for it.

    p = gep ptr %x, 1    =>    g = addrspacecast %x; p = gep ptr addrspace(4) %g, 1
    """
    for function in kernel.functions:
        _generalise(kernel, function)


def _generalise(kernel: FlatKernel, function: Function) -> None:
    instructions = function.instructions()
    retyped: list[Value] = [i for i in instructions if i.opcode in _TRANSPARENT]
    for value in retyped + ([] if function is kernel.function else [*function.arguments]):
        if value.type == _PRIVATE:
            value.type = GENERIC
    entry, casts = Builder.at_entry(function), dict[Value, Value]()

    def as_generic(value: Value) -> Value:
        if value.type != _PRIVATE:
            return value
        if isinstance(value, Constant):
            return Constant(GENERIC, value.text)
        if value not in casts:
            builder = Builder.after(value) if isinstance(value, Instruction) else entry
            casts[value] = builder.cast("addrspacecast", value, GENERIC)
        return casts[value]

    redundant: dict[Value, Value] = {}
    for instruction in instructions:
        if isinstance(instruction, Call) and instruction not in kernel.regions:
            _adapt_call(kernel.module, instruction)
        elif instruction.opcode == "insertvalue" and instruction.inserted.type == GENERIC:
            member = instruction.type
            for index in instruction.indices:
                member = member.member(index)
            instruction.inserted = Builder(instruction).cast("addrspacecast", instruction.inserted, member)
        elif instruction.opcode != "insertvalue":
            count = len(instruction.operands) - isinstance(instruction, Call)
            instruction.operands[:count] = map(as_generic, instruction.operands[:count])
            if instruction.opcode == "addrspacecast" and instruction.source.type == instruction.type:
                redundant[instruction] = instruction.source
        if isinstance(instruction, Call) and instruction.callee.startswith("llvm.mem"):
            instruction.operands[:-1] = map(as_generic, instruction.operands[:-1])
            model = kernel.module.functions[instruction.callee]
            call_overload(kernel.module, instruction, overload_name(instruction, str), model)
    function.replace(redundant)


def _adapt_call(module: Module, call: Call) -> None:
    callee = module.functions.get(call.callee)
    if callee and not call.callee.startswith("llvm.mem"):
        for position, parameter in enumerate(callee.arguments):
            if parameter.type == _PRIVATE:
                call.operands[position] = Builder(call).cast("addrspacecast", call.operands[position], _PRIVATE)
