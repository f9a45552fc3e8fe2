"""Registers have no addresses, so a pointer to a pin becomes two integers: which pin, and which byte of it."""

from typing import NamedTuple

from irpasses.esimd.pins import Pin
from irpasses.ir import I32, Builder, ConstantExpression, Function, GlobalRef, Instruction, Module, PointerType, Value
from irpasses.ir.values import integer, is_undefined

MEMORY = 0
"""The number that stands for anything but a pin. Pins count from 1."""
_SAME_OBJECT = ("addrspacecast", "bitcast", "freeze", "getelementptr")


class Targets(NamedTuple):
    numbers: frozenset[int] = frozenset()
    offset: int | None = None
    """The byte offset into the pins, if it is the same on every path."""

    @property
    def has_pin(self) -> bool:
        return bool(self.numbers - {MEMORY})

    def join(self, other: "Targets") -> "Targets":
        offsets = {side.offset for side in (self, other) if side.has_pin}
        return Targets(self.numbers | other.numbers, offsets.pop() if len(offsets) == 1 else None)


class Addresses:
    """What the pointers of one function point to. The integers are computed beside the pointers, when asked for."""

    def __init__(self, module: Module, function: Function, pins: dict[str, Pin]) -> None:
        self.pins = dict(enumerate(pins.values(), start=1))
        self._numbers = {pin.name: number for number, pin in self.pins.items()}
        self._layout = module.layout
        self._mirrors: dict[tuple[str, Value], Value] = {}
        self._targets: dict[Value, Targets] = {i: Targets() for i in function.instructions() if is_forwarding(i)}
        changed = True
        while changed:
            before = dict(self._targets)
            for pointer in before:
                self._targets[pointer] = self._targets[pointer].join(self._derive(pointer))
            changed = before != self._targets

    def targets(self, pointer: Value) -> Targets:
        return self._targets[pointer] if pointer in self._targets else self._derive(pointer)

    def pins_of(self, pointer: Value) -> list[Pin]:
        return [self.pins[number] for number in sorted(self.targets(pointer).numbers - {MEMORY})]

    def number(self, pointer: Value) -> Value:
        numbers = self.targets(pointer).numbers
        if len(numbers) <= 1:
            return integer(I32, min(numbers, default=MEMORY))
        base = base_of(pointer)
        return self._mirror("number", pointer) if base is None else self.number(base)

    def offset(self, pointer: Value) -> Value:
        targets = self.targets(pointer)
        if targets.offset is not None or not targets.has_pin:
            return integer(I32, targets.offset or 0)
        base = base_of(pointer)
        if base is None:
            return self._mirror("offset", pointer)
        if ("offset", pointer) not in self._mirrors:
            assert isinstance(pointer, Instruction)
            total, builder = self.offset(base), Builder(pointer)
            constant, scaled = self._step(pointer)
            for index, scale in scaled:
                term = builder.binary("mul", builder.resize(index, I32, signed=True), scale)
                total = builder.binary("add", total, term)
            # Through a loop's phi, the call above may have come back here; either result will do.
            self._mirrors["offset", pointer] = builder.binary("add", total, constant) if constant else total
        return self._mirrors["offset", pointer]

    def _mirror(self, part: str, choice: Value) -> Value:
        """The same `select` or `phi` on one of the two integers."""
        assert isinstance(choice, Instruction)
        if (part, choice) not in self._mirrors:
            twin = self._mirrors[part, choice] = Builder(choice).emit(choice.opcode, I32, name=f"pin.{part}")
            of = self.number if part == "number" else self.offset
            twin.operands = [of(value) if isinstance(value.type, PointerType) else value for value in choice.operands]
        return self._mirrors[part, choice]

    def _step(self, pointer: Value) -> tuple[int, list[tuple[Value, int]]]:
        if isinstance(pointer, Instruction | ConstantExpression) and pointer.element_type:
            return self._layout.gep_offset(pointer.element_type, pointer.gep_indices)
        return 0, []

    def _derive(self, pointer: Value) -> Targets:
        if isinstance(pointer, GlobalRef) and pointer.name in self._numbers:
            return Targets(frozenset({self._numbers[pointer.name]}), 0)
        if (base := base_of(pointer)) is not None:
            numbers, offset = self.targets(base)
            constant, scaled = self._step(pointer)
            return Targets(numbers, None if offset is None or scaled else offset + constant)
        if isinstance(pointer, Instruction) and is_forwarding(pointer):
            joined = Targets()
            for operand in pointer.operands:
                if isinstance(operand.type, PointerType):
                    joined = joined.join(self.targets(operand))
            return joined
        return Targets() if is_undefined(pointer) else Targets(frozenset({MEMORY}))


def is_forwarding(instruction: Instruction) -> bool:
    """Whether it gives a pointer into the same object as one of its operands."""
    chooses = instruction.opcode in ("phi", "select") and isinstance(instruction.type, PointerType)
    return chooses or base_of(instruction) is not None


def base_of(pointer: Value) -> Value | None:
    """The pointer that `pointer` is a cast of, or an offset from."""
    if isinstance(pointer, Instruction | ConstantExpression) and pointer.opcode in _SAME_OBJECT:
        return pointer.operands[0] if isinstance(pointer.type, PointerType) else None
    return None
