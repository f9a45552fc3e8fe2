"""Unrolls the group loops that halve or double a stride, so that each region's indices are known when compiling."""

from collections.abc import Collection, Mapping

from irpasses.analysis.affine import RESIZES
from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.trip_counts import block_frequencies
from irpasses.ir import Call, Function, Instruction, Module, Value, int_value, llvm
from irpasses.ir.loop_hints import force_unrolling, loop_hints
from irpasses.ir.walks import computed_from, looking_through
from irpasses.transforms.cloning import clone_blocks, clone_function

_SHIFTS = ("shl", "lshr", "ashr")
_SCALINGS = (*_SHIFTS, "mul", "sdiv", "udiv")
_ONE_LEVEL = ["loop-simplify", "lcssa", "loop-unroll", "sccp", "instcombine", "simplifycfg"]
_LEVELS, _MOST_ROUNDS, _SHORT_LOOP = 2, 64, 16
_BUDGET = 2500
"""In instructions of the regions, counted for each call. A bitonic sort of 4,096 keys has 78 steps of about 25."""
_GROWTH_WITH_BRANCHES = 2
"""Once vectorised, such a region has masks, and some of its blocks twice."""
_BUDGET_AHEAD_OF_TIME = 2 * _BUDGET


def unroll_group_loops(
    module: Module, kernels: Collection[str], items: Mapping[str, str], is_awaited: bool
) -> list[str]:
    """Gives those of `kernels` that changed. `items` names the item function for what a kernel calls to run a region.
    `is_awaited` tells that a call waits for the code.

    for (s = 4; s; s /= 2) region(s)    =>    region(4); region(2); region(1)
    """
    copies = {}
    for name in kernels:
        if _geometric_loops(module, module.functions[name], items):
            copy = clone_function(module, module.functions[name], f"{name}.unrolled")
            _hint(module, copy, items)
            copies[name] = copy.name
    if copies:
        llvm.run_passes(module, ["sccp", "instcombine", "loop-rotate", *_ONE_LEVEL * _LEVELS], copies.values())
    changed = []
    for name, copy_name in copies.items():
        kernel, copy = module.functions[name], module.functions.pop(copy_name)
        before, after = (_geometric_loops(module, function, items) for function in (kernel, copy))
        if after < before and _size(module, copy, items) <= (_BUDGET if is_awaited else _BUDGET_AHEAD_OF_TIME):
            _drop_hints(module, copy)
            kernel.blocks = clone_blocks(copy.blocks, dict(zip(copy.arguments, kernel.arguments, strict=True)))
            changed.append(name)
    return changed


def _geometric_loops(module: Module, kernel: Function, items: Mapping[str, str]) -> int:
    return sum(_is_geometric(module, loop, items) for loop in ControlFlow(kernel).loops)


def _size(module: Module, kernel: Function, items: Mapping[str, str]) -> int:
    bodies = (module.functions[items[call.callee]] for call in kernel.calls() if call.callee in items)
    return sum(_unrolled_size(body) * (_GROWTH_WITH_BRANCHES if _has_branch(body) else 1) for body in bodies)


def _unrolled_size(item: Function) -> int:
    """LLVM writes out the short loops of known length."""
    frequencies = block_frequencies(ControlFlow(item), unknown_rounds=1)
    return sum(len(block.instructions) * (round(n) if n <= _SHORT_LOOP else 1) for block, n in frequencies.items())


def _has_branch(item: Function) -> bool:
    ends = (block.terminator for block in item.blocks if len(block.successors) > 1)
    return any(int_value(end.condition) is None for end in ends)


def _region_calls(loop: Loop, items: Mapping[str, str]) -> list[Call]:
    return [i for block in loop.blocks for i in block.instructions if isinstance(i, Call) and i.callee in items]


def _is_geometric(module: Module, loop: Loop, items: Mapping[str, str]) -> bool:
    """Whether a counter is scaled in each round, or is the distance of a shift. That suggests few rounds."""
    counters = set[Value](loop.entries[0].phis)
    steps = ((phi, step) for phi in loop.entries[0].phis for step, block in phi.incoming if block in loop.blocks)
    own = [instruction for block in loop.blocks for instruction in block.instructions]
    calls = _region_calls(loop, items)
    for call in calls:
        body = module.functions[items[call.callee]]
        passed = zip(body.arguments, call.arguments, strict=False)
        counters.update(parameter for parameter, value in passed if looking_through(RESIZES, value) in counters)
        own += body.instructions()
    if not calls or _counts_far(loop):
        return False
    return any(_scales(step, phi) for phi, step in steps) or any(_shifts_by(i, counters) for i in own)


def _counts_far(loop: Loop) -> bool:
    """As in `for (i = 0; i < 10000; ++i) seed *= 5`. Asked to, LLVM would unroll up to a million rounds."""
    tests = [value for block in loop.exiting for value in block.terminator.operands]
    tested = computed_from(tests, lambda step: step.opcode not in ("load", "call"))
    counters = [phi for phi in loop.entries[0].phis if phi in tested and any(_steps(v, phi) for v, _ in phi.incoming)]
    is_large = any(abs(int_value(value) or 0) > _MOST_ROUNDS for value in tested)
    return bool(counters) and is_large and not any(_shifts_by(value, counters) for value in tested)


def _shifts_by(value: Value, counters: Collection[Value]) -> bool:
    if not (isinstance(value, Instruction) and value.opcode in _SHIFTS):
        return False
    return looking_through(RESIZES, value.operands[1]) in counters


def _steps(step: Value, counter: Instruction) -> bool:
    return isinstance(step, Instruction) and step.opcode in ("add", "sub") and counter in step.operands


def _scales(step: Value, counter: Instruction) -> bool:
    if not (isinstance(step, Instruction) and step.opcode in _SCALINGS):
        return False
    return step.operands[0] is counter and int_value(step.operands[1]) is not None


def _hint(module: Module, kernel: Function, items: Mapping[str, str]) -> None:
    flow = ControlFlow(kernel)
    for loop in flow.loops:
        if _region_calls(loop, items):  # LLVM takes a region for one cheap call, and would unroll any short loop
            force_unrolling(module, flow.back_edges(loop), "full" if _is_geometric(module, loop, items) else "disable")


def _drop_hints(module: Module, kernel: Function) -> None:
    """Of the loops whose bounds turned out not to be constant."""
    for branch in (block.terminator for block in kernel.blocks):
        if any("unroll.full" in text for text in loop_hints(module, [branch]).values()):
            del branch.metadata["llvm.loop"]
