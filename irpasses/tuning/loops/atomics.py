"""Atomics on local memory need no locking where one physical item runs the whole group."""

from collections.abc import Callable

from irpasses.analysis.effects import CallKind, kind_of, orders_all_memory
from irpasses.analysis.points_to import GLOBAL_MEMORY, PointsTo
from irpasses.ir import Builder, Call, Function, Instruction, Module, Value, integer
from irpasses.ir.names import qualified_name
from irpasses.spmd.builtins import ATOMIC_OPERATIONS

_ALONE = ('syncscope("singlethread")', "monotonic")
_Update = Callable[[Builder, Value, Value], Value]


def _binary(opcode: str) -> _Update:
    return lambda builder, old, operand: builder.binary(opcode, old, operand)


def _keep_if(predicate: str) -> _Update:
    return lambda builder, old, operand: builder.select(builder.icmp(predicate, old, operand), old, operand)


_UPDATES: dict[str, _Update] = {
    **{opcode: _binary(opcode) for opcode in ("add", "sub", "fadd", "fsub", "and", "or", "xor")},
    "min": _keep_if("slt"),
    "max": _keep_if("sgt"),
    "umin": _keep_if("ult"),
    "umax": _keep_if("ugt"),
    "xchg": lambda builder, old, operand: operand,
}
_SPIRV_OPERATIONS = {name: operation for name, operation in ATOMIC_OPERATIONS.items() if operation in _UPDATES}
_SPIRV_OPERATIONS |= {"IIncrement": "add", "IDecrement": "sub"}


def is_uncontended(module: Module, points_to: PointsTo, atomic: Instruction) -> bool:
    """Whether it is an update that no other group can see, and that orders nothing for other groups."""
    if atomic.opcode != "atomicrmw" and kind_of(module, atomic) is not CallKind.ATOMIC:
        return False
    return not orders_all_memory(module, atomic) and GLOBAL_MEMORY not in points_to.objects(atomic.operands[0])


def mark_uncontended(module: Module, points_to: PointsTo, function: Function) -> None:
    """Narrow such updates to one thread.

    They stay atomic until the lanes are formed, since two lanes may update the same place.
    """
    replacements: dict[Value, Value] = {}
    for atomic in function.instructions():
        if not is_uncontended(module, points_to, atomic):
            continue
        if not isinstance(atomic, Call):
            atomic.ordering = _ALONE if atomic.flags[-1] in _UPDATES else atomic.ordering
        elif operation := _SPIRV_OPERATIONS.get(qualified_name(atomic.callee).removeprefix("__spirv_Atomic")):
            operand = atomic.arguments[3] if atomic.arguments[3:] else integer(atomic.type, 1)
            update = Builder(atomic).emit("atomicrmw", atomic.type, atomic.operands[0], operand, flags=(operation,))
            update.ordering, replacements[atomic] = _ALONE, update
    function.replace(replacements)


def expand_uncontended(function: Function) -> None:
    """old = atomicrmw add p, x    =>    old = *p; *p = old + x"""
    marked = [
        i
        for i in function.instructions()
        if i.opcode == "atomicrmw" and i.ordering == _ALONE and i.flags[-1] in _UPDATES
    ]
    replacements: dict[Value, Value] = {}
    for atomic in marked:
        builder, (pointer, operand) = Builder(atomic), atomic.operands
        replacements[atomic] = old = builder.load(atomic.type, pointer)
        builder.store(_UPDATES[atomic.flags[-1]](builder, old, operand), pointer)
    function.replace(replacements)
