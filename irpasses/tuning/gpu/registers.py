"""Keeps an item's own element of a local array in a register as well, to spare a GPU the loads."""

from collections import defaultdict

from irpasses.analysis.flat import ITEM_SCOPE, FlatKernel
from irpasses.analysis.ownership import Addresses
from irpasses.analysis.points_to import PointsTo
from irpasses.ir import Argument, Builder, Call, Instruction, PointerType, Value
from irpasses.tuning.loops import private


def mirror_own_elements(kernel: FlatKernel) -> None:
    """Where each item writes only its own element, it need not load that again.

    a[id] = x; ...; y = a[id] + a[id + 1]    =>    a[id] = own = x; ...; y = own + a[id + 1]
    """
    module, points_to = kernel.module, PointsTo(kernel)
    addresses = Addresses(kernel, set(), logical_ids=False)
    region_of = {instruction: call for call, body in kernel.regions.items() for instruction in body.instructions()}
    writers: dict[Value, list[Instruction]] = defaultdict(list)
    for instruction in [*kernel.group_code, *kernel.item_code]:
        for storage in points_to.written(instruction):
            writers[storage].append(instruction)

    def element(access: Instruction) -> object:
        """What a plain access of item code touches, if that is an element which no other item would touch."""
        if access.opcode not in ("load", "store") or access.flags or access not in region_of:
            return None
        type_ = access.type if access.opcode == "load" else access.operands[0].type
        touched = addresses.slice_of(access.operands[-1], module.layout.size_of(type_))
        is_own = touched and touched.size <= abs(touched.stride) and len(points_to.objects(access.operands[-1])) == 1
        return (touched, type_) if is_own and not isinstance(type_, PointerType) else None

    loads: dict[object, list[Instruction]] = defaultdict(list)
    for load in (instruction for instruction in kernel.item_code if instruction.opcode == "load"):
        loads[element(load)].append(load)
    budget = private.MAX_BYTES_IN_REGISTERS - private.bytes_per_item(kernel)
    for name in dict.fromkeys(name for function in kernel.functions for name in function.references()):
        stores = writers.get(module.globals[name].ref, []) if name in module.globals else []
        own = element(stores[0]) if stores else None
        if own and loads[own] and all(element(store) == own for store in stores):
            budget -= module.layout.size_of(stores[0].operands[0].type)
            if budget >= 0:
                _mirror(kernel, region_of, stores, loads[own])


def _mirror(
    kernel: FlatKernel, region_of: dict[Instruction, Instruction], stores: list[Instruction], loads: list[Instruction]
) -> None:
    own = Builder.at_entry(kernel.function).alloca(stores[0].operands[0].type, "own")
    own.metadata[ITEM_SCOPE] = "!{}"
    parameters: dict[Instruction, Argument] = {}
    for access in [*stores, *loads]:
        call = region_of[access]
        if call not in parameters:
            assert isinstance(call, Call)
            parameters[call] = Argument(own.type)
            kernel.regions[call].arguments.append(parameters[call])
            call.add_argument(own)
        if access.opcode == "store":
            Builder(access).store(access.operands[0], parameters[call])
        else:
            access.operands[0], access.align = parameters[call], None
