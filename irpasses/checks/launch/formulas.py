"""Builds the nodes of a summary, each once."""

from collections.abc import Iterable
from functools import reduce

from irpasses.checks.launch.summary import Node

_MAX_DEPTH = 60


class Unknown(Exception):
    """A value depends on memory, or on something else that a launch does not tell."""


class Formulas:
    """A formula is the position of its node. One for a condition gives 0 or 1."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.requirements: list[tuple[int, ...]] = []
        """For each node, the conditions under which it is known."""
        self._positions: dict[Node, int] = {}
        self._depths: list[int] = []
        self.zero, self.one = self.constant(0), self.constant(1)

    def node(self, operation: str, *operands: int, number: int = 0) -> int:
        node = Node(operation, operands, number)
        if node not in self._positions:
            depth = 1 + max((self._depths[operand] for operand in operands), default=0)
            if depth > _MAX_DEPTH:
                raise Unknown
            inherited = [condition for operand in operands for condition in self.requirements[operand]]
            self._positions[node] = len(self.nodes)
            self.nodes.append(node)
            self._depths.append(depth)
            self.requirements.append(tuple(dict.fromkeys([*inherited, *operands[: operation == "given"]])))
        return self._positions[node]

    def constant(self, number: int) -> int:
        if abs(number) > 1 << 63:
            raise Unknown
        return self.node("constant", number=number)

    def add(self, *terms: int) -> int:
        others = [term for term in terms if term != self.zero] or [self.zero]
        return reduce(lambda a, b: self.node("add", a, b), others)

    def scaled(self, term: int, factor: int) -> int:
        return term if factor == 1 else self.node("multiply", term, self.constant(factor))

    def wrapped(self, term: int, bits: int, is_signed: bool) -> int:
        node = self.nodes[term]
        if node.operation == "constant" and -is_signed << bits - 1 <= node.number < 1 << bits - 1:
            return term
        return self.node("signed" if is_signed else "unsigned", term, number=bits)

    def at_most(self, a: int, b: int) -> int:
        return self.node("at_most", a, b)

    def below(self, a: int, b: int) -> int:
        return self.at_most(self.add(a, self.one), b)

    def negated(self, condition: int) -> int:
        return self.node("equal", condition, self.zero)

    def given(self, conditions: Iterable[int], term: int) -> int:
        return reduce(lambda inner, condition: self.node("given", condition, inner), conditions, term)

    def either(self, choices: list[tuple[int, ...]]) -> tuple[int, ...]:
        """Each choice, and the result, is a list of conditions that must all hold."""
        if not choices:
            raise Unknown
        common = tuple(condition for condition in choices[0] if all(condition in other for other in choices))
        rests = [[condition for condition in choice if condition not in common] for choice in choices]
        if not all(rests):
            return common
        each = (reduce(lambda a, b: self.node("min", a, b), rest) for rest in rests)
        return *common, reduce(lambda a, b: self.node("max", a, b), each)
