"""Addresses that are usually evenly spaced but cannot be proved so, as after a clamp or a wrap. A test decides."""

from irpasses.analysis.affine import linear_step
from irpasses.ir import I1, I8, Call, Instruction, IntType, Value, int_value, integer
from irpasses.ir.instructions import DIVISIONS
from irpasses.tuning.addresses import split_address
from irpasses.tuning.vectorize import masks
from irpasses.tuning.vectorize.lanes import Lanes
from irpasses.tuning.vectorize.shapes import SPECULATABLE, Shapes, is_extremum

_DEEPEST = 10
_LEAST_PERIOD = 16
"""An index that wraps sooner would mostly fail the test."""


class LikelyStrides:
    def __init__(self, shapes: Shapes, is_masked: bool) -> None:
        self.shapes = shapes
        self.is_masked = is_masked
        self.tested_whole: set[Value] = set()
        """The values whose two outermost lanes do not speak for those between them."""
        self._known: dict[Value, int | None] = {}

    def of_pointer(self, pointer: Value) -> int | None:
        base, _, scaled = split_address(self.shapes.module.layout, pointer, lambda step: self.shapes[step].is_varying)
        index_type = self.shapes.module.layout.index_type()
        if any(index.type != index_type for index, _ in scaled):
            return None
        terms = [(self.shapes[base].stride, 1), *((self.of(index), scale) for index, scale in scaled)]
        return None if any(step is None for step, _ in terms) else sum((step or 0) * scale for step, scale in terms)

    def of(self, value: Value, depth: int = _DEEPEST) -> int | None:
        if not self.shapes[value].is_varying:
            return self.shapes[value].stride
        if value not in self._known:
            is_integer = isinstance(value.type, IntType) and value.type.bits >= 8
            can_look = isinstance(value, Instruction) and is_integer and depth > 0
            self._known[value] = self._guess(value, depth - 1) if can_look and isinstance(value, Instruction) else None
        return self._known[value]

    def _guess(self, value: Instruction, depth: int) -> int | None:
        opcode, inputs = value.opcode, _inputs(value)
        if opcode == "select":
            return self._of_select(value, depth)
        if not (opcode in SPECULATABLE or opcode in DIVISIONS or is_extremum(value)):
            return None
        strides = [stride for operand in inputs if (stride := self.of(operand, depth)) is not None]
        if len(strides) < len(inputs) or (opcode in DIVISIONS and not self._may_divide(value)):
            return None
        stride, constant = strides[0], int_value(inputs[-1])
        if not any(strides):
            return 0
        if step := linear_step(self.shapes.module.layout, value):
            return sum((self.of(term) or 0) * factor for term, factor in step.scaled)
        if len(strides) > 1 and all(strides):
            return None
        if opcode in ("trunc", "sext", "zext") or is_extremum(value):
            return sum(strides)
        if opcode in ("and", "or", "xor") and constant is None and not self.is_masked:
            self.tested_whole.add(value)
            return sum(strides)
        if not stride or (opcode in DIVISIONS and 0 <= (constant or _LEAST_PERIOD) < _LEAST_PERIOD):
            return None
        if opcode in DIVISIONS:
            return stride if opcode.endswith("rem") else 0
        return _with_constant(opcode, stride, constant)

    def _of_select(self, select: Instruction, depth: int) -> int | None:
        """The arm that moves, or that moves forwards, is the usual one; the other serves an edge."""
        condition, arms = select.condition, [self.of(arm, depth) for arm in (select.true_value, select.false_value)]
        if self.shapes[condition].is_varying:
            if not (isinstance(condition, Instruction) and condition.opcode == "icmp"):
                return None
            sides = [self.of(side, depth) for side in condition.operands]
            if None in sides or sides.count(0) != 1 or not isinstance(condition.lhs.type, IntType):
                return None
        known = [stride for stride in arms if stride is not None]
        return max(known, key=lambda stride: (stride != 0, stride)) if len(known) == len(arms) else None

    def _may_divide(self, division: Instruction) -> bool:
        """An idle lane's dividend could overflow a signed division."""
        is_safe = division.opcode[0] == "u" or not self.is_masked or (int_value(division.rhs) or 0) > 0
        return is_safe and self.shapes[division.rhs].is_uniform


def _with_constant(opcode: str, stride: int, constant: int | None) -> int | None:
    if constant is None:
        return 0 if opcode in ("lshr", "ashr") else None
    if opcode in ("lshr", "ashr") and constant in range(64):
        return None if stride % (1 << constant) else stride >> constant
    is_wrap = opcode == "and" and constant >= _LEAST_PERIOD and constant & constant + 1 == 0
    return stride if is_wrap else None


def _inputs(instruction: Instruction) -> list[Value]:
    if isinstance(instruction, Call):
        return [argument for argument in instruction.arguments if argument.type == instruction.type]
    return instruction.operands


class SpacingTest:
    """Emits the first lane's address, and the test that the other lanes follow it at the likely stride."""

    def __init__(self, lanes: Lanes, strides: LikelyStrides, pointer: Value) -> None:
        self.lanes = lanes
        self.strides = strides
        self._conditions: list[Value] = []
        self._firsts: dict[Value, Value] = {}
        builder = lanes.builder
        base, constant, scaled = split_address(lanes.module.layout, pointer, lanes.is_deferred)
        offsets = [builder.binary("mul", self._first(index), scale) for index, scale in scaled]
        self.address: Value = lanes.first(base)
        for offset in (*offsets, integer(lanes.module.layout.index_type(), constant)):
            self.address = builder.gep(I8, self.address, offset, inbounds=False)
        self.address = builder.cast("addrspacecast", self.address, pointer.type)
        self.holds: Value = masks.TRUE
        for condition in self._conditions:  # frozen, since the arm that a select does not take may be poison
            self.holds = builder.binary("and", self.holds, builder.emit("freeze", I1, condition))

    def first_lane(self, index: Value) -> Value:
        """Of one of the address's indices."""
        return self._firsts[index] if self.lanes.shapes[index].is_varying else self.lanes.first(index, wide=True)

    def _first(self, value: Value) -> Value:
        if not self.lanes.shapes[value].is_varying:
            return self.lanes.first(value)
        if value not in self._firsts:
            assert isinstance(value, Instruction)
            self._firsts[value] = self._repeat(value, [self._first(operand) for operand in _inputs(value)])
            self._test(value)
        return self._firsts[value]

    def _last(self, value: Value) -> Value:
        distance = (self.strides.of(value) or 0) * (self.lanes.width - 1)
        return self.lanes.builder.binary("add", self._first(value), distance)

    def _repeat(self, value: Instruction, inputs: list[Value]) -> Value:
        twin = self.lanes.repeat(value, [*inputs, *value.operands[len(inputs) :]], plain=True)
        twin.opcode = "add" if "disjoint" in value.flags else twin.opcode
        if isinstance(twin, Call) and twin.callee.startswith("llvm.abs."):
            twin.operands[1] = masks.FALSE  # no poison, even in an idle lane
        return twin

    def _test(self, value: Instruction) -> None:
        """Given that its operands are evenly spaced. Each step here is monotonic but for wraps in one direction."""
        lanes, builder, inputs = self.lanes, self.lanes.builder, _inputs(value)
        if value.opcode == "select":
            self._test_select(value)
            return
        moving = [operand for operand in inputs if self.strides.of(operand)]
        if not moving or value.opcode in ("trunc", "icmp") or linear_step(lanes.module.layout, value):
            return
        if value in self.strides.tested_whole:
            steps = lanes.constants(value.type, [(self.strides.of(value) or 0) * k for k in range(lanes.width)])
            expected = builder.binary("add", lanes.splat(self._first(value)), steps)
            self._conditions.append(masks.fold(lanes, "and", [builder.icmp("eq", lanes.vector(value), expected)]))
            return
        last = self._repeat(value, [self._last(operand) for operand in inputs])
        self._conditions.append(builder.icmp("eq", last, self._last(value)))
        distance = (self.strides.of(moving[0]) or 0) * (lanes.width - 1)
        if abs(distance) >> lanes.module.layout.bits_of(moving[0].type) - 1:
            self._conditions.append(masks.FALSE)
        elif value.opcode not in ("sext", "zext", "and"):
            name = value.callee.removeprefix("llvm.") if isinstance(value, Call) else value.opcode
            order = ("s" if name[0] in "sa" else "u") + ("lt" if distance > 0 else "gt")
            self._conditions.append(builder.icmp(order, self._first(moving[0]), self._last(moving[0])))

    def _test_select(self, select: Instruction) -> None:
        """All lanes must take the same arm, and one that has the likely stride."""
        lanes, condition = self.lanes, select.condition
        if lanes.shapes[condition].is_uniform:
            agreed = masks.agreement(lanes, condition)
        else:
            assert isinstance(condition, Instruction)
            firsts, lasts = ([end(side) for side in condition.operands] for end in (self._first, self._last))
            strides = [self.strides.of(side) or 0 for side in condition.operands]
            agreed = masks.comparison_agreement(lanes, condition.predicate, firsts, lasts, strides)
        arms = zip(agreed, (select.true_value, select.false_value), strict=True)
        first, *other = (taken for taken, arm in arms if self.strides.of(arm) == self.strides.of(select))
        self._conditions.append(lanes.builder.binary("or", first, other[0]) if other else first)
