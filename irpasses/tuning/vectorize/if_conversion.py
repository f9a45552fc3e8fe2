"""Turns short branches on data into selects and masked accesses. Whether all lanes agree there cannot be predicted.

if (v < t[i]) t[i] = v;    =>    store v, t[i] where v < t[i]
"""

from irpasses.analysis.affine import AffineAnalysis
from irpasses.ir import Block, Builder, Call, Function, GlobalRef, Instruction, Space, Value
from irpasses.ir.edit import drop_unreachable_blocks
from irpasses.ir.types import IntType, space_of
from irpasses.tuning.addresses import split_address
from irpasses.tuning.vectorize.lanes import Lockstep, Predicate
from irpasses.tuning.vectorize.lanewise import DIVISIONS, LANEWISE, symbol_with_lanes
from irpasses.tuning.vectorize.shapes import Shapes

_LONGEST_ARM = 16
_CHEAP = (LANEWISE | {"getelementptr"}) - {*DIVISIONS, "fdiv", "frem"}
_WIDEST_STRIDE = 4
"""In elements."""


def convert_branches(function: Function, shapes: Shapes, lockstep: Lockstep) -> dict[Instruction, Predicate] | None:
    """Gives the accesses that now happen under a condition; None if nothing has changed."""
    predicates: dict[Instruction, Predicate] = {}
    replacements: dict[Value, Value] = {}
    changed = False
    for fork in shapes.divergent:
        if shapes.follows_from_ids(fork.terminator) or not (found := _arms_and_join(shapes, fork)):
            continue
        arms, join = found
        own = {i: _predicate(shapes, fork, arm, i) for arm in arms for i in arm.instructions[:-1]}
        if all(_may_always_run(shapes, lockstep, i, predicate) for i, predicate in own.items()):
            predicates |= {i: predicate for i, predicate in own.items() if i.accessed_type}
            replacements |= _merge(fork, arms, join)
            changed = True
    if not changed:
        return None
    function.replace(replacements)
    drop_unreachable_blocks(function)
    return {i: p._replace(condition=replacements.get(p.condition, p.condition)) for i, p in predicates.items()}


def _arms_and_join(shapes: Shapes, fork: Block) -> tuple[list[Block], Block] | None:
    """Of an `if`, with or without an `else`, whose arms are single blocks inside the same loops."""
    flow = shapes.flow
    join = flow.post_dominator[fork]
    arms = [block for block in fork.successors if block is not join]
    are_plain = all(
        flow.predecessors(arm) == [fork] and [*flow.graph[arm]] == [join] and len(arm.instructions) <= _LONGEST_ARM
        for arm in arms
    )
    stays = all((fork in loop.blocks) == (join in loop.blocks) and join not in loop.entries for loop in flow.loops)
    return (arms, join) if are_plain and stays and fork.terminator.opcode == "br" else None


def _predicate(shapes: Shapes, fork: Block, arm: Block, instruction: Instruction) -> Predicate:
    address_of, type_ = AffineAnalysis(shapes.module.layout).of, instruction.accessed_type
    earlier = (address_of(access.pointer) for access in fork.instructions if access.accessed_type == type_)
    is_in_bounds = bool(type_) and address_of(instruction.pointer) in earlier
    return Predicate(fork.terminator.condition, arm is fork.successors[0], is_in_bounds)


def _may_always_run(shapes: Shapes, lockstep: Lockstep, instruction: Instruction, predicate: Predicate) -> bool:
    """Whether it is harmless and cheap even where no lane runs."""
    if isinstance(instruction, Call):
        is_intrinsic = instruction.callee.startswith("llvm.") and shapes[instruction].is_varying
        return is_intrinsic and bool(symbol_with_lanes(shapes.module, instruction, 2))
    if instruction.opcode not in ("load", "store") or instruction.flags:
        return instruction.opcode in _CHEAP
    type_, shape, layout = instruction.accessed_type, shapes[instruction.pointer], shapes.module.layout
    if instruction.opcode == "store" and _sets_flag(shapes, instruction):
        return lockstep.may_write_back
    if not (type_ and shape.offsets and (isinstance(type_, IntType) or type_.text in ("float", "double"))):
        return False
    size, base = layout.size_of(type_), split_address(layout, instruction.pointer).base
    if instruction.opcode == "load" and shape.stride not in (size, -size):
        return False
    is_padded = isinstance(base, GlobalRef) and base.name in lockstep.padded
    blends = is_padded and predicate.is_in_bounds and lockstep.may_write_back
    # A masked access would keep a group array out of registers.
    is_masked = lockstep.target.masked_accesses and size in (4, 8) and not (is_padded and lockstep.aligns_accesses)
    return (blends or is_masked) and max(map(abs, shape.offsets)) < _WIDEST_STRIDE * lockstep.width * size


def _sets_flag(shapes: Shapes, store: Instruction) -> bool:
    """As in `changed = true`: the same value, for a fixed place that no other thread uses."""
    base, _, scaled = split_address(shapes.module.layout, store.pointer)
    is_fixed = isinstance(base, GlobalRef) and space_of(base.type) == Space.LOCAL and not scaled
    return is_fixed and shapes[store.stored_value].is_uniform and isinstance(store.accessed_type, IntType)


def _merge(fork: Block, arms: list[Block], join: Block) -> dict[Value, Value]:
    """Gives what replaces the phis that have no choice left."""
    condition, sides = fork.terminator.condition, [fork if block is join else block for block in fork.successors]
    fork.terminator.erase()
    fork.set_instructions([*fork.instructions, *(i for arm in arms for i in arm.instructions[:-1])])
    builder, replacements = Builder(fork), dict[Value, Value]()
    for phi in join.phis:
        incoming = {block: value for value, block in phi.incoming}
        chosen = builder.select(condition, *(incoming.pop(side) for side in sides))
        phi.incoming = [*((value, block) for block, value in incoming.items()), (chosen, fork)]
        if not incoming:
            replacements[phi] = chosen
    builder.jump(join)
    return replacements
