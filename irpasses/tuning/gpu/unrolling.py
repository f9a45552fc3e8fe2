"""Has LLVM unroll in part the loops that tracing would otherwise see too little of."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from irpasses.analysis.affine import Affine, AffineAnalysis
from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.trip_counts import constant_step
from irpasses.ir import (
    I1,
    Block,
    Builder,
    Call,
    Function,
    Instruction,
    Module,
    Space,
    Type,
    Value,
    int_value,
    integer,
    llvm,
)
from irpasses.ir.loop_hints import force_unrolling
from irpasses.ir.types import space_of
from irpasses.ir.values import Local
from irpasses.ir.walks import reachable
from irpasses.spmd.barriers import BARRIER
from irpasses.tuning.gpu.forwarding import WIDEST_ACCESS

_LARGEST_ALTERNATING, _LARGEST_WALKING = 400, 24
"""In instructions of one round."""
_MOST_WALKED = 4
"""Elements in one access. Rows of bytes are seldom aligned for more."""
_KEEPS_PARITY = ("add", "sub", "xor", "shl", "trunc", "sext", "zext")


class _Recurrence(NamedTuple):
    first: Value
    before: Block
    following: Value
    latch: Block


def unroll_in_part(module: Module, kernels: Collection[str]) -> None:
    """Two rounds at a time, `a[i % 2]` has known addresses; four at a time, `row[i]` is one wide load."""
    changed = [name for name in kernels if _hint(module, module.functions[name])]
    if changed:
        with _without_convergence(module, changed):
            llvm.run_passes(module, ["loop-unroll"], changed)
        llvm.run_passes(module, ["instcombine", "simplifycfg", "instcombine"], changed)


def _hint(module: Module, kernel: Function) -> bool:
    flow, counts = ControlFlow(kernel), {}
    for loop in flow.loops:
        body = [instruction for block in loop.blocks for instruction in block]
        if any(isinstance(call, Call) and call.callee == BARRIER for call in body):
            counts[loop] = 2 if len(body) <= _LARGEST_ALTERNATING and _expose_alternation(kernel, loop) else 1
        elif len(loop.blocks) == 1 and len(body) <= _LARGEST_WALKING:
            smallest = min(_walked_sizes(module, loop, body), default=WIDEST_ACCESS)
            counts[loop] = min(WIDEST_ACCESS // smallest, _MOST_WALKED)
    if is_wanted := any(count > 1 for count in counts.values()):
        for loop in flow.loops:
            force_unrolling(module, flow.back_edges(loop), counts[loop] if counts.get(loop, 1) > 1 else "disable")
    return is_wanted


@contextmanager
def _without_convergence(module: Module, kernels: Collection[str]) -> Iterator[None]:
    """LLVM gives a loop with a barrier no remainder. Tracing keeps all items in lockstep, so here it may.

    No other pass may run meanwhile: it could copy a barrier into both arms of a branch.
    """
    calls = [call for name in kernels for call in module.functions[name].calls()]
    callees = {call.callee for call in calls if "convergent" in module.functions[call.callee].attributes}
    for attributes in [call.attributes for call in calls] + [module.functions[name].attributes for name in callees]:
        attributes.discard("convergent")
    yield
    for name in callees:
        module.functions[name].attributes["convergent"] = ""


def _recurrences(loop: Loop) -> dict[Instruction, _Recurrence]:
    """The phis that start at a constant."""
    found = {}
    for phi in loop.entries[0].phis if len(loop.entries) == 1 else ():
        if len(phi.incoming) == 2:
            (first, before), (following, latch) = sorted(phi.incoming, key=lambda pair: pair[1] in loop.blocks)
            if not isinstance(first, Local) and latch in loop.blocks:
                found[phi] = _Recurrence(first, before, following, latch)
    return found


def _expose_alternation(kernel: Function, loop: Loop) -> bool:
    """Whether something alternates between rounds. A counter's low bit gets a phi, which unrolling makes constant."""
    recurrences, alternates = _recurrences(loop), False
    for phi, (first, before, following, latch) in recurrences.items():
        alternates |= _toggles(phi, following, recurrences)
        start, step = int_value(first), constant_step(phi, following)
        if start is not None and step and step % 2 and _has_parity_used(kernel, phi):
            odd, builder = Builder(phi).phi(phi.type), Builder(phi.block.instructions[len(phi.block.phis)])
            odd.incoming = [(integer(phi.type, start % 2), before), (builder.binary("xor", odd, 1), latch)]
            even = builder.binary("and", phi, -2)
            kernel.replace_uses({phi: builder.binary("or", even, odd, "disjoint")}, except_in=(even, following))
            alternates = True
    return alternates


def _toggles(phi: Instruction, following: Value, recurrences: dict[Instruction, _Recurrence]) -> bool:
    """As in `now = 1 - now`, `now ^= 1` or `swap(from, to)`."""
    if not isinstance(following, Instruction):
        return False
    if following.opcode in ("sub", "xor"):
        own, other = following.operands[::-1] if following.opcode == "sub" else following.operands
        return own is phi and int_value(other) is not None
    return following in recurrences and recurrences[following].following is phi


def _has_parity_used(kernel: Function, counter: Instruction) -> bool:
    users = kernel.users()
    derived = reachable([counter], lambda value: (user for user in users[value] if user.opcode in _KEEPS_PARITY))
    return any(
        (user.opcode == "and" and (int_value(user.rhs) or 0).bit_count() == 1)
        or (user.opcode == "trunc" and user.type == I1)
        for value in derived
        for user in users[value]
    )


def _walked_sizes(module: Module, loop: Loop, body: list[Instruction]) -> Iterator[int]:
    """Of the global accesses that move on to the next element in each round."""
    addresses = _Addresses(module.layout)
    steps = {phi: step for phi, own in _recurrences(loop).items() if (step := constant_step(phi, own.following))}
    moving: set[Value] = set()
    for access in body:
        if access.opcode in ("phi", "load") or not moving.isdisjoint(access.operands):
            moving.add(access)
        if access.opcode in ("load", "store") and space_of(access.pointer.type) == Space.GLOBAL:
            size = module.layout.size_of(access.accessed_type or access.type)
            if size and size == addresses.stride(access.pointer, moving, steps):
                yield size


class _Addresses(AffineAnalysis):
    """It takes no index to wrap, which only speed depends on."""

    def resized(self, opcode: str, type_: Type, source: Affine) -> Affine:
        return source

    def stride(self, pointer: Value, moving: set[Value], steps: dict[Instruction, int]) -> int | None:
        """The bytes by which it moves in each round, if only the counters move it."""
        address = self.of(pointer)
        assert address
        terms = [(term, factor) for term, factor in address.terms if isinstance(term, Instruction) and term in moving]
        return sum(factor * steps[term] for term, factor in terms) if all(term in steps for term, _ in terms) else None
