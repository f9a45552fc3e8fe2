"""Conditions under which a block is sure to run. Every loop is taken to end."""

from contextlib import suppress

from irpasses.checks.launch.formulas import Unknown
from irpasses.checks.launch.values import Values
from irpasses.ir import Block

_MAX_CONDITIONS = 32
_MAX_BETWEEN = 100


class Paths:
    def __init__(self, values: Values) -> None:
        self._values, self._loops = values, values.loops
        self.conditions: dict[Block, tuple[int, ...]] = {}
        """For the blocks for which they are known. In a loop, they are for one iteration."""
        for block in self._loops.flow_of:
            with suppress(Unknown):
                found = self._reaching(block)
                self.conditions.update({block: found} if len(found) <= _MAX_CONDITIONS else {})

    def _known(self, block: Block) -> tuple[int, ...]:
        if block not in self.conditions:
            raise Unknown
        return self.conditions[block]

    def _reaching(self, block: Block) -> tuple[int, ...]:
        loops = self._loops
        flow, loop = loops.flow_of[block], loops.innermost.get(block)
        if block is flow.entry:
            return () if loops.caller_of(block) is block else self._known(loops.caller_of(block))
        if loop and len(loop.entries) > 1:
            raise Unknown
        dominator = flow.dominator[block]
        while not loops.encloses(dominator, block):
            dominator = flow.dominator[dominator]
        if self._always_follows(block, dominator):
            return self._known(dominator)
        choices = []
        for source in flow.predecessors(block):
            if flow.rank[source] < flow.rank[block] and loops.encloses(source, block):
                with suppress(Unknown):
                    choices.append((*self._known(source), *self._taking(source, block)))
        return self._values.formulas.either(choices)

    def _always_follows(self, block: Block, dominator: Block) -> bool:
        """Within one iteration of the loops round `dominator`."""
        rank = self._loops.flow_of[block].rank
        between = [dominator]
        for source in between:
            targets = source.successors
            if not targets or len(between) > _MAX_BETWEEN or any(rank[own] <= rank[dominator] for own in targets):
                return False
            between += [own for own in dict.fromkeys(targets) if own is not block and own not in between]
        return True

    def _taking(self, source: Block, target: Block) -> tuple[int, ...]:
        values, branch, targets = self._values, source.terminator, source.successors
        if all(other is target for other in targets):
            return ()
        if branch.opcode == "br":
            return values.conditions(branch.condition, source, targets[0] is target)
        formulas, tested = values.formulas, values.read(branch.condition, source, True)
        matches = [formulas.node("equal", tested, values.read(case, source, True)) for case in branch.operands[2::2]]
        choices = [tuple(map(formulas.negated, matches)), *((match,) for match in matches)]
        return formulas.either([choice for choice, other in zip(choices, targets, strict=True) if other is target])
