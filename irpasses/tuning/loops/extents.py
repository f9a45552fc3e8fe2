"""Finds the ids that a region really runs, so that a loop over its items can run just those."""

from typing import NamedTuple, TypeGuard

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.effects import CallKind, accesses_of, kind_of
from irpasses.ir import I1, I32, Argument, Block, Builder, Function, Instruction, Module, Value, int_value, integer
from irpasses.ir.pointers import is_alloca
from irpasses.ir.values import Local
from irpasses.ir.walks import reachable
from irpasses.spmd.geometry import Geometry, Query, query_of
from irpasses.tuning.vectorize.shapes import SPECULATABLE

_SWAPPED = {"ult": "ugt", "ugt": "ult", "slt": "sgt", "sgt": "slt", "eq": "eq"}
_SHORT_LOOP = 1 << 16
_LARGEST_BOUND = 64
"""In the values that it is computed from."""


class Extent(NamedTuple):
    """The region does nothing for ids from `bound` on."""

    bound: Value
    is_signed: bool = False
    is_logical: bool = False
    """Whether the ids go on past the group's size."""


def is_uniform(value: Value) -> bool:
    """Whether the region's caller can compute `value` ahead of it."""
    parts = reachable([value], lambda part: part.operands if _is_arithmetic(part) else ())
    return len(parts) <= _LARGEST_BOUND and all(_is_arithmetic(part) or _is_given(part) for part in parts)


def _is_arithmetic(value: Value) -> TypeGuard[Instruction]:
    return isinstance(value, Instruction) and value.opcode in SPECULATABLE


def _is_given(value: Value) -> bool:
    if query := query_of(value):
        return not query.differs_by_item
    return isinstance(value, Argument) or not isinstance(value, Local)


def _has_effect(module: Module, instruction: Instruction) -> bool:
    if kind_of(module, instruction) not in (None, CallKind.PURE, CallKind.HINT) or instruction.opcode == "fence":
        return True
    return "volatile" in instruction.flags or any(access.writes for access in accesses_of(module, instruction))


def _less_than(condition: Value) -> tuple[Value, Extent] | None:
    """`condition` as `value < bound`, with a uniform bound."""
    if not (isinstance(condition, Instruction) and condition.opcode == "icmp" and condition.flags[-1] in _SWAPPED):
        return None
    predicate, (value, bound) = condition.flags[-1], condition.operands
    if is_uniform(value):
        predicate, value, bound = _SWAPPED[predicate], bound, value
    if predicate == "eq" and int_value(bound) == 0:
        return value, Extent(integer(bound.type, 1))
    return (value, Extent(bound, predicate == "slt")) if predicate in ("ult", "slt") and is_uniform(bound) else None


def _conjuncts(condition: Value) -> list[Value]:
    def sides(value: Value) -> list[Value]:
        if not isinstance(value, Instruction):
            return []
        is_and = value.opcode == "and" or (value.opcode == "select" and int_value(value.operands[2]) == 0)
        return value.operands[:2] if is_and else []

    return [part for part in reachable([condition], sides) if not sides(part)]


def _bound_on_id(condition: Value, dimension: int) -> Extent | None:
    """The bound, if `condition` is `id < bound`."""
    value, extent = _less_than(condition) or (condition, None)
    if isinstance(value, Instruction) and value.opcode == "trunc" and value.type == I32:
        value = value.operands[0]
    return extent if query_of(value) == Query(Geometry.LOCAL_ID, dimension) else None


def _bounds_at(flow: ControlFlow, block: Block, dimension: int) -> list[Extent]:
    """The bounds that the id is known to be under wherever `block` runs."""
    conditions: list[Value] = []
    while block is not flow.entry:
        below, block = block, flow.dominator[block]
        is_test = block.terminator.opcode == "br" and len(flow.graph[block]) == 2
        if is_test and block.successors[0] is below and flow.predecessors(below) == [block]:
            conditions += _conjuncts(block.terminator.operands[0])
    return [extent for condition in conditions if (extent := _bound_on_id(condition, dimension))]


def restrict_to_extent(module: Module, body: Function, dimension: int, size: int | None) -> Extent | None:
    """Find the region's extent in one dimension, and leave `body` right only for the ids in it.

    for (i = id; i < n; i += size) f(i)    =>    f(id), for all ids below n
    if (id < n) f(id)                      =>    f(id), for the group's ids below n

    `size` is the group's in that dimension, if it is known.
    """
    flow = ControlFlow(body)
    acting = [block for block in flow.order if any(_has_effect(module, i) for i in block.instructions)]
    has_variables = any(map(is_alloca, body.instructions()))  # which may carry values from round to round
    for loop in () if has_variables else flow.outer_loops:  # to take an inner one out would reorder its rounds
        extent = _strided_extent(flow, loop, dimension) if loop.blocks.issuperset(acting) else None
        if (
            extent
            and _depends_only_on_counter(module, body, loop, dimension, extent)
            and _always_ends(flow, loop, dimension, extent)
            # In a wider group, a load before the loop would race with a store in it.
            and ((size or 1) > 1 or not _loads_outside(module, body, loop))
        ):
            _run_once(body, loop)
            # What was assumed of the physical id need not hold for a logical one.
            body.erase(call for call in body.calls() if call.callee == "llvm.assume")
            _drop_tests(body, dimension, extent)
            return extent._replace(is_logical=True)
    bounds = [_bounds_at(flow, block, dimension) for block in acting] or [[]]
    if extent := next((extent for extent in bounds[0] if all(extent in other for other in bounds)), None):
        _drop_tests(body, dimension, extent)
    return extent


def _drop_tests(body: Function, dimension: int, extent: Extent) -> None:
    body.replace_uses({test: integer(I1, 1) for test in body.instructions() if _bound_on_id(test, dimension) == extent})


def _latch(loop: Loop) -> Block:
    return next(block for _, block in loop.entries[0].phis[0].incoming if block in loop.blocks)


def _strided_extent(flow: ControlFlow, loop: Loop, dimension: int) -> Extent | None:
    """`n`, if the loop is `if (id < n) { i = id; do ...; while ((i += size) < n); }` and carries nothing else."""
    header = loop.entries[0]
    if len(loop.entries) != 1 or len(header.phis) != 1 or len(header.phis[0].incoming) != 2:
        return None
    counter, latch = header.phis[0], _latch(loop)
    if loop.exiting != [latch] or latch.terminator.opcode != "br" or latch.successors[0] is not header:
        return None
    (start, _), (step, _) = sorted(counter.incoming, key=lambda pair: pair[1] is latch)
    tested, extent = _less_than(latch.terminator.operands[0]) or (None, None)
    if not (extent and tested is step and isinstance(step, Instruction) and step.opcode == "add"):
        return None
    queries = [query_of(value) for value in (start, *step.operands) if value is not counter]
    is_strided = queries == [Query(Geometry.LOCAL_ID, dimension), Query(Geometry.LOCAL_SIZE, dimension)]
    return extent if is_strided and not extent.is_signed and extent in _bounds_at(flow, header, dimension) else None


def _depends_only_on_counter(module: Module, body: Function, loop: Loop, dimension: int, extent: Extent) -> bool:
    """Whether the physical id only starts the loop, is tested against its bound, or is assumed to be small."""
    users, counter = body.users(), loop.entries[0].phis[0]

    def is_harmless(user: Instruction) -> bool:
        is_assumed = user.opcode == "icmp" and all(kind_of(module, later) is CallKind.HINT for later in users[user])
        return user is counter or is_assumed or _bound_on_id(user, dimension) == extent

    ids = (Query(Geometry.LOCAL_ID, dimension), Query(Geometry.GLOBAL_ID, dimension))
    results = (user for block in loop.blocks for value in block.instructions for user in users[value])
    id_users = (user for call in body.calls() if query_of(call) in ids for user in users[call])
    return all(map(is_harmless, id_users)) and all(user.block in loop.blocks for user in results)


def _always_ends(flow: ControlFlow, loop: Loop, dimension: int, extent: Extent) -> bool:
    """Under a further condition, the bound may be vast just where the loop does not run."""
    if 0 <= (int_value(extent.bound) or -1) <= _SHORT_LOOP:
        return True
    guards = [block for block in reachable(loop.entries, flow.controllers.__getitem__) if block not in loop.blocks]
    tests = (test for block in guards for test in _conjuncts(block.terminator.operands[0]))
    return all(int_value(test) is not None or _bound_on_id(test, dimension) == extent for test in tests)


def _loads_outside(module: Module, body: Function, loop: Loop) -> bool:
    return any(accesses_of(module, i) for i in body.instructions() if i.block not in loop.blocks)


def _run_once(body: Function, loop: Loop) -> None:
    counter, latch = loop.entries[0].phis[0], _latch(loop)
    following = latch.successors[1]
    latch.terminator.erase()
    Builder(latch).jump(following)
    counter.erase()
    body.replace_uses({counter: next(value for value, block in counter.incoming if block is not latch)})
