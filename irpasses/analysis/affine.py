"""Integers and addresses as sums of terms with constant factors. Each holds modulo the width of its type."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from irpasses.ir import Instruction, IntType, PointerType, Type, Value, int_value
from irpasses.ir.layout import DataLayout
from irpasses.spmd.geometry import query_of

RESIZES = ("trunc", "sext", "zext")
_MAX_DEPTH = 40


class Affine(NamedTuple):
    """`constant` + the sum of `terms`, each with its factor."""

    terms: frozenset[tuple[Hashable, int]] = frozenset()
    constant: int = 0

    @classmethod
    def of_term(cls, term: Hashable) -> "Affine":
        return cls(frozenset({(term, 1)}))

    def plus(self, other: "Affine", factor: int = 1) -> "Affine":
        factors = Counter(dict(self.terms))
        factors.update({term: factor * own for term, own in other.terms})
        return Affine(frozenset(item for item in factors.items() if item[1]), self.constant + factor * other.constant)


class Resized(NamedTuple):
    """A term for a truncation or an extension, which equals `source` only where that does not wrap."""

    opcode: str
    type: Type
    source: Affine


class LinearStep(NamedTuple):
    """One instruction as `constant` + the sum of some operands, each with its factor."""

    constant: int
    scaled: list[tuple[Value, int]]
    """An index that is narrower than its pointer is sign-extended first."""


def linear_step(layout: DataLayout, instruction: Instruction) -> LinearStep | None:
    """None if `instruction` is not linear in its operands."""
    opcode = instruction.opcode
    if not isinstance(instruction.type, IntType | PointerType):
        return None
    if opcode == "addrspacecast":
        return LinearStep(0, [(instruction.source, 1)])
    if opcode == "getelementptr" and instruction.element_type:
        offset, scaled = layout.gep_offset(instruction.element_type, instruction.gep_indices)
        return LinearStep(offset, [(instruction.pointer, 1), *scaled])
    if opcode in ("add", "sub") or (opcode == "or" and "disjoint" in instruction.flags):
        return LinearStep(0, [(instruction.lhs, 1), (instruction.rhs, -1 if opcode == "sub" else 1)])
    if opcode not in ("mul", "shl", "xor") or (number := int_value(instruction.rhs)) is None:
        return None
    if opcode == "xor":
        return LinearStep(-1, [(instruction.lhs, -1)]) if number == -1 else None
    if opcode == "mul":
        return LinearStep(0, [(instruction.lhs, number)])
    return LinearStep(0, [(instruction.lhs, 1 << number)]) if 0 <= number < layout.bits_of(instruction.type) else None


class AffineAnalysis:
    """A term is a `Query`, a `Resized`, or a value that is not linear. A subclass may know more, or admit less."""

    def __init__(self, layout: DataLayout) -> None:
        self.layout = layout
        self._known: dict[Value, Affine | None] = {}
        self._depth = 0

    def of(self, value: Value) -> Affine | None:
        if not isinstance(value, Instruction):
            number = int_value(value)
            return Affine.of_term(value) if number is None else Affine(constant=number)
        if value not in self._known:
            self._known[value] = None  # ends cycles of phis
            self._depth += 1
            found = self.expand(value) if self._depth <= _MAX_DEPTH else None
            self._depth -= 1
            self._known[value] = found or self.opaque(value)
        return self._known[value]

    def expand(self, instruction: Instruction) -> Affine | None:
        """`instruction` in terms of its operands, or None."""
        if query := query_of(instruction):
            return Affine.of_term(query)
        if instruction.opcode in RESIZES and isinstance(instruction.type, IntType):
            source = self.of(instruction.source)
            return source and self.resized(instruction.opcode, instruction.type, source)
        if not (step := linear_step(self.layout, instruction)):
            return None
        total, index_type = Affine(constant=step.constant), self.layout.index_type()
        for operand, factor in step.scaled:
            if not (part := self.of(operand)):
                return None
            if (
                instruction.opcode == "getelementptr"
                and isinstance(operand.type, IntType)
                and operand.type != index_type
            ):
                part = self.resized("sext", index_type, part)
            total = total.plus(part, factor)
        return total

    def resized(self, opcode: str, type_: Type, source: Affine) -> Affine:
        return Affine.of_term(Resized(opcode, type_, source))

    def opaque(self, instruction: Instruction) -> Affine | None:
        """What stands for an instruction that cannot be expanded."""
        return Affine.of_term(instruction)
