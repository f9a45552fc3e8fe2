"""Finds the accesses of a kernel that a launch's sizes and numbers settle."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from irpasses.analysis import effects
from irpasses.analysis.effects import MADE_BY_ALL, CallKind, accesses_of, is_volatile, kind_of
from irpasses.analysis.flat import FlatKernel
from irpasses.checks.launch.formulas import Unknown
from irpasses.checks.launch.paths import Paths
from irpasses.checks.launch.summary import Access, Summary
from irpasses.checks.launch.values import Values
from irpasses.checks.variables import stored_size, variable_at
from irpasses.ir import VOID, Call, Instruction, Module, Value, int_value
from irpasses.ir.instructions import CASTS
from irpasses.ir.intrinsics import is_fill
from irpasses.ir.source import place_of
from irpasses.ir.walks import reachable
from irpasses.spmd.geometry import query_of

_MAX_ACCESSES = 256
_ACCUMULATING = ("add", "sub", "mul", "xor", "shl", "sdiv", "udiv", "fadd", "fsub", "fmul", "fdiv", "llvm.fmuladd")
"""Doing one of these twice differs from doing it once, even with the same operand."""


def summarise(kernel: FlatKernel) -> Summary:
    """`kernel` has the flat form, or no regions. It is left as it is."""
    summariser = _Summariser(kernel)
    accesses = tuple(islice(summariser.accesses(), _MAX_ACCESSES))
    return Summary(tuple(summariser.values.formulas.nodes), accesses)


class _Summariser:
    def __init__(self, kernel: FlatKernel) -> None:
        self.kernel, self.module, self.values = kernel, kernel.module, Values(kernel)
        in_loops = (i for block in self.values.loops.innermost for i in block if i not in kernel.regions)
        self._may_wait = any(map(self._may_signal, in_loops))
        """Then a lock may order what looks like a race."""
        flows = self.values.loops.flow_of
        self._with_barriers = {flow for block, flow in flows.items() if any(map(self._may_be_barrier, block))}

    def accesses(self) -> Iterator[Access]:
        seen = set()
        for block, conditions in Paths(self.values).conditions.items():
            for instruction in block:
                for touched in accesses_of(self.module, instruction):
                    with suppress(Unknown):
                        access = self._describe(instruction, touched, conditions)
                        if access not in seen:
                            seen.add(access)
                            yield access._replace(place=place_of(self.module, self.kernel.function, instruction))

    def _describe(self, instruction: Instruction, touched: effects.Access, conditions: tuple[int, ...]) -> Access:
        values, size = self.values, self._size(instruction, touched)
        variable = variable_at(self.module, self.kernel.function, values.root(touched.pointer))
        if not variable or not size:
            raise Unknown
        offset = values.formulas.wrapped(values.of(touched.pointer, instruction.block), 64, True)
        # Requirements come first: they bound the loops' variables, which the other conditions use.
        required = [needed for node in (*conditions, offset) for needed in values.formulas.requirements[node]]
        is_update = variable.space != "private" and not self._may_wait and self._is_update(instruction)
        verb = "update" if is_update else "write" if touched.writes else "read"
        return Access(variable, offset, size, tuple(dict.fromkeys([*required, *conditions])), verb, "")

    def _size(self, instruction: Instruction, touched: effects.Access) -> int | None:
        if instruction.accessed_type:
            return stored_size(self.module, instruction.accessed_type)
        if touched.is_atomic:
            held = instruction.operands[-2].type if instruction.type == VOID else instruction.type
            return stored_size(self.module, held)
        return int_value(instruction.operands[2]) if is_fill(instruction) else touched.size

    def _may_signal(self, instruction: Instruction) -> bool:
        kind = kind_of(self.module, instruction)
        is_atomic = kind is CallKind.ATOMIC or bool(instruction.ordering)
        return (
            is_atomic
            or is_volatile(instruction)
            or (kind is CallKind.UNKNOWN and not _is_pure(self.module, instruction))
        )

    def _is_update(self, store: Instruction) -> bool:
        """Whether it stores what it has computed from the value there, and loses something if two items do so."""
        if store.opcode != "store" or store.ordering:
            return False
        used = reachable([store.stored_value], lambda value: _operands(value) if _is_arithmetic(value) else ())
        loads = [own for own in used if isinstance(own, Instruction) and self._reads_target(own, store)]
        if not loads:
            return False
        last = store.stored_value
        while isinstance(last, Instruction) and last.opcode in CASTS:
            last = last.source
        name = last.callee.rpartition(".")[0] if isinstance(last, Call) else getattr(last, "opcode", "")
        others = reachable([store.stored_value], lambda value: () if value in loads else _operands(value))
        return name in _ACCUMULATING or any(query and query.differs_by_item for query in map(query_of, others))

    def _reads_target(self, load: Instruction, store: Instruction) -> bool:
        values = self.values
        with suppress(Unknown):
            if load.opcode == "load" and values.root(load.pointer) == values.root(store.pointer):
                is_same = values.of(load.pointer, load.block) == values.of(store.pointer, store.block)
                return is_same and not self._may_be_ordered(load, store)
        return False

    def _may_be_ordered(self, load: Instruction, store: Instruction) -> bool:
        """After a barrier, all items may store what all have read before it."""
        if load.block is store.block:
            between = load.block.instructions[load.block.position(load) : load.block.position(store)]
            return any(map(self._may_be_barrier, between))
        return self.values.loops.flow_of[load.block] in self._with_barriers

    def _may_be_barrier(self, instruction: Instruction) -> bool:
        return kind_of(self.module, instruction) in (*MADE_BY_ALL, CallKind.UNKNOWN)


def _is_arithmetic(value: Value) -> bool:
    return isinstance(value, Instruction) and value.opcode not in ("load", "phi")


def _is_pure(module: Module, call: Instruction) -> bool:
    callee = module.functions.get(call.callee) if isinstance(call, Call) else None
    return bool(callee and callee.attributes.get("memory") == "(none)")


def _operands(value: Value) -> list[Value]:
    return value.operands if isinstance(value, Instruction) else []
