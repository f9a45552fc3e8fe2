"""The parts of a function in which its lanes may take different ways."""

from collections.abc import Mapping
from dataclasses import dataclass

from irpasses.analysis.cfg import EXIT, ControlFlow
from irpasses.ir import Block
from irpasses.ir.walks import blocks_until


@dataclass(eq=False)
class Section:
    """Blocks that some lanes may run and others not. All lanes meet again at `exit`, or return."""

    blocks: set[Block]
    exit: Block | None


def section_after(flow: ControlFlow, branch: Block) -> Section:
    """It holds a loop whole or not at all: after a `continue`, lanes would reach the rest in different rounds."""
    end = branch
    while True:
        end = flow.post_dominator[end]
        blocks = {block for target in branch.successors if target is not end for block in blocks_until(target, {end})}
        if not any(loop.entries[0] in blocks and end in loop.blocks for loop in flow.loops):
            return Section(blocks, None if end is EXIT else end)


def shared_sections(flow: ControlFlow, own: Mapping[Block, Section], most_copies: int) -> dict[Block, Section]:
    """Lets branches share a section where they meet again at the same place, or where they are nested too deeply."""
    sections: list[Section] = []
    shared = {}
    for branch, section in own.items():
        overlapping = [other for other in sections if not other.blocks.isdisjoint(section.blocks)]
        outer = [other for other in overlapping if section.exit in other.blocks and other.exit not in section.blocks]
        # A loop that the lanes leave together is entered only at its header.
        headers = {loop.entries[0] for loop in flow.loops if branch in loop.blocks} - section.blocks
        outer = [other for other in outer if headers.isdisjoint(other.blocks)]
        alike = [other for other in overlapping if other.exit is section.exit]
        if not (choices := alike or outer[most_copies - 1 :]):
            sections.append(Section(set(), section.exit))
        shared[branch] = (choices or sections)[-1]
        shared[branch].blocks |= section.blocks
    return shared
