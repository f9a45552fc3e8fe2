"""The ways out of loops and switches.

One dead end, even in code that never runs, makes PoCL take all later barriers for conditional. It then adds barriers
to branches that items take apart. Its own optimiser makes such dead ends, so it must be left no chance to.
"""

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.hardware.target import CpuDriver
from irpasses.ir import Block, Builder, Function, Instruction, Module, integer
from irpasses.ir.edit import drop_unreachable_blocks
from irpasses.ir.types import I1, I64
from irpasses.spmd.geometry import Geometry, emit_query
from irpasses.workarounds.pocl.placement import blocks_in_branches, waiting_blocks
from irpasses.workarounds.workaround import KernelWorkaround


class GiveSwitchesDefaults(KernelWorkaround):
    """Make the last case of a switch its default, if that is unreachable.

    switch (i & 1) { case 0: a; case 1: b }    =>    switch (i & 1) { case 0: a; default: b }
    """

    name = "pocl-give-switches-defaults"
    needed_by = ((CpuDriver.POCL, "3.0 and 7.1"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        for switch in (block.terminator for block in kernel.blocks if block.terminator.opcode == "switch"):
            value, default, *cases = switch.operands
            if cases and isinstance(default, Block) and default.instructions[0].opcode == "unreachable":
                switch.operands = [value, cases[-1], *cases[:-2]]
        drop_unreachable_blocks(kernel)


class HideTripCounts(KernelWorkaround):
    """Give loops a second way out, which no item reaches, but each in another round.

    while (i < n)    =>    while (i < n & ++round != ~local_id)

    Such a loop never turns endless. Nor do items seem to leave it together, in which case PoCL would put barriers
    into it, also in a branch. A loop that tests only in its middle gets that way out at its end. Otherwise the
    optimiser may share its last instructions with those before the loop, and PoCL crashes on the second entry.
    """

    name = "pocl-hide-trip-counts"
    needed_by = ((CpuDriver.POCL, "3.0 and 7.1"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        flow, waiting = ControlFlow(kernel), waiting_blocks(module, kernel)
        in_branches = blocks_in_branches(flow, waiting)
        tests: dict[Block, list[Block]] = {}
        for loop in (loop for loop in flow.loops if waiting.isdisjoint(loop.blocks)):
            latches = [] if loop.entries[0] in loop.exiting else _test_at_latches(flow, loop)
            # PoCL looks only at innermost loops, but its optimiser may first unroll those that a loop holds.
            if latches or loop.blocks <= in_branches or loop.children or (waiting and not _tests_anew(loop)):
                tests[loop.entries[0]] = latches or loop.exiting
        flow = ControlFlow(kernel)  # a latch's new exit may lead into another loop
        for loop in (loop for loop in flow.loops if loop.entries[0] in tests):
            _add_way_out(module, flow, loop, tests[loop.entries[0]])


def _test_at_latches(flow: ControlFlow, loop: Loop) -> list[Block]:
    """Turn plain jumps back into `br true, header, exit`, with the exit of an earlier test. Gives their blocks."""
    latches = []
    for latch in (jump.block for jump in flow.back_edges(loop) if len(jump.operands) == 1):
        test = latch
        while test in loop.blocks and test not in loop.exiting:
            test = flow.dominator[test]
        if test in loop.blocks:
            exit_ = next(block for block in test.successors if block not in loop.blocks)
            for phi in exit_.phis:
                phi.incoming = [*phi.incoming, (next(value for value, block in phi.incoming if block is test), latch)]
            latch.terminator.erase()
            Builder(latch).branch(integer(I1, 1), loop.entries[0], exit_)
            latches.append(latch)
    return latches


def _tests_anew(loop: Loop) -> bool:
    """Whether one of its exits is a plain comparison, which unswitching cannot make constant."""
    tests = (block.terminator.operands[0] for block in loop.exiting)
    return any(isinstance(test, Instruction) and test.opcode == "icmp" and test.block in loop.blocks for test in tests)


def _add_way_out(module: Module, flow: ControlFlow, loop: Loop, exiting: list[Block]) -> None:
    header = loop.entries[0]
    count = Builder(header.instructions[0]).phi(I64, name="round")
    builder = Builder(header.first_non_phi)
    following = builder.binary("add", count, 1)
    sources = [source for source in flow.predecessors(header) for target in source.successors if target is header]
    count.incoming = [(following if source in loop.blocks else integer(I64, 0), source) for source in sources]
    never = builder.binary("xor", builder.resize(emit_query(module, builder, Geometry.LOCAL_ID, 0), I64), -1)
    for branch in (block.terminator for block in exiting if block.terminator.opcode == "br"):
        predicate, opcode = ("ne", "and") if branch.block.successors[0] in loop.blocks else ("eq", "or")
        builder = Builder(branch)
        branch.condition = builder.binary(opcode, branch.condition, builder.icmp(predicate, following, never))
