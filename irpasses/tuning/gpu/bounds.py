"""A cheap test that a bounds check holds for all of a thread's items."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from irpasses.ir import I1, Instruction, IntType, Value
from irpasses.tuning.gpu.thread_code import FALSE, TRUE, ThreadCode

_OPPOSITE = {"lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
_MIRRORED = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}


def surely_all(code: ThreadCode, conditions: Sequence[Value]) -> Value:
    """True only if all `conditions` are. Those that compare neighbouring numbers with one bound are tested at the ends.

    i < n && i + 1 < n && i + 2 < n    =>    i <= i + 2 && i + 2 < n
    """
    others: list[Value] = []
    offsets: dict[tuple[str, Value, Value], set[int]] = defaultdict(set)
    for term, holds in (part for condition in conditions for part in _terms(condition, True)):
        if found := _comparison(code, term, holds):
            offsets[found[0]].add(found[1])
        else:
            others.append(term if holds else code.negated(term))
    for (predicate, base, bound), own in offsets.items():
        lowest, highest = (code.plus(base, offset, base.type) for offset in (min(own), max(own)))
        if len(own) > 1 and min(own) >> code.zeros_of(base) != max(own) >> code.zeros_of(base):
            others.append(code.emit("icmp", I1, lowest, highest, flags=(f"{predicate[0]}le",)))  # they do not wrap
        others.append(code.emit("icmp", I1, highest if predicate[1] == "l" else lowest, bound, flags=(predicate,)))
    # Out of their order, the tests no longer shield each other from poison.
    return code.all_of([test if test in (TRUE, FALSE) else code.emit("freeze", I1, test) for test in others])


def _terms(condition: Value, holds: bool) -> Iterator[tuple[Value, bool]]:
    """Conditions, each with a value, that together give `condition` the value `holds`."""
    opcode, operands = (condition.opcode, condition.operands) if isinstance(condition, Instruction) else ("", [])
    if opcode == "xor" and operands[1] == TRUE:
        yield from _terms(operands[0], not holds)
    elif opcode == ("and" if holds else "or"):
        yield from (term for operand in operands for term in _terms(operand, holds))
    elif opcode == "select" and operands[2 if holds else 1] == (FALSE if holds else TRUE):
        yield from (term for operand in (operands[0], operands[1 if holds else 2]) for term in _terms(operand, holds))
    else:
        yield condition, holds


def _comparison(code: ThreadCode, term: Value, holds: bool) -> tuple[tuple[str, Value, Value], int] | None:
    """`term` as `base + offset <predicate> bound`."""
    if not (isinstance(term, Instruction) and term.opcode == "icmp" and isinstance(term.lhs.type, IntType)):
        return None
    sign, order, (moving, bound) = term.predicate[0], term.predicate[1:], term.operands
    if order not in _OPPOSITE:
        return None
    order = order if holds else _OPPOSITE[order]
    if not isinstance(moving, Instruction):
        moving, bound, order = bound, moving, _MIRRORED[order]
    base, offset = code.split(moving)
    is_small = code.zeros_of(moving if base is None else base) < term.lhs.type.bits
    return ((sign + order, base, bound), offset) if base and is_small else None
