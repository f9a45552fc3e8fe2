"""Addresses that are known in each of a few cases, on which all items agree: `a[rounds % 2][id]`."""

from irpasses.ir import I1
from irpasses.tuning.gpu.group_program import Node, Varies
from irpasses.tuning.gpu.nodes import Nodes

_LARGEST_MODULUS = 3


def cases_of(nodes: Nodes, pointer: Node) -> list[tuple[Node, Node]]:
    """The test and the known address of each case, of which exactly one holds. Empty if there are no such cases."""
    selectors: dict[Node, range] = {}
    between: dict[Node, None] = {}

    def visit(node: Node) -> bool:
        if node.table is not None or node in between:
            return True
        if numbers := _values(node):
            selectors[node] = numbers
            return True
        is_known = node.mask is None and bool(node.operands) and all(map(visit, node.operands))
        between[node] = None
        return is_known

    if not visit(pointer) or len(selectors) != 1:
        return []
    ((selector, numbers),), cases = selectors.items(), []
    for number in numbers:
        known = {selector: nodes.number(selector.type, number)}
        for node in between:
            known[node] = nodes.pure(
                node.opcode, node.type, *(known.get(o, o) for o in node.operands), flags=node.flags
            )
        cases.append((nodes.pure("icmp", I1, selector, known[selector], flags=("eq",)), known[pointer]))
    return cases if all(address.table is not None for _, address in cases) else []


def _values(node: Node) -> range:
    """All that it may be, if those are few."""
    if node.varies == Varies.BY_ITEM:
        return range(0)
    table = node.operands[-1].table if node.operands else None
    constant = 0 if table is None else int(table[0])
    if node.type == I1 or (node.opcode == "and" and constant == 1):
        return range(2)
    if node.opcode in ("urem", "srem") and constant <= _LARGEST_MODULUS:
        return range(0 if node.opcode == "urem" else 1 - constant, constant)
    return range(0)
