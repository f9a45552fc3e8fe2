"""Unrolls the group loops that halve or double a stride, so that each region's indices are known when compiling."""

from collections.abc import Collection

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.ir import Call, Function, Instruction, Module, Value, int_value, llvm
from irpasses.ir.loop_hints import force_unrolling, loop_hints
from irpasses.ir.walks import looking_through
from irpasses.transforms.cloning import clone_blocks, clone_function

_SHIFTS = ("shl", "lshr", "ashr")
_SCALINGS = (*_SHIFTS, "mul", "sdiv", "udiv")
_RESIZES = ("zext", "sext", "trunc")
_ONE_LEVEL = ["loop-simplify", "lcssa", "loop-unroll", "sccp", "instcombine", "simplifycfg"]
_LEVELS = 2
_MOST_CALLS = 160
"""Compile time grows with them. A bitonic sort of 4,096 keys has 78 steps."""


def unroll_group_loops(module: Module, kernels: Collection[str]) -> list[str]:
    """Gives those of `kernels` that changed. Afterwards a region may have several calls. Runs LLVM's passes.

    for (s = 4; s; s /= 2) region(s)    =>    region(4); region(2); region(1)
    """
    copies = {}
    for name in kernels:
        if any(_is_geometric(module, loop) for loop in ControlFlow(module.functions[name]).loops):
            copy = clone_function(module, module.functions[name], f"{name}.unrolled")
            _hint(module, copy)
            copies[name] = copy.name
    if copies:
        llvm.run_passes(module, ["sccp", "instcombine", "loop-rotate", *_ONE_LEVEL * _LEVELS], copies.values())
    changed = []
    for name, copy_name in copies.items():
        kernel, copy = module.functions[name], module.functions.pop(copy_name)
        if _region_calls(module, kernel) < _region_calls(module, copy) <= _MOST_CALLS:
            _drop_hints(module, copy)
            kernel.blocks = clone_blocks(copy.blocks, dict(zip(copy.arguments, kernel.arguments, strict=True)))
            changed.append(name)
    return changed


def _calls_region(module: Module, instruction: Instruction) -> bool:
    callee = module.functions.get(instruction.callee) if isinstance(instruction, Call) else None
    return callee is not None and not callee.is_declaration


def _region_calls(module: Module, kernel: Function) -> int:
    return sum(_calls_region(module, call) for call in kernel.calls())


def _holds_region(module: Module, loop: Loop) -> bool:
    return any(_calls_region(module, instruction) for block in loop.blocks for instruction in block.instructions)


def _is_geometric(module: Module, loop: Loop) -> bool:
    """Whether a counter is scaled in each round, or is the distance of a shift. Either way there are few rounds."""
    counters = set[Value](loop.entries[0].phis)
    steps = ((phi, step) for phi in loop.entries[0].phis for step, block in phi.incoming if block in loop.blocks)
    own = [instruction for block in loop.blocks for instruction in block.instructions]
    for call in [i for i in own if isinstance(i, Call) and _calls_region(module, i)]:
        body = module.functions[call.callee]
        passed = zip(body.arguments, call.arguments, strict=True)
        counters.update(parameter for parameter, value in passed if looking_through(_RESIZES, value) in counters)
        own += body.instructions()
    return _holds_region(module, loop) and (
        any(_scales(step, phi) for phi, step in steps)
        or any(i.opcode in _SHIFTS and looking_through(_RESIZES, i.operands[1]) in counters for i in own)
    )


def _scales(step: Value, counter: Instruction) -> bool:
    if not (isinstance(step, Instruction) and step.opcode in _SCALINGS):
        return False
    return step.operands[0] is counter and int_value(step.operands[1]) is not None


def _hint(module: Module, kernel: Function) -> None:
    flow = ControlFlow(kernel)
    for loop in flow.loops:
        if _holds_region(module, loop):  # LLVM takes a region for one cheap call, and would unroll any short loop
            force_unrolling(module, flow.back_edges(loop), "full" if _is_geometric(module, loop) else "disable")


def _drop_hints(module: Module, kernel: Function) -> None:
    """Of the loops whose bounds turned out not to be constant."""
    for branch in (block.terminator for block in kernel.blocks):
        if any("unroll.full" in text for text in loop_hints(module, [branch]).values()):
            del branch.metadata["llvm.loop"]
