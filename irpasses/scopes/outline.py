"""Turns the code between a region's markers into a function of plain values."""

from irpasses.analysis.effects import CallKind, kind_of
from irpasses.analysis.flat import DIMENSIONS, FLAT, ITEM_BODY, dimensions_of, flat_kernels, group_kernels
from irpasses.errors import LoweringError
from irpasses.ir import (
    VOID,
    Argument,
    Attributes,
    Block,
    Builder,
    Call,
    Function,
    Instruction,
    Module,
    Value,
    llvm,
    undef,
)
from irpasses.ir.edit import drop_unreachable_blocks, split_block
from irpasses.ir.intrinsics import LIFETIME
from irpasses.ir.source import place_of
from irpasses.ir.symbols import remove_unused
from irpasses.ir.walks import blocks_until, reachable
from irpasses.passes import Pass
from irpasses.scopes.placeholders import BEGIN, END, ITEM_PREFIX, KEPT_WHOLE, PRIVATE_SLOT, WRITTEN, is_placeholder
from irpasses.spmd.geometry import query_of

# Rotation shows that a counted loop runs at least once, so no barrier is placed for a path that skips it.
_SIMPLIFY = ["sroa", "instcombine", "simplifycfg", "loop-rotate", "simplifycfg", "instcombine", "adce", "loop-simplify"]


class OutlineRegions(Pass):
    """Make each region one call, so that the optimiser cannot move work across its edges.

    begin; store n, x; end    =>    call @kernel.region(x, n)
    """

    name = "outline-regions"

    def apply(self, module: Module) -> None:
        names = [function.name for kernel in group_kernels(module) for function in _outline_all(module, kernel)]
        if not names:
            return
        placeholders = (BEGIN, END, WRITTEN, KEPT_WHOLE, PRIVATE_SLOT)
        remove_unused(module, [name for name in module.functions if name.startswith(placeholders)])
        llvm.run_passes(module, _SIMPLIFY, set(names))
        for kernel in flat_kernels(module):
            for call, body in kernel.regions.items():
                if _does_nothing(module, body):
                    call.erase()
                    del module.functions[body.name]


def _does_nothing(module: Module, body: Function) -> bool:
    return all(i.opcode == "ret" or kind_of(module, i) in (CallKind.HINT, CallKind.PURE) for i in body.instructions())


def _outline_all(module: Module, kernel: Function) -> list[Function]:
    kernel.erase(c for c in kernel.calls() if is_placeholder(c, WRITTEN, KEPT_WHOLE, LIFETIME))
    drop_unreachable_blocks(kernel)  # one that leads into a region would be left behind
    markers = [call for call in kernel.calls() if call.callee in (BEGIN, END)]
    starts = {marker: split_block(kernel, marker) for marker in reversed(markers)}
    heads = {block.successors[0]: block for block in kernel.blocks if len(block.successors) == 1}
    ends = {block for marker, block in starts.items() if marker.callee == END}
    kernel.erase(markers)
    position = {block: index for index, block in enumerate(kernel.blocks)}
    regions = {marker: blocks_until(starts[marker], ends) for marker in markers if marker.callee == BEGIN}
    _keep_values_in_regions(module, kernel, [*regions.values()])
    bodies = [
        _outline(module, kernel, heads[starts[marker]], [first, *sorted(others, key=position.__getitem__)], marker)
        for marker, (first, *others) in regions.items()
    ]
    moved = {block for body in bodies for block in body.blocks}
    kernel.blocks = [block for block in kernel.blocks if block not in moved]
    kernel.erase(call for call in kernel.calls() if kind_of(module, call) is CallKind.HINT)
    # A one-dimensional kernel that asks for a second id was written for a wider launch.
    asked = (query_of(call) for body in bodies for call in body.calls())
    highest = max((q.dimension + 1 for q in asked if q and q.differs_by_item), default=1)
    kernel.attributes.set_string(DIMENSIONS, str(max(highest, dimensions_of(kernel))))
    kernel.attributes.set_string(FLAT)
    return [kernel, *bodies]


def _keep_values_in_regions(module: Module, kernel: Function, regions: list[list[Block]]) -> None:
    """SROA knows no regions, so a value that it makes of a variable may be defined in one and used after it."""
    region_of = {block: number for number, blocks in enumerate(regions) for block in blocks}

    def choices(value: Value) -> list[Value]:
        if isinstance(value, Instruction) and value.opcode == "phi" and value.block in region_of:
            return [option for option, _ in value.incoming]
        return []

    def outside(value: Value, user: Instruction) -> Value:
        only, *others = [source for source in reachable([value], choices) if not choices(source)]
        if not others and not (isinstance(only, Instruction) and only.block in region_of):
            return only  # of a group variable, which the region only reads
        if user.opcode == "phi" or kind_of(module, user) is CallKind.HINT:
            return undef(value.type)  # of an item's variable, on its way round a loop and back to the region
        cause = "internal error: a value of an item region is used outside it"
        raise LoweringError(cause, "report this as a bug, with the input", place_of(module, kernel))

    for user in kernel.instructions():
        for position, value in enumerate(user.operands):
            if isinstance(value, Instruction) and region_of.get(value.block) not in (None, region_of.get(user.block)):
                user.operands[position] = outside(value, user)


def _outline(module: Module, kernel: Function, head: Block, blocks: list[Block], marker: Call) -> Function:
    inside = set(blocks)
    head.terminator.erase()
    following = None
    for block in blocks:
        if outside := [target for target in block.successors if target not in inside]:
            following = outside[0]
            block.terminator.erase()
            Builder(block).ret()
    # No debug scope of its own: the instructions keep the kernel's, and return there when the body is inlined.
    body = Function(f"{kernel.name}.region", VOID, [], keywords=["internal"], attributes=_inherited(kernel))
    body.blocks = blocks
    entry = Builder.at_entry(body)
    replacements: dict[Value, Value] = {}
    passed: list[Value] = []
    for instruction in body.instructions():
        for value in instruction.operands:
            is_foreign = isinstance(value, Argument) or (isinstance(value, Instruction) and value.block not in inside)
            if not is_foreign or value in replacements:
                continue
            assert isinstance(value, Argument | Instruction)
            if isinstance(value, Instruction) and (
                query_of(value) or (value.opcode == "alloca" and value.name.startswith(ITEM_PREFIX))
            ):
                replacements[value] = own = entry.insert(value.copy())
                own.name = value.name.removeprefix(ITEM_PREFIX)
            else:
                body.arguments.append(Argument(value.type, value.name))
                replacements[value] = body.arguments[-1]
                passed.append(value)
    body.replace_uses(replacements)
    builder = Builder(head)
    builder.location = marker.metadata.get("dbg")
    builder.call(module.add_function(body), passed)
    if following:
        builder.jump(following)
    else:
        builder.emit("unreachable", VOID)
    return body


def _inherited(kernel: Function) -> Attributes:
    """The kernel's floating-point modes and other string attributes, which inlining would otherwise weaken."""
    attributes = Attributes(
        (key, rest) for key, rest in kernel.attributes.items() if key[0] == '"' and "sycl" not in key
    )
    attributes.update(convergent="", nounwind="")
    attributes.set_string(ITEM_BODY)
    return attributes
