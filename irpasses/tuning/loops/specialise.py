"""Gives a region of an unrolled group loop one copy for each set of constants that its addresses depend on."""

from collections import defaultdict
from collections.abc import Iterator

from irpasses.analysis.cfg import ControlFlow
from irpasses.ir import Call, Function, Module, Value
from irpasses.ir.values import Local, is_undefined
from irpasses.ir.walks import computed_from
from irpasses.transforms.cloning import clone_function
from irpasses.tuning.loops.regions import Region, placeholder_in


def specialise(module: Module, kernel: Function, regions: list[Region]) -> list[Region]:
    """region(4, a); region(2, b); region(4, c)    =>    region.4(a); region.2(b); region.4(c)"""
    flow, calls = ControlFlow(kernel), defaultdict[str, list[Call]](list)
    for call in kernel.calls():
        calls[call.callee].append(call)
    return [
        copy._replace(calls=len(own), weight=sum(flow.weight(call.block) for call in own))
        for region in regions
        for copy, own in _copies(module, region, calls[region.loops])
    ]


def _copies(module: Module, region: Region, calls: list[Call]) -> Iterator[tuple[Region, list[Call]]]:
    item, loops = module.functions[region.item], module.functions[region.loops]
    steering = _steering_positions(item, loops) if len(calls) > 1 else []
    alike: dict[tuple[Value | None, ...], list[Call]] = defaultdict(list)
    for call in calls:
        alike[tuple(_constant(call.arguments[position]) for position in steering)].append(call)
    for own in alike.values():
        pair = [clone_function(module, f, f.name) if len(alike) > 1 else f for f in (item, loops)]
        columns = zip(*(call.arguments for call in own), strict=True)
        constants = {
            n: first for n, (first, *others) in enumerate(columns) if _constant(first) and {*others} <= {first}
        }
        for function in pair:
            function.replace_uses({function.arguments[position]: value for position, value in constants.items()})
        for call in own:
            call.callee = pair[1].name
        yield region._replace(item=pair[0].name, loops=pair[1].name), own


def _constant(value: Value) -> Value | None:
    return None if isinstance(value, Local) or is_undefined(value) else value


def _steering_positions(item: Function, loops: Function) -> list[int]:
    """Of the parameters from which an address, a branch or the end of a loop is computed."""
    pointers = (access.pointer for access in item.instructions() if access.accessed_type)
    steered = [*pointers, *(block.terminator for block in item.blocks), placeholder_in(loops)]
    used = set(computed_from(steered, lambda step: step.opcode != "load"))
    return [n for n, pair in enumerate(zip(loops.arguments, item.arguments, strict=False)) if not used.isdisjoint(pair)]
