"""Finds the reads of pins whose values must outlive a write to the pin.

The back end takes a `vload` for the register itself, and moves work across a `vstore` freely: it turns
`t = pin + 1; pin = y; u = t + 2` into `pin = y; u = pin + 3`. So whatever is computed from a read, or stored and
loaded again, counts as that read. This is forward dataflow; a set of reads is the bits of an integer.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from operator import or_
from typing import NamedTuple

from irpasses.analysis.cfg import ControlFlow
from irpasses.esimd.addresses import base_of
from irpasses.esimd.intrinsics import loaded_pin, stored_pin
from irpasses.ir import VOID, Argument, Block, Call, Function, Instruction, PointerType, Space, Value
from irpasses.ir.intrinsics import is_copy, is_fill
from irpasses.ir.pointers import address_root, is_alloca


class _Cell(NamedTuple):
    """The memory of one alloca or global-memory parameter; with None, all other memory."""

    root: Value | None


class _Reads(NamedTuple):
    held: int = 0
    overwritten: int = 0
    """Those of `held` whose pin has been written since."""

    def join(self, other: "_Reads") -> "_Reads":
        return _Reads(self.held | other.held, self.overwritten | other.overwritten)


_NONE, _ELSEWHERE = _Reads(), _Cell(None)
_State = dict[Value | _Cell, _Reads]


def _union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


class Hazards:
    """`written_by` gives the pins that a call may write, and `is_opaque` whether it may touch any memory.

    Each of `derived`, a value with the pins that it is computed from, counts as a read of those, and hides the reads
    behind it. That shows where else the copies could be made.
    """

    def __init__(
        self,
        function: Function,
        written_by: Callable[[Call], Iterable[str]],
        is_opaque: Callable[[Call], bool],
        derived: Mapping[Instruction, Iterable[str]] | None = None,
    ) -> None:
        self._function, self._written_by, self._is_opaque = function, written_by, is_opaque
        self._users = function.users()
        self._cells: dict[Value, _Cell] = {}
        reads: dict[Instruction, Iterable[str]] = {c: [pin] for c in function.calls() if (pin := loaded_pin(c))}
        reads |= derived or {}
        self._bits = {read: 1 << index for index, read in enumerate(reads)}
        self._reads_of: dict[str, int] = {}
        for read, pins in reads.items():
            for pin in pins:
                self._reads_of[pin] = self._reads_of.get(pin, 0) | self._bits[read]
        self._held: dict[Instruction, int] = {}
        self._stale = self._escaping = 0
        self.flow = ControlFlow(function)
        self._horizon = dict(self.flow.rank)
        """A block is reached only from those of a lower rank than this."""
        for loop in self.flow.outer_loops:
            self._horizon.update(dict.fromkeys(loop.blocks, 1 + max(map(self.flow.rank.__getitem__, loop.blocks))))
        self._solve()

    @property
    def stale(self) -> list[Instruction]:
        """Reads that are used after a write to their pin."""
        return [load for load, bit in self._bits.items() if bit & self._stale]

    @property
    def escaping(self) -> list[Instruction]:
        """Reads whose values may reach the caller, which may go on to write the pin."""
        return [load for load, bit in self._bits.items() if bit & self._escaping]

    def computed_from(self, reads: Iterable[Instruction]) -> dict[Instruction, list[str]]:
        """The values that depend on one of `reads`, each with all the pins that it depends on."""
        wanted = _union(self._bits[read] for read in reads)
        return {
            value: [pin for pin, bits in self._reads_of.items() if bits & held]
            for value, held in self._held.items()
            if held & wanted and value not in self._bits
        }

    def _solve(self) -> None:
        entering: dict[Block, _State] = {block: {} for block in self.flow.order}
        pending = set(self.flow.order)
        while pending:
            for block in filter(pending.__contains__, self.flow.order):
                pending.remove(block)
                state = self._through(block, dict(entering[block]))
                for successor in block.successors:
                    merged = dict(entering[successor])
                    for holder, reads in self._along(block, successor, state).items():
                        merged[holder] = merged.get(holder, _NONE).join(reads)
                    if merged != entering[successor]:
                        entering[successor] = merged
                        pending.add(successor)

    def _along(self, block: Block, successor: Block, state: _State) -> _State:
        """A phi reads its operand at the end of the block that it comes from."""
        chosen = {phi: value for phi in successor.phis for value, source in phi.incoming if source is block}
        return state | {phi: self._use(state, [value]) for phi, value in chosen.items()}

    def _through(self, block: Block, state: _State) -> _State:
        just_written: dict[str, Value] = {}
        for instruction in block.instructions:
            if instruction.opcode == "phi":
                continue
            if loaded_pin(instruction):
                state[instruction] = _Reads(self._bits[instruction])
                continue
            result = _NONE
            if pin := stored_pin(instruction):
                self._use(state, instruction.operands)
                self._overwrite(state, [pin])
                just_written[pin] = instruction.operands[0]
            elif isinstance(instruction, Call):
                written = list(self._written_by(instruction))
                self._overwrite(state, written)
                just_written = {pin: value for pin, value in just_written.items() if pin not in written}
                result = self._call(state, instruction)
            elif instruction.opcode == "store":
                value, pointer = instruction.operands
                # However the back end folds it, the value that a pin now holds is right to store.
                unsafe = _union(bits for pin, bits in self._reads_of.items() if just_written.get(pin) is not value)
                reads = state.get(value, _NONE)
                self._stale |= reads.overwritten & unsafe
                self._use(state, [pointer])
                self._keep(state, self._cell(pointer), reads)
            elif instruction.opcode == "load":
                self._use(state, instruction.operands)
                result = self._use(state, [self._cell(instruction.operands[0])])
            else:
                result = self._use(state, instruction.operands)
                if instruction.opcode == "ret" and not self._function.is_kernel:
                    self._escaping |= result.held | state.get(_ELSEWHERE, _NONE).held
            if instruction in self._bits:
                result = _Reads(self._bits[instruction])
            if result.held and instruction.type != VOID:
                state[instruction], self._held[instruction] = result, result.held
            else:
                state.pop(instruction, None)
        return {holder: reads for holder, reads in state.items() if self._is_needed_after(holder, block)}

    def _call(self, state: _State, call: Call) -> _Reads:
        cells = [self._cell(argument) for argument in call.arguments if isinstance(argument.type, PointerType)]
        if is_copy(call) or is_fill(call):
            self._keep(state, cells[0], self._use(state, [*call.arguments, *cells[1:]]))
            return _NONE
        is_opaque = self._is_opaque(call)
        if is_opaque or "__esimd_slm_" in call.callee:  # these name local memory by an offset
            cells.append(_ELSEWHERE)
        # An intrinsic with a result loads, and one without stores.
        reads = self._use(state, [*call.operands, *(cells if is_opaque or call.type != VOID else [])])
        for cell in cells if is_opaque or call.type == VOID else []:
            self._keep(state, cell, reads)
        return reads

    def _use(self, state: _State, holders: Iterable[Value | _Cell]) -> _Reads:
        reads = _NONE
        for holder in holders:
            reads = reads.join(state.get(holder, _NONE))
        self._stale |= reads.overwritten
        return reads

    def _keep(self, state: _State, cell: _Cell, reads: _Reads) -> None:
        if reads.held:
            state[cell] = state.get(cell, _NONE).join(reads)

    def _overwrite(self, state: _State, pins: Iterable[str]) -> None:
        if bits := _union(self._reads_of.get(pin, 0) for pin in pins):
            for holder, (held, overwritten) in state.items():
                if held & bits & ~overwritten:
                    state[holder] = _Reads(held, overwritten | held & bits)

    def _is_needed_after(self, holder: Value | _Cell, block: Block) -> bool:
        """Forgetting dead values keeps the states small."""
        if not isinstance(holder, Instruction):
            return True
        users = [u for u in self._users[holder] if u.block is not holder.block or u.opcode == "phi"]
        return any(self._horizon.get(user.block, 0) > self.flow.rank[block] for user in users)

    def _cell(self, pointer: Value) -> _Cell:
        root = address_root(pointer)
        if root not in self._cells:
            is_buffer = isinstance(root, Argument) and root.type == PointerType(Space.GLOBAL)
            self._cells[root] = _Cell(root) if is_buffer or (is_alloca(root) and self._is_plain(root)) else _ELSEWHERE
        return self._cells[root]

    def _is_plain(self, pointer: Value) -> bool:
        """Whether every pointer into the same object has the same root."""
        for user in self._users[pointer]:
            if base_of(user) is pointer:
                is_plain = self._is_plain(user)
            elif isinstance(user, Call):
                is_plain = not self._is_opaque(user)
            else:
                is_plain = user.opcode == "load" or (user.opcode == "store" and user.stored_value is not pointer)
            if not is_plain:
                return False
        return True
