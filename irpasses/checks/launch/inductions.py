"""A loop's phis as formulas of the number of an iteration that is sure to be reached."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from irpasses.analysis.affine import RESIZES, Affine, AffineAnalysis
from irpasses.analysis.cfg import Loop
from irpasses.checks.launch.booleans import Comparison, logical_parts
from irpasses.checks.launch.formulas import Formulas, Unknown
from irpasses.checks.launch.loops import Loops
from irpasses.ir import Block, Instruction, IntType, Value
from irpasses.ir.layout import DataLayout
from irpasses.ir.walks import reachable


class _WithinLoop(AffineAnalysis):
    """Its terms are values: those that the loop does not change, and those that are not linear."""

    def __init__(self, layout: DataLayout, loops: Loops, loop: Loop) -> None:
        super().__init__(layout)
        self._loops, self._loop = loops, loop

    def expand(self, instruction: Instruction) -> Affine | None:
        is_term = instruction.opcode in RESIZES or not self._loops.varies(instruction, self._loop)
        return None if is_term else super().expand(instruction)

    def offset_from(self, phi: Value, value: Value) -> Affine | None:
        """`value - phi`, if that is the same in each iteration."""
        whole = self.of(value)
        rest = whole and whole.plus(Affine.of_term(phi), -1)
        if rest and all(isinstance(term, Value) and not self._loops.varies(term, self._loop) for term, _ in rest.terms):
            return rest
        return None


class _Iteration(NamedTuple):
    number: int
    conditions: tuple[int, ...] = ()
    """Under which the loop gets that far."""


class _Limit(NamedTuple):
    """The loop goes on until `phi` has passed `last`."""

    phi: Instruction
    last: int
    is_rising: bool
    conditions: tuple[int, ...]


class Inductions:
    def __init__(self, layout: DataLayout, loops: Loops, formulas: Formulas, of: Callable[[Value, Block], int]) -> None:
        self._layout, self._loops, self._formulas, self._of = layout, loops, formulas, of
        self._analyses: dict[Loop, _WithinLoop] = {}
        self._iterations: dict[Loop, _Iteration] = {}

    def step_of(self, phi: Value) -> Affine | None:
        following = self._loops.next_of(phi)
        return self._analysis(phi).offset_from(phi, following) if following and isinstance(phi, Instruction) else None

    def value_of(self, phi: Instruction) -> int:
        """A phi that takes no fixed steps is known in the first iteration only."""
        formulas, start = self._formulas, self._start(phi)
        number, conditions = self._iteration(self._loops.innermost[phi.block])
        try:
            return formulas.given(conditions, self._after(phi, number))
        except Unknown:
            return formulas.given([formulas.negated(number)], start)

    def _analysis(self, phi: Instruction) -> _WithinLoop:
        loop = self._loops.innermost[phi.block]
        return self._analyses.setdefault(loop, _WithinLoop(self._layout, self._loops, loop))

    def _signed(self, phi: Instruction, formula: int) -> int:
        return self._formulas.wrapped(formula, self._layout.bits_of(phi.type), True)

    def _start(self, phi: Instruction) -> int:
        if not (start := self._loops.start_of(phi)):
            raise Unknown
        return self._signed(phi, self._of(start, phi.block))

    def _sum(self, phi: Instruction, affine: Affine | None) -> int:
        if not affine:
            raise Unknown
        formulas = self._formulas
        terms = [formulas.scaled(self._of(v, phi.block), factor) for v, factor in affine.terms if isinstance(v, Value)]
        return self._signed(phi, formulas.add(*terms, formulas.constant(affine.constant)))

    def _after(self, phi: Instruction, iterations: int) -> int:
        formulas = self._formulas
        return formulas.add(self._start(phi), formulas.node("multiply", iterations, self._sum(phi, self.step_of(phi))))

    def _iteration(self, loop: Loop) -> _Iteration:
        if loop not in self._iterations:
            self._iterations[loop] = _Iteration(self._formulas.zero)
            try:
                self._iterations[loop] = self._count(loop, len(self._iterations))
            except Unknown:
                return self._iterations[loop]
        return self._iterations[loop]

    def _count(self, loop: Loop, label: int) -> _Iteration:
        formulas = self._formulas
        limits = [self._limit(loop, test, block) for block in loop.exiting for test in _tests_to_stay(loop, block)]
        if not limits:
            raise Unknown
        phi, last = limits[0][:2]
        distance = formulas.add(last, formulas.scaled(self._start(phi), -1))
        most = formulas.node("divide", distance, self._sum(phi, self.step_of(phi)))
        number, conditions = formulas.node("iteration", most, number=label), list[int]()
        for phi, last, is_rising, own in limits:
            value = self._after(phi, number)
            conditions += *own, formulas.at_most(value, last) if is_rising else formulas.at_most(last, value)
        return _Iteration(number, tuple(conditions))

    def _limit(self, loop: Loop, test: Comparison, block: Block) -> _Limit:
        """The values that are tested stay in a range in which they do not wrap, however they are read."""
        formulas = self._formulas
        relation, tested, bound, is_signed = test.mirrored() if self._loops.varies(test.right, loop) else test
        if relation == "eq" or self._loops.varies(bound, loop) or not isinstance(bound.type, IntType):
            raise Unknown
        may_be_negative = is_signed
        if isinstance(tested, Instruction) and tested.opcode in ("sext", "zext"):
            may_be_negative, tested = is_signed and tested.opcode == "sext", tested.source
        candidates = (phi for phi in loop.entries[0].phis if self._analysis(phi).offset_from(phi, tested))
        if not (phi := next(candidates, None)) or not (stride := self.step_of(phi)):
            raise Unknown
        offset = self._sum(phi, self._analysis(phi).offset_from(phi, tested))
        start, step, half = self._start(phi), self._sum(phi, stride), 1 << self._layout.bits_of(phi.type) - 1
        lowest, highest = formulas.constant(-half * may_be_negative), formulas.constant(half - 1)
        is_rising = relation[0] == "l" or (relation == "ne" and stride.constant >= 0)
        margin = 0 if relation in ("le", "ge") else -1 if is_rising else 1
        edge = formulas.wrapped(self._of(bound, block), bound.type.bits, is_signed)
        edge = formulas.add(edge, formulas.constant(margin))
        edge = formulas.node("min", edge, highest) if is_rising else formulas.node("max", edge, lowest)
        last = formulas.add(edge, formulas.scaled(offset, -1), step)
        first = formulas.add(start, offset)
        moves = formulas.below(formulas.zero, step) if is_rising else formulas.below(step, formulas.zero)
        conditions = moves, formulas.at_most(lowest, first), formulas.at_most(first, highest)
        return _Limit(phi, formulas.node("max" if is_rising else "min", start, last), is_rising, conditions)


def _tests_to_stay(loop: Loop, exiting: Block) -> Iterator[Comparison]:
    def all_parts(test: tuple[Value, bool]) -> list[tuple[Value, bool]]:
        parts, needs_all = logical_parts(*test)
        return parts * needs_all

    branch = exiting.terminator
    if branch.opcode != "br":
        raise Unknown
    for test in reachable([(branch.condition, exiting.successors[0] in loop.blocks)], all_parts):
        if comparison := Comparison.of(*test):
            yield comparison
        elif not all_parts(test):
            raise Unknown
