"""Finds the ids that a region really runs, so that a loop over its items can run just those."""

from typing import NamedTuple

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.effects import CallKind, accesses_of, kind_of
from irpasses.ir import Argument, Block, Builder, Function, Instruction, Module, Value, int_value, integer
from irpasses.ir.geometry import Geometry, Query, query_of
from irpasses.ir.values import Local

_SWAPPED = {"ult": "ugt", "ugt": "ult", "slt": "sgt", "sgt": "slt", "eq": "eq"}
_SPECULATABLE = ("add", "sub", "mul", "shl", "lshr", "ashr", "and", "or", "xor", "sext", "zext", "trunc")


class Extent(NamedTuple):
    """The region does nothing for ids from `bound` on."""

    bound: Value
    is_signed: bool = False
    is_logical: bool = False
    """Whether the ids go on past the group's size."""


def is_uniform(value: Value) -> bool:
    """Whether the region's caller can compute `value` ahead of it."""
    if query := query_of(value):
        return query.kind not in (Geometry.LOCAL_ID, Geometry.GLOBAL_ID)
    if isinstance(value, Instruction):
        return value.opcode in _SPECULATABLE and all(map(is_uniform, value.operands))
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
    if isinstance(condition, Instruction) and (
        condition.opcode == "and" or (condition.opcode == "select" and int_value(condition.operands[2]) == 0)
    ):
        return _conjuncts(condition.operands[0]) + _conjuncts(condition.operands[1])
    return [condition]


def _bounds_at(flow: ControlFlow, block: Block, dimension: int) -> list[Extent]:
    """The bounds that the id is known to be under wherever `block` runs."""
    found = []
    while block is not flow.entry:
        below, block = block, flow.dominator[block]
        if (
            len(block.successors) == 2
            and block.terminator.opcode == "br"
            and block.successors[0] is below
            and flow.predecessors(below) == [block]
        ):
            for value, extent in filter(None, map(_less_than, _conjuncts(block.terminator.operands[0]))):
                if isinstance(value, Instruction) and value.opcode == "trunc" and value.type.text == "i32":
                    value = value.operands[0]
                if query_of(value) == Query(Geometry.LOCAL_ID, dimension):
                    found.append(extent)
    return found


def find_extent(module: Module, body: Function, dimension: int, may_go_past_group: bool) -> Extent | None:
    """The region's extent in one dimension. A logical one changes `body`, which then runs a single logical id.

    for (i = id; i < n; i += size) f(i)    =>    f(id), for ids below n
    if (id < n) f(id)                      =>    the same, for the group's ids below n
    """
    flow = ControlFlow(body)
    acting = [block for block in flow.order if any(_has_effect(module, i) for i in block.instructions)]
    for loop in flow.outer_loops if may_go_past_group else ():  # to take an inner one out would reorder its rounds
        if loop.blocks.issuperset(acting) and (extent := _unroll_to_one(module, body, flow, loop, dimension)):
            return extent
    bounds = [_bounds_at(flow, block, dimension) for block in acting]
    return next((extent for extent in bounds[0] if all(extent in other for other in bounds)), None) if bounds else None


def _unroll_to_one(module: Module, body: Function, flow: ControlFlow, loop: Loop, dimension: int) -> Extent | None:
    header, own_id = loop.entries[0], Query(Geometry.LOCAL_ID, dimension)
    exiting = [block for block in loop.blocks if not loop.blocks.issuperset(block.successors)]
    if len(loop.entries) != 1 or len(header.phis) != 1 or len(exiting) != 1 or len(header.phis[0].incoming) != 2:
        return None
    counter, latch = header.phis[0], exiting[0]
    (start, _), (step, source) = sorted(counter.incoming, key=lambda pair: pair[1] is latch)
    test = _less_than(latch.terminator.operands[0]) if latch.terminator.opcode == "br" else None
    if not (
        test and test[0] is step and source is latch and latch.successors[0] is header and query_of(start) == own_id
    ):
        return None
    extent, sizes = test[1], [query_of(operand) for operand in getattr(step, "operands", ()) if operand is not counter]
    if getattr(step, "opcode", "") != "add" or sizes != [Query(Geometry.LOCAL_SIZE, dimension)]:
        return None
    if extent.is_signed or extent not in _bounds_at(flow, header, dimension):
        return None
    # The physical id may only start the loop, be tested against the bound, or be assumed small.
    users = body.users()
    for call in body.calls():
        if query_of(call) in (own_id, Query(Geometry.GLOBAL_ID, dimension)):
            for user in users[call]:
                is_assumed = user.opcode == "icmp" and all(
                    kind_of(module, later) is CallKind.HINT for later in users[user]
                )
                if (
                    user is not counter
                    and not is_assumed
                    and (query_of(call) != own_id or _less_than(user) != (call, extent))
                ):
                    return None
    if any(
        user.block not in loop.blocks for block in loop.blocks for value in block.instructions for user in users[value]
    ):
        return None
    following = latch.successors[1]
    latch.terminator.erase()
    Builder(latch).jump(following)
    counter.erase()
    body.replace_uses({counter: start})
    body.erase(
        call for call in body.calls() if kind_of(module, call) is CallKind.HINT and call.block not in loop.blocks
    )
    return extent._replace(is_logical=True)
