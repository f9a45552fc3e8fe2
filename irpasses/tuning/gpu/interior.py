"""Finds the bounds tests and clamps that only the items at an edge of the data are likely to trip."""

from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from irpasses.ir import Call
from irpasses.ir.names import qualified_name
from irpasses.tuning.gpu.group_program import Guard, Loop, Node, Step, Varies, nodes_in
from irpasses.tuning.gpu.tables import operation_of_function

_LEAST_CLAMPED_LOADS = 3


class Guess(NamedTuple):
    node: Node
    outcome: bool | Node
    """What a comparison gives, or the operand that a minimum or a maximum gives."""
    test: tuple[str, Node] | None = None
    """How that operand must compare with the other."""


def exchanges_nothing(step: Step) -> bool:
    """Whether threads may take different ways through it."""
    return not isinstance(step, Loop) and (
        isinstance(step, Guard) or not (step.is_known_access or step.opcode == "barrier")
    )


def may_run_in_turn(steps: Sequence[Step]) -> bool:
    """Whether some lanes may finish `steps` before others start. What all share is then done with the first."""
    nodes = list(nodes_in(steps))
    after_write = dropwhile(lambda node: node.opcode not in ("store", "effect"), nodes)
    if any(node.opcode == "load" and node.varies < Varies.BY_ITEM for node in after_write):
        return False
    return all(condition.mask is None for node in nodes if node.mask for condition in node.mask.conditions)


def guesses(steps: Sequence[Step]) -> list[Guess]:
    """Those that can be checked before `steps`, each after the ones it builds on. Empty if they would gain little."""
    nodes = list(nodes_in(steps))
    accesses = [node for node in nodes if node.opcode in ("load", "store", "effect")]
    roots = [condition for access in accesses if access.mask for condition in access.mask.conditions]
    first = min(node.serial for node in nodes)
    found: dict[Node, Guess | None] = {}

    def visit(node: Node) -> None:
        if node not in found and node.mask is None and node.table is None and node.varies == Varies.BY_ITEM:
            for operand in node.operands:
                visit(operand)
            found[node] = _guess(node) if node.serial < first else None

    for root in roots:
        visit(root)
    if any(found.values()) or len(accesses) >= _LEAST_CLAMPED_LOADS:
        for node in nodes:
            for operand in (*node.operands, *(node.mask.conditions if node.mask else ())):
                visit(operand)
    return [guess for guess in found.values() if guess]


def _guess(node: Node) -> Guess | None:
    """The samples are those of a group that is not at an edge."""
    if node.sample is None:
        return None
    if node.opcode == "icmp":
        return Guess(node, bool(node.sample.all())) if node.sample.all() == node.sample.any() else None
    name = operation_of_function(qualified_name(node.source.callee)) if isinstance(node.source, Call) else ""
    if order := {"min": "le", "max": "ge"}.get(name[1:]):
        for kept, other in node.operands[:2], node.operands[1::-1]:
            if kept.varies == Varies.BY_ITEM and kept.sample is not None and (kept.sample == node.sample).all():
                return Guess(node, kept, (name[0] + order, other))
    return None
