"""What a kernel is sure to access, as formulas of a launch's ids, sizes and numbers. Plain data, for the cache."""

from typing import NamedTuple

from irpasses.checks.report import Variable

IDS = ("group_id", "iteration", "local_id")
"""The leaves that a launch leaves open."""


class Node(NamedTuple):
    """An operation on unbounded integers. It is congruent to the value in the IR, modulo the width of that.

    constant, argument                                  `number`, and the argument at that position
    group_id, local_id, group_count, local_size         in the dimension `number`
    iteration                                           of the loop `number`: from 0 up to its operand
    signed, unsigned                                    the operand's lowest `number` bits, read in that way
    given                                               the second operand; known only where the first is not 0

    `intervals.OPERATIONS` has the others.
    """

    operation: str
    operands: tuple[int, ...] = ()
    """Positions among the nodes."""
    number: int = 0


class Access(NamedTuple):
    """It happens for all ids at which no condition is 0. It may happen for others too."""

    variable: Variable
    offset: int
    """The node for its first byte."""
    size: int
    conditions: tuple[int, ...]
    verb: str
    """ "read", "write", or "update" for a write, without an atomic, of what was just read there."""
    place: str


class Summary(NamedTuple):
    nodes: tuple[Node, ...]
    accesses: tuple[Access, ...]
