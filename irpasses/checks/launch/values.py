"""The integers, addresses and conditions of a kernel as formulas."""

from collections.abc import Iterator

from irpasses.analysis.affine import linear_step
from irpasses.analysis.flat import IS_LEADER, FlatKernel
from irpasses.checks.launch.booleans import Comparison, logical_parts
from irpasses.checks.launch.formulas import Formulas, Unknown
from irpasses.checks.launch.inductions import Inductions
from irpasses.checks.launch.loops import Loops
from irpasses.ir import (
    VOID,
    Argument,
    Block,
    Call,
    ConstantExpression,
    Instruction,
    IntType,
    PointerType,
    Value,
    int_value,
)
from irpasses.ir.pointers import address_root
from irpasses.spmd.geometry import Geometry, Query, query_of

_MAX_DEPTH = 40
_EXTREMA = {f"llvm.{sign}{name}": (name, sign == "s") for sign in "su" for name in ("min", "max")}
_LEAVES = {
    Geometry.GROUP_ID: "group_id",
    Geometry.LOCAL_ID: "local_id",
    Geometry.GROUP_COUNT: "group_count",
    Geometry.LOCAL_SIZE: "local_size",
}


class Values:
    """Inside a loop, a formula is for one of its iterations. That of an address is its distance from its root."""

    def __init__(self, kernel: FlatKernel) -> None:
        self.kernel, self.formulas, self.loops = kernel, Formulas(), Loops(kernel)
        self._inductions = Inductions(kernel.module.layout, self.loops, self.formulas, self.of)
        self._known: dict[Value, int | None] = {}
        self._depth = 0

    def root(self, pointer: Value) -> Value:
        root = address_root(pointer)
        if root in self.kernel.actual:
            return self.root(self.kernel.actual[root])
        start = self.loops.start_of(root)
        return self.root(start) if start and self._inductions.step_of(root) else root

    def of(self, value: Value, user: Block) -> int:
        """Raises `Unknown` if there is no formula."""
        if isinstance(value, Instruction) and not self.loops.is_current(value, user):
            raise Unknown
        if value not in self._known:
            self._known[value] = None
            self._depth += 1
            try:
                self._known[value] = self._build(value, user) if self._depth <= _MAX_DEPTH else None
            finally:
                self._depth -= 1
        if (found := self._known[value]) is None:
            raise Unknown
        return found

    def read(self, value: Value, user: Block, is_signed: bool) -> int:
        """The number that the bits of an integer stand for."""
        if not isinstance(value.type, IntType):
            raise Unknown
        return self.formulas.wrapped(self.of(value, user), value.type.bits, is_signed)

    def conditions(self, value: Value, user: Block, outcome: bool) -> tuple[int, ...]:
        """Conditions that together give the boolean `value` this outcome."""
        if isinstance(value, Instruction) and not self.loops.is_current(value, user):
            raise Unknown
        parts, needs_all = logical_parts(value, outcome)
        if parts and self._depth <= _MAX_DEPTH:
            choices, self._depth = [], self._depth + _MAX_DEPTH // 8
            for part, wanted in parts:
                try:
                    choices.append(self.conditions(part, user, wanted))
                except Unknown:
                    continue
            self._depth -= _MAX_DEPTH // 8
            if needs_all and len(choices) == len(parts):
                return tuple(condition for choice in choices for condition in choice)
            return self.formulas.either([] if needs_all else choices)
        if comparison := Comparison.of(value, outcome):
            return (self._compare(comparison, user),)
        if isinstance(value, Call) and value.callee == IS_LEADER and outcome:
            return tuple(self._are_first())
        truth = self.read(value, user, False)
        return (truth if outcome else self.formulas.negated(truth),)

    def query(self, query: Query) -> int:
        formulas, (kind, dimension) = self.formulas, query
        if kind in _LEAVES:
            return formulas.node(_LEAVES[kind], number=dimension)
        if kind is Geometry.GLOBAL_OFFSET:
            return formulas.zero
        group, item, count, size = (formulas.node(leaf, number=dimension) for leaf in _LEAVES.values())
        if kind is Geometry.GLOBAL_SIZE:
            return formulas.node("multiply", count, size)
        return formulas.add(formulas.node("multiply", group, size), item)

    def _are_first(self) -> Iterator[int]:
        return (self.formulas.negated(self.query(Query(Geometry.LOCAL_ID, dimension))) for dimension in range(3))

    def _compare(self, comparison: Comparison, user: Block) -> int:
        formulas, (relation, left, right, is_signed) = self.formulas, comparison
        a, b = self.read(left, user, is_signed), self.read(right, user, is_signed)
        if relation in ("eq", "ne"):
            equal = formulas.node("equal", a, b)
            return equal if relation == "eq" else formulas.negated(equal)
        a, b = (a, b) if relation[0] == "l" else (b, a)
        return formulas.at_most(a, b) if relation[1] == "e" else formulas.below(a, b)

    def _build(self, value: Value, user: Block) -> int:
        formulas, kernel = self.formulas, self.kernel
        if value in kernel.actual:
            return self.of(kernel.actual[value], self.loops.caller_of(user))
        if isinstance(value.type, PointerType):
            if self.root(value) is value:
                return formulas.zero
        elif not isinstance(value.type, IntType) or value.type.bits > 64:
            raise Unknown
        if (number := int_value(value)) is not None:
            return formulas.constant(number)
        if isinstance(value, Argument):
            return formulas.node("argument", number=kernel.function.arguments.index(value))
        if isinstance(value, ConstantExpression) and isinstance(value.type, PointerType):
            offset, scaled = kernel.module.layout.gep_offset(value.element_type or VOID, value.gep_indices)
            if not scaled:
                return formulas.add(self.of(value.source, user), formulas.constant(offset))
        if not isinstance(value, Instruction):
            raise Unknown
        if query := query_of(value):
            return self.query(query)
        if value.opcode == "phi":
            return self._inductions.value_of(value)
        if not (step := linear_step(kernel.module.layout, value)):
            return self._not_linear(value, value.block)
        terms = [formulas.scaled(self._term(value, operand), factor) for operand, factor in step.scaled]
        return formulas.add(*terms, formulas.constant(step.constant))

    def _term(self, user: Instruction, operand: Value) -> int:
        is_index = user.opcode == "getelementptr" and operand is not user.pointer
        return self.read(operand, user.block, True) if is_index else self.of(operand, user.block)

    def _not_linear(self, instruction: Instruction, block: Block) -> int:
        formulas, opcode, operands = self.formulas, instruction.opcode, instruction.operands
        if not isinstance(instruction.type, IntType):
            raise Unknown
        if isinstance(instruction, Call) and (extremum := _EXTREMA.get(instruction.callee.rpartition(".")[0])):
            return formulas.node(extremum[0], *(self.read(value, block, extremum[1]) for value in operands[:2]))
        if opcode in ("trunc", "freeze"):
            return self.of(instruction.source, block)
        if opcode in ("sext", "zext"):
            return self.read(instruction.source, block, opcode == "sext")
        if opcode == "mul":
            return formulas.node("multiply", *(self.of(value, block) for value in operands))
        if opcode in ("and", "or", "xor"):
            return formulas.node(opcode, *(self.read(value, block, False) for value in operands))
        if opcode in ("udiv", "sdiv", "urem", "srem"):
            a, b = (self.read(value, block, opcode[0] == "s") for value in operands)
            result = formulas.node("divide" if opcode.endswith("div") else "remainder", a, b)
            return formulas.given([formulas.negated(formulas.negated(b))], result)
        if opcode in ("shl", "lshr", "ashr"):
            a, count = self.read(instruction.lhs, block, opcode != "lshr"), self.read(instruction.rhs, block, False)
            result = formulas.node(
                "multiply" if opcode == "shl" else "floor_divide", a, formulas.node("power_of_two", count)
            )
            return formulas.given([formulas.below(count, formulas.constant(instruction.type.bits))], result)
        if opcode == "select":
            arms = (self.of(value, block) for value in operands[1:])
            return formulas.node("select", self.read(instruction.condition, block, False), *arms)
        if comparison := Comparison.of(instruction, True):
            return self._compare(comparison, block)
        raise Unknown
