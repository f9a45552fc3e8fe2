"""The loops of a kernel and its regions, and what changes in them."""

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.flat import FlatKernel
from irpasses.ir import Block, Instruction, Value
from irpasses.ir.instructions import BINARY, CASTS
from irpasses.ir.walks import reachable
from irpasses.spmd.geometry import query_of

_PURE = BINARY | CASTS | {"icmp", "select", "freeze", "getelementptr"}


class Loops:
    def __init__(self, kernel: FlatKernel) -> None:
        flows = {function: ControlFlow(function) for function in kernel.functions}
        self.flow_of = {block: flow for flow in flows.values() for block in flow.order}
        """For the blocks that can be reached, each after its dominators."""
        self.innermost: dict[Block, Loop] = {}
        for loop in (loop for flow in flows.values() for loop in reversed(flow.loops)):
            self.innermost.update(dict.fromkeys(loop.blocks, loop))
        self._callers = {flows[body]: call.block for call, body in kernel.regions.items()}
        self._varies: dict[tuple[Value, Loop], bool] = {}

    def caller_of(self, block: Block) -> Block:
        """The block of group code that runs a region's `block`; for group code, `block` itself."""
        return self._callers.get(self.flow_of[block], block)

    def headed_by(self, block: Block) -> Loop | None:
        loop = self.innermost.get(block)
        return loop if loop and loop.entries == [block] else None

    def encloses(self, block: Block, other: Block) -> bool:
        """Whether every loop round `block` is round `other` too."""
        return block not in self.innermost or other in self.innermost[block].blocks

    def is_current(self, value: Instruction, user: Block) -> bool:
        """False for the result of a loop that has ended."""
        return self.encloses(value.block, user)

    def start_of(self, phi: Value) -> Value | None:
        """What a loop's phi is in the first iteration."""
        return self._only_incoming(phi, False)

    def next_of(self, phi: Value) -> Value | None:
        return self._only_incoming(phi, True)

    def _only_incoming(self, phi: Value, from_inside: bool) -> Value | None:
        if not (isinstance(phi, Instruction) and phi.opcode == "phi" and (loop := self.headed_by(phi.block))):
            return None
        values = {value for value, block in phi.incoming if (block in loop.blocks) == from_inside}
        return values.pop() if len(values) == 1 else None

    def varies(self, value: Value, loop: Loop) -> bool:
        def inside(values: list[Value]) -> list[Instruction]:
            return [value for value in values if isinstance(value, Instruction) and value.block in loop.blocks]

        if (value, loop) not in self._varies:
            used = reachable(inside([value]), lambda user: inside(user.operands) if user.opcode in _PURE else ())
            self._varies[value, loop] = any(user.opcode not in _PURE and not query_of(user) for user in used)
        return self._varies[value, loop]
