"""Atomics on local memory need no locking where one physical item runs the whole group."""

from collections.abc import Callable

from irpasses.analysis.effects import CallKind, kind_of, orders_all_memory
from irpasses.analysis.points_to import GLOBAL_MEMORY, PointsTo
from irpasses.ir import VOID, Builder, Call, Function, Instruction, Module, Value
from irpasses.ir.names import qualified_name

_ALONE = '"sycl-uncontended"'
_Update = Callable[[Builder, Value, Value], Value]


def _binary(opcode: str) -> _Update:
    return lambda builder, old, operand: builder.binary(opcode, old, operand)


def _keep_if(predicate: str) -> _Update:
    return lambda builder, old, operand: builder.select(builder.icmp(predicate, old, operand), old, operand)


_UPDATES: dict[str, _Update] = {
    "IAdd": _binary("add"),
    "ISub": _binary("sub"),
    "FAddEXT": _binary("fadd"),
    "And": _binary("and"),
    "Or": _binary("or"),
    "Xor": _binary("xor"),
    "SMin": _keep_if("slt"),
    "SMax": _keep_if("sgt"),
    "UMin": _keep_if("ult"),
    "UMax": _keep_if("ugt"),
    "IIncrement": lambda builder, old, _: builder.binary("add", old, 1),
    "IDecrement": lambda builder, old, _: builder.binary("sub", old, 1),
    "Exchange": lambda builder, old, operand: operand,
}


def _operation(call: Call) -> str:
    return qualified_name(call.callee).removeprefix("__spirv_Atomic")


def uncontended(module: Module, points_to: PointsTo, instruction: Instruction) -> bool:
    """Whether this is an atomic that no other group can see, and that orders nothing for other groups."""
    if not isinstance(instruction, Call) or kind_of(module, instruction) is not CallKind.ATOMIC:
        return False
    is_known = _operation(instruction) in (*_UPDATES, "Load", "Store")
    return (
        is_known
        and GLOBAL_MEMORY not in points_to.objects(instruction.operands[0])
        and not orders_all_memory(module, instruction)
    )


def mark(call: Instruction) -> None:
    """It stays a call until the lanes are formed, since two of them may update the same place."""
    assert isinstance(call, Call)
    call.attributes[_ALONE] = ""


def expand_marked(function: Function) -> None:
    """old = atomic_add(p, x)    =>    old = *p; *p = old + x"""
    replacements: dict[Value, Value] = {}
    marked = [call for call in function.calls() if _ALONE in call.attributes]
    for call in marked:
        builder, pointer, operand = Builder(call), call.arguments[0], call.arguments[-1]
        if call.type == VOID:
            builder.store(operand, pointer)
            continue
        replacements[call] = old = builder.load(call.type, pointer)
        if update := _UPDATES.get(_operation(call)):
            builder.store(update(builder, old, operand), pointer)
    function.replace_uses(replacements)
    function.erase(marked)
