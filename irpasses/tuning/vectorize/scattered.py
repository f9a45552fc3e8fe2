"""Loads and stores whose lanes have unrelated addresses: gathers and scatters, or an access for each lane."""

from collections.abc import Callable
from functools import partial

from irpasses.ir import I8, I32, ArrayType, Instruction, IntType, Value, VectorType, integer
from irpasses.ir.pointers import is_alloca
from irpasses.ir.values import zero
from irpasses.tuning.addresses import split_address
from irpasses.tuning.loops.local_memory import VECTOR_BYTES
from irpasses.tuning.vectorize import masked_accesses, masks
from irpasses.tuning.vectorize.access_groups import AccessGroup
from irpasses.tuning.vectorize.lanes import Lanes
from irpasses.tuning.vectorize.margins import element_alignment, has_margins
from irpasses.tuning.vectorize.masks import Mask
from irpasses.tuning.vectorize.records import fields_in_order, load_records, store_records

_FEWEST_GATHERED = 4
_SHORT_OFFSET = 1 << 24


def access_each_lane(lanes: Lanes, group: AccessGroup, mask: Mask | None) -> list[Value]:
    """Gives the parts of each load in turn."""
    pointer, count = group.leader.pointer, len(group.distances)
    address: Callable[[int], Value] = partial(lanes.lane, pointer)
    fields, is_hardware = fields_in_order(lanes, group), _suits_hardware(lanes, group.leader, mask)
    if mask is not None and (fields or not is_hardware) and (diverted := _divert_idle_lanes(lanes, group, mask)):
        address, mask = diverted.__getitem__, None
    if mask is None and fields:
        return _access_records(lanes, group, fields, address)
    if is_hardware:
        return _gather_or_scatter(lanes, group, mask[0] if mask else lanes.splat(masks.TRUE))
    values = [pointer, *(access.stored_value for access in group.distances if access.opcode == "store")]

    def own(lane: int) -> list[Value]:
        return [address(lane), *(lanes.lane(value, lane) for value in values[1:])]

    def emit(address: Value, *stored: Value) -> list[Value]:
        twins: list[Value] = []
        for number, (access, by) in enumerate(group.distances.items()):
            twin = lanes.repeat(access, [*stored[number : number + 1], _moved(lanes, address, by)])
            twin.align = element_alignment(lanes, access)  # which holds in a margin too
            twins.append(twin)
        return twins

    is_store = group.leader.opcode == "store"
    if is_store and mask is None and lanes.shapes[pointer].is_uniform:  # the last item's store is the one that stays
        scalars = emit(*own(lanes.width - 1))
    elif mask is None or not lanes.packs:
        scalars = masks.in_each_lane(lanes, mask, lambda lane: emit(*own(lane)))
    else:
        # A branch for each lane would be mispredicted, so idle lanes repeat the access of one that runs.
        lanes.guard.is_needed = lanes.guard.mask_costs = True
        filled = _fill_vectors(lanes, values, mask) if _has_vectors(lanes, group.leader) else _fill(lanes, own, mask)
        scalars = [result for operands in filled for result in emit(*operands)]
    if is_store:
        return []
    if not lanes.is_packed(group.leader.type):
        return scalars
    return [lanes.pack(scalars[number::count]) for number in range(count)]


def _divert_idle_lanes(lanes: Lanes, group: AccessGroup, mask: Mask) -> list[Value] | None:
    """Each lane's address, where an idle lane's lies in the margin of the variable."""
    builder, pointer, distances = lanes.builder, group.leader.pointer, group.distances.values()
    reach = max(distances) - min(distances) + lanes.module.layout.size_of(group.leader.accessed_type or I8)
    base, constant, scaled = split_address(lanes.module.layout, pointer)
    is_packed = _has_vectors(lanes, group.leader) and all(lanes.is_packed(index.type) for index, _ in scaled)
    if not (has_margins(lanes, pointer) and is_packed and reach <= VECTOR_BYTES) or lanes.shapes[pointer].is_uniform:
        return None
    offsets = lanes.splat(integer(I32, constant))
    for index, scale in scaled:
        term = builder.binary("mul", _resized(lanes, index, I32), lanes.splat(integer(I32, scale)))
        offsets = builder.binary("add", offsets, term)
    offsets = builder.select(mask[0], offsets, lanes.splat(integer(I32, -min(distances))))
    members = (builder.extract_member(offsets, lane) for lane in range(lanes.width))
    addresses = (builder.gep(I8, base, builder.resize(member, lanes.module.layout.index_type())) for member in members)
    return [builder.cast("addrspacecast", address, pointer.type) for address in addresses]


def _resized(lanes: Lanes, index: Value, type_: IntType) -> Value:
    opcode = "trunc" if lanes.module.layout.bits_of(index.type) > type_.bits else "sext"
    return lanes.builder.cast(opcode, lanes.vector(index), VectorType(lanes.width, type_))


def _access_records(
    lanes: Lanes, group: AccessGroup, fields: list[Instruction], address: Callable[[int], Value]
) -> list[Value]:
    first, align = fields[0], min(field.align or 1 for field in fields)
    starts = [_moved(lanes, address(n), group.distances[first]) for n in range(lanes.width)]
    if first.opcode == "store":
        store_records(lanes.builder, starts, [lanes.vector(field.stored_value) for field in fields], align)
        return []
    loaded = load_records(lanes.builder, starts, first.type, len(fields), align)
    return [loaded[fields.index(load)] for load in group.distances]


def _moved(lanes: Lanes, address: Value, distance: int) -> Value:
    if not distance:
        return address
    return lanes.builder.gep(I8, address, integer(lanes.module.layout.index_type(), distance), inbounds=False)


def _fill(lanes: Lanes, operands: Callable[[int], list[Value]], mask: Mask) -> list[list[Value]]:
    """Each lane's operands, or else those of the last lane that runs."""

    def chosen(lane: int, otherwise: list[Value]) -> list[Value]:
        return [lanes.builder.select(runs[lane], *pair) for pair in zip(operands(lane), otherwise, strict=True)]

    runs, last = [lanes.member(mask, lane) for lane in range(lanes.width)], operands(0)
    for lane in range(1, lanes.width):
        last = chosen(lane, last)
    return [chosen(lane, last) for lane in range(lanes.width)]


def _fill_vectors(lanes: Lanes, operands: list[Value], mask: Mask) -> list[list[Value]]:
    """The same with shuffles: an idle lane takes from its neighbour, then from two lanes away, and so on."""
    builder, (pointer, *stored) = lanes.builder, operands
    first, indices, scale = _base_and_indices(lanes, pointer)
    vectors, runs = [indices, *map(lanes.vector, stored)], builder.cast("sext", mask[0], VectorType(lanes.width, I32))
    for bit in range(lanes.width.bit_length() - 1):
        order, keeps = [lane ^ 1 << bit for lane in range(lanes.width)], builder.icmp("slt", runs, zero(runs.type))
        vectors = [builder.select(keeps, vector, lanes.shuffle(vector, order)) for vector in vectors]
        runs = builder.binary("or", runs, lanes.shuffle(runs, order))
    members = ([builder.extract_member(vector, lane) for vector in vectors] for lane in range(lanes.width))
    addresses = ((builder.gep(ArrayType(scale, I8), first, index, inbounds=False), own) for index, *own in members)
    return [[builder.cast("addrspacecast", address, pointer.type), *own] for address, own in addresses]


def _has_vectors(lanes: Lanes, access: Instruction) -> bool:
    """Whether its values and its indices fit vectors."""
    base, _, scaled = split_address(lanes.module.layout, access.pointer, lanes.is_deferred)
    types = access.accessed_type or I8, *(index.type for index, _ in scaled)
    return not lanes.shapes[base].is_varying and all(map(lanes.is_packed, types))


def _suits_hardware(lanes: Lanes, access: Instruction, mask: Mask | None) -> bool:
    is_wide = lanes.module.layout.size_of(access.accessed_type or I8) >= 4 and lanes.width >= _FEWEST_GATHERED
    # Plain accesses are as fast, unless they need a mask or their indices must leave a vector first.
    is_computed = access.opcode == "load" and lanes.shapes[access.pointer].is_varying
    return (
        lanes.lockstep.target.gathers and is_wide and (mask is not None or is_computed) and _has_vectors(lanes, access)
    )


def _gather_or_scatter(lanes: Lanes, group: AccessGroup, mask: Value) -> list[Value]:
    first, indices, scale = _base_and_indices(lanes, group.leader.pointer)
    results = []
    for access, distance in group.distances.items():
        addresses = lanes.builder.gep(ArrayType(scale, I8), _moved(lanes, first, distance), indices, inbounds=False)
        addresses.type = VectorType(lanes.width, first.type)
        if access.opcode == "load":
            type_ = VectorType(lanes.width, access.type)
            results.append(masked_accesses.load(lanes, type_, addresses, access.align or 1, mask))
        else:
            masked_accesses.store(lanes, lanes.vector(access.stored_value), addresses, access.align or 1, mask)
    return results


def _base_and_indices(lanes: Lanes, pointer: Value) -> tuple[Value, Value, int]:
    """The form of the hardware: one pointer, and a vector of indices, in 32 bits if that is sure to be enough."""
    builder, layout = lanes.builder, lanes.module.layout
    base, constant, scaled = split_address(layout, pointer)
    # Only the distance from a variable's start is sure to be short. That from `tile - lowest_key` is not.
    is_variable = (is_alloca(base) or has_margins(lanes, base)) and abs(constant) < _SHORT_OFFSET
    if not is_variable:
        base, constant, scaled = split_address(layout, pointer, lanes.is_deferred)
    is_near = max(map(abs, lanes.shapes[pointer].offsets or [_SHORT_OFFSET])) < _SHORT_OFFSET
    narrow = I32 if is_variable or is_near else layout.index_type()
    first, terms = _moved(lanes, lanes.first(base), constant), list[tuple[Value, int]]()
    for index, scale in scaled:
        if lanes.shapes[index].is_uniform and not is_variable:
            first = builder.gep(ArrayType(scale, I8), first, lanes.first(index), inbounds=False)
        else:
            terms.append((_resized(lanes, index, narrow), scale))
    if lanes.shapes[base].offsets or not terms:
        terms.append((lanes.constants(narrow, lanes.shapes[base].offsets or [0] * lanes.width), 1))
    if len(terms) == 1:
        return first, *terms[0]
    products = [builder.binary("mul", vector, lanes.splat(integer(narrow, scale))) for vector, scale in terms]
    total: Value = products[0]
    for product in products[1:]:
        total = builder.binary("add", total, product)
    return first, total, 1
