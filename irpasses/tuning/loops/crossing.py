"""The values that outlive a region: each is uniform, recomputed, or kept for each item, in that order."""

from collections import defaultdict
from collections.abc import Iterator

from irpasses.ir import Block, Builder, Instruction, Value
from irpasses.ir.dead_code import erase_dead
from irpasses.ir.walks import reachable
from irpasses.tuning.loops.cuts import Cuts, is_plain_load, is_pure, predecessors

_MOST_RECOMPUTED = 24
"""Instructions. Recomputing also lets the vectoriser see that an index is consecutive, which spares it gathers."""
_SLOTS_TRIED = 32


def _uses(user: Instruction) -> Iterator[tuple[int, Instruction, Block]]:
    """Each operand that is an instruction, with its position and the block in which it is read."""
    for position, operand in enumerate(user.operands):
        if isinstance(operand, Instruction):
            place = user.operands[position + 1] if user.opcode == "phi" else user.block
            assert isinstance(place, Block)
            yield position, operand, place


def live_cuts(cuts: Cuts) -> dict[Instruction, set[Block]]:
    """The cuts at which each value of item code is live. A phi is live at its own."""
    before = predecessors(cuts.kernel)
    readers: dict[Instruction, list[Block]] = defaultdict(list)
    for user in cuts.kernel.instructions():
        if user.opcode == "phi":
            readers.setdefault(user, [])
        for _, value, place in _uses(user):
            if place is not value.block:
                readers[value].append(place)
    live = {}
    for value, places in readers.items():
        if value.opcode != "alloca" and value not in cuts.group_values:
            home = value.block
            blocks = reachable(places, lambda block: (source for source in before[block] if source is not home))  # noqa: B023
            if found := cuts.regions.keys() & {*blocks, *[home] * (value.opcode == "phi")}:
                live[value] = found
    return live


def recompute(cuts: Cuts) -> None:
    """Give each block its own copy of the cheap functions of ids and uniform values that reach it across a cut."""

    def inputs(value: Instruction) -> list[Instruction]:
        return [v for v in value.operands if isinstance(v, Instruction) and v in cuts.varying and v.opcode != "alloca"]

    def is_cheap(value: Instruction) -> bool:
        parts = reachable([value], lambda part: inputs(part) if is_pure(cuts.module, part) else ())
        return len(parts) <= _MOST_RECOMPUTED and all(is_pure(cuts.module, part) and _is_quick(part) for part in parts)

    chosen = {value for value in live_cuts(cuts) if value in cuts.varying and is_cheap(value)}
    copies: dict[tuple[Value, Block], Instruction] = {}
    tops = {block: next(i for i in block if i.opcode != "phi") for block in cuts.kernel.blocks}

    def copy_in(block: Block, value: Instruction) -> Instruction:
        if (value, block) not in copies:
            twin, own = value.copy(), {part: copy_in(block, part) for part in inputs(value)}
            twin.operands = [own.get(part, part) if isinstance(part, Instruction) else part for part in value.operands]
            copies[value, block] = Builder(tops[block]).insert(twin)
            cuts.varying.add(twin)
        return copies[value, block]

    uses = [(user, *use) for user in cuts.kernel.instructions() for use in _uses(user)]
    replaced = [
        (user, n, copy_in(at, value)) for user, n, value, at in uses if value in chosen and at is not value.block
    ]
    for user, position, twin in replaced:
        user.operands[position] = twin
    erase_dead(cuts.kernel, lambda i: not (i.opcode == "phi" or is_plain_load(i) or is_pure(cuts.module, i)))


def _is_quick(instruction: Instruction) -> bool:
    if instruction.opcode == "call":
        return instruction.type.text in ("i32", "i64")
    is_division = instruction.opcode.endswith(("div", "rem"))
    return not (is_division and isinstance(instruction.rhs, Instruction))


def share_slots(cuts: Cuts, live: dict[Instruction, set[Block]]) -> dict[Value, Instruction]:
    """For each varying value, the one whose slot it uses. Values share a slot if no cut has both live.

    A phi shares with its inputs first, so that loops copy nothing.
    """
    members = {value: [value] for value in live if value in cuts.varying}

    def merge(first: Instruction, second: Instruction) -> bool:
        taken = {cut for member in members[first] for cut in live[member]}
        if first.type != second.type or any(not taken.isdisjoint(live[member]) for member in members[second]):
            return False
        merged = members[first] + members[second]
        members.update(dict.fromkeys(merged, merged))
        return True

    for phi in (value for value in members if value.opcode == "phi"):
        for value, _ in phi.incoming:
            if isinstance(value, Instruction) and value in members:
                merge(phi, value)
    owners: list[Instruction] = []
    for value in [value for value, sharing in members.items() if value is sharing[0]]:
        if not any(merge(owner, value) for owner in owners[-_SLOTS_TRIED:]):
            owners.append(value)
    return {value: sharing[0] for value, sharing in members.items()}
