"""Masks, which say which lanes run, and quick tests of whether all lanes agree."""

from collections.abc import Callable
from functools import partial, reduce

from irpasses.ir import I1, I32, I64, VOID, Block, Constant, Instruction, IntType, Value, VectorType, integer, undef
from irpasses.ir.values import zero
from irpasses.tuning.vectorize.lanes import Lanes

Mask = list[Value]
"""The parts of a varying `i1`."""
TRUE, FALSE = integer(I1, 1), integer(I1, 0)
_DEEPEST_JUNCTION = 8


def constant_mask(lanes: Lanes, bit: Constant) -> Mask:
    return [lanes.splat(bit)] if lanes.packs else [bit] * lanes.width


def select(lanes: Lanes, mask: Mask, if_set: list[Value], if_clear: list[Value]) -> list[Value]:
    conditions = mask if len(mask) == len(if_set) else [lanes.member(mask, index) for index in range(lanes.width)]
    return [lanes.builder.select(*operands) for operands in zip(conditions, if_set, if_clear, strict=True)]


def combine(lanes: Lanes, opcode: str, first: Mask, second: Mask) -> Mask:
    return [lanes.builder.binary(opcode, *operands) for operands in zip(first, second, strict=True)]


def fold(lanes: Lanes, opcode: str, mask: Mask) -> Value:
    """ "or" tells whether any lane is set, "and" whether all are."""
    builder = lanes.builder
    if not lanes.packs:
        return reduce(lambda left, right: builder.binary(opcode, left, right), mask)
    if lanes.lockstep.target.is_native:
        bits = builder.cast("bitcast", mask[0], IntType(lanes.width))
        return builder.icmp("ne", bits, 0) if opcode == "or" else builder.icmp("eq", bits, -1)
    # SPIR-V has no cast from a mask to its bits, and LLVM would bring one back if these bytes made one integer.
    members = builder.cast("sext", mask[0], VectorType(lanes.width, IntType(128 // lanes.width)))
    halves = builder.cast("bitcast", members, VectorType(2, I64))
    bits = builder.binary(opcode, builder.extract_member(halves, 0), builder.extract_member(halves, 1))
    return builder.icmp("ne", bits, 0) if opcode == "or" else builder.icmp("eq", bits, -1)


def edges(lanes: Lanes, block: Block, mask: Mask) -> list[tuple[Block, Mask]]:
    """Where the lanes of `mask` go from `block`."""
    if len(targets := [*dict.fromkeys(block.successors)]) < 2:
        return [(target, mask) for target in targets]
    # A select, since the condition may be poison in a lane that does not run.
    taken = select(lanes, mask, lanes.as_varying(block.terminator.condition), constant_mask(lanes, FALSE))
    return list(zip(block.successors, (taken, combine(lanes, "xor", mask, taken)), strict=True))


def rearranged(lanes: Lanes, mask: Mask, order: list[int | None]) -> Value:
    """The vector of these lanes of `mask`, which is false where `order` has None."""
    builder = lanes.builder
    if order == [*range(lanes.width)]:
        return mask[0]
    if not lanes.lockstep.target.is_native:
        return builder.shuffle(mask[0], lanes.splat(FALSE), [lanes.width if lane is None else lane for lane in order])
    # For AVX-512, LLVM 22 turns such a shuffle into a shift that lets in other lanes where it should let in zeros.
    word = IntType(max(lanes.width, 32))
    bits = builder.resize(builder.cast("bitcast", mask[0], IntType(lanes.width)), word)
    wanted = lanes.constants(word, [0 if lane is None else 1 << lane for lane in order])
    copies = lanes.shuffle(builder.insert_member(undef(wanted.type), bits, 0), [0] * len(order))
    return builder.icmp("ne", builder.binary("and", copies, wanted), zero(wanted.type))


def compare_offsets(lanes: Lanes, comparison: Instruction) -> Value | None:
    """Ids are 64 bits wide, but their distances from the first lane are not, and take half as many registers.

    id < n    =>    <0, 1, 2, 3> < (n < first ? -1 : min(n - first, 4))
    """
    builder, shapes = lanes.builder, [lanes.shapes[operand] for operand in comparison.operands]
    moving = int(shapes[0].is_uniform)
    offsets, other = shapes[moving].offsets, comparison.operands[1 - moving]
    if not (other.type == I64 and offsets and shapes[moving].is_contained and shapes[1 - moving].is_uniform):
        return None
    if (span := max(offsets) - min(offsets)) >> 30:
        return None
    lowest, bound = lanes.lane(comparison.operands[moving], offsets.index(min(offsets))), lanes.first(other)
    distance, predicate = builder.binary("sub", bound, lowest), comparison.predicate
    near = builder.select(builder.icmp("ugt", distance, span), integer(I64, span + 1), distance)
    if predicate not in ("eq", "ne"):
        near = builder.select(builder.icmp(f"{predicate[0]}lt", bound, lowest), integer(I64, -1), near)
        predicate = f"s{predicate[1:]}"
    own, shared = lanes.constants(I32, (n - min(offsets) for n in offsets)), lanes.splat(builder.resize(near, I32))
    return builder.icmp(predicate, shared, own) if moving else builder.icmp(predicate, own, shared)


def in_each_lane(lanes: Lanes, mask: Mask | None, emit: Callable[[int], list[Value]]) -> list[Value]:
    """`emit(lane)` for each lane that runs, in order."""
    if mask is None:
        return [value for lane in range(lanes.width) for value in emit(lane)]
    lanes.guard.mask_costs = True
    results = (_if_running(lanes, lanes.member(mask, lane), partial(emit, lane)) for lane in range(lanes.width))
    return [value for values in results for value in values]


def _if_running(lanes: Lanes, runs: Value, emit: Callable[[], list[Value]]) -> list[Value]:
    results: list[Value] = []

    def run() -> list[Value]:
        results.extend(value for value in emit() if value.type != VOID)
        return results

    return lanes.either(runs, run, lambda: [undef(value.type) for value in results])


def agreement(lanes: Lanes, condition: Value) -> tuple[Value, Value]:
    """Whether `condition` surely holds in all lanes, and whether it surely holds in none."""
    if has_scalar_test(lanes, condition):
        return _scalar_test(lanes, condition)
    mask = lanes.as_varying(condition)
    return fold(lanes, "and", mask), lanes.builder.binary("xor", fold(lanes, "or", mask), 1)


def _junction(value: Value) -> tuple[str, Value, Value] | None:
    """`a && b` or `a || b`, in either of LLVM's spellings."""
    if not isinstance(value, Instruction):
        return None
    if value.opcode in ("and", "or"):
        return value.opcode, value.operands[0], value.operands[1]
    if value.opcode == "select" and value.operands[2] == FALSE:
        return "and", value.operands[0], value.operands[1]
    if value.opcode == "select" and value.operands[1] == TRUE:
        return "or", value.operands[0], value.operands[2]
    return None


def has_scalar_test(lanes: Lanes, condition: Value, depth: int = _DEEPEST_JUNCTION) -> bool:
    if lanes.shapes[condition].is_uniform:
        return True
    if junction := _junction(condition):
        return depth > 0 and all(has_scalar_test(lanes, part, depth - 1) for part in junction[1:])
    if not (isinstance(condition, Instruction) and condition.opcode == "icmp"):
        return False
    strides = [lanes.shapes[operand].stride for operand in condition.operands]
    return isinstance(condition.operands[0].type, IntType) and None not in strides and 0 in strides


def _scalar_test(lanes: Lanes, condition: Value) -> tuple[Value, Value]:
    builder = lanes.builder
    if lanes.shapes[condition].is_uniform:
        return lanes.first(condition), builder.binary("xor", lanes.first(condition), 1)
    if junction := _junction(condition):
        (all_left, no_left), (all_right, no_right) = _scalar_test(lanes, junction[1]), _scalar_test(lanes, junction[2])
        if junction[0] == "and":
            return builder.select(all_left, all_right, FALSE), builder.select(no_left, TRUE, no_right)
        return builder.select(all_left, TRUE, all_right), builder.select(no_left, no_right, FALSE)
    assert isinstance(condition, Instruction)
    ends = [[lanes.lane(operand, lane) for operand in condition.operands] for lane in (0, lanes.width - 1)]
    strides = [lanes.shapes[operand].stride or 0 for operand in condition.operands]
    return comparison_agreement(lanes, condition.predicate, ends[0], ends[1], strides)


def comparison_agreement(
    lanes: Lanes, predicate: str, firsts: list[Value], lasts: list[Value], strides: list[int]
) -> tuple[Value, Value]:
    """`agreement` from the operands of the first and the last lane. One is evenly spaced, and the other uniform."""
    builder, moving = lanes.builder, int(not strides[0])
    lowest, highest = (firsts[moving], lasts[moving])[:: 1 if strides[moving] > 0 else -1]
    distance = abs(strides[moving]) * (lanes.width - 1)
    if distance >> lanes.module.layout.bits_of(lowest.type) - 1:
        return FALSE, FALSE
    if predicate in ("eq", "ne"):
        misses = builder.icmp("ugt", builder.binary("sub", firsts[1 - moving], lowest), distance)
        return (FALSE, misses) if predicate == "eq" else (misses, FALSE)
    # Lanes that do not wrap are in order, so the two at the ends speak for all.
    in_order = builder.icmp(f"{predicate[0]}lt", lowest, highest)
    first, last = (builder.icmp(predicate, left, right) for left, right in (firsts, lasts))
    neither = builder.binary("xor", builder.binary("or", first, last), 1)
    return builder.binary("and", in_order, builder.binary("and", first, last)), builder.binary("and", in_order, neither)
