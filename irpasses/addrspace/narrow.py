"""Rewrites one function to use named address spaces wherever a generic pointer can point into only one."""

from dataclasses import replace

from irpasses.addrspace.pointer_spaces import PointsTo
from irpasses.ir import (
    Builder,
    Call,
    Constant,
    ConstantExpression,
    Function,
    Instruction,
    Module,
    PointerType,
    Space,
    Value,
)
from irpasses.ir.dead_code import erase_dead_pointers
from irpasses.ir.instructions import ADDRESS_OPERAND
from irpasses.ir.pointers import GENERIC
from irpasses.ir.types import space_of
from irpasses.spmd.overloads import (
    call_overload,
    has_overloads,
    overload_name,
    passes_test,
    spir_spelling,
    tested_space,
)

_DERIVING = ("getelementptr", "phi", "select", "freeze", "bitcast")


def narrow(module: Module, function: Function, facts: PointsTo) -> None:
    """Narrow the generic pointers of `function`, and call the builtins' overloads that take the result.

    %g = addrspacecast ptr addrspace(3) %p; %q = gep %g, %i; load %q    =>    %q = gep ptr addrspace(3) %p, %i; load %q
    """
    _Narrowing(module, function, facts).run()


class _Narrowing:
    def __init__(self, module: Module, function: Function, facts: PointsTo) -> None:
        self.module, self.function, self.facts = module, function, facts
        self.casts: dict[tuple[Value, int], Value] = {}
        self.replacements: dict[Value, Value] = {}
        self.changed = False

    def run(self) -> None:
        instructions = self.function.instructions()
        self.users = self.function.users()
        self.generic = {(i, n) for i in instructions for n, operand in enumerate(i.operands) if operand.type == GENERIC}
        for instruction in instructions:
            space = self.facts.space(instruction) if instruction.type == GENERIC else None
            if space is not None and (instruction.opcode in _DERIVING or self._returns_narrow(instruction)):
                instruction.type, self.changed = PointerType(space), True
        for instruction in instructions:
            if not self._fold_cast(instruction):
                self._narrow_operands(instruction)
        if self.changed:
            self.function.replace(self.replacements)
            for instruction in instructions:  # keep debug info on a variable whose cast is about to go
                records = instruction.records
                instruction.records = tuple(r._replace(value=r.value and _uncast(r.value)) for r in records)
            erase_dead_pointers(self.function)

    def _returns_narrow(self, instruction: Instruction) -> bool:
        callee = self.module.functions.get(instruction.callee) if isinstance(instruction, Call) else None
        return callee is not None and callee.return_type != GENERIC

    def _fold_cast(self, instruction: Instruction) -> bool:
        """Replace a cast from generic, or a test of the space, whose outcome is known."""
        if (instruction, 0) not in self.generic:
            return False
        pointer, is_cast = instruction.operands[0], instruction.opcode == "addrspacecast"
        tested = tested_space(self.module, instruction) if isinstance(instruction, Call) else None
        wanted = space_of(instruction.type) if is_cast else tested
        spaces = self.facts.spaces(pointer)
        if wanted is None or Space.GENERIC in spaces:
            return False
        passing = spaces & {wanted}
        if isinstance(instruction, Call):
            passing = {space for space in spaces if passes_test(space, wanted, instruction)}
        if not passing:
            self.replacements[instruction] = Constant(instruction.type, "null")
        elif passing == spaces and not (is_cast and self._is_opaque(pointer)):
            self.replacements[instruction] = self._in_space(pointer, space_of(instruction.type) or 0)
        self.changed |= instruction in self.replacements
        return instruction in self.replacements

    def _is_opaque(self, pointer: Value) -> bool:
        """Whether only a cast can narrow `pointer`."""
        return _uncast(pointer).type == GENERIC and not isinstance(pointer, ConstantExpression)

    def _narrow_operands(self, instruction: Instruction) -> None:
        positions = [n for n in range(len(instruction.operands)) if (instruction, n) in self.generic]
        wanted = {position: self._wanted_space(instruction, position) for position in positions}
        for position, space in wanted.items():
            old = instruction.operands[position]
            instruction.operands[position] = self._in_space(old, Space.GENERIC if space is None else space)
            self.changed |= space is not None
        if isinstance(instruction, Call) and has_overloads(instruction.callee) and set(wanted.values()) - {None}:
            name = overload_name(instruction, spir_spelling(instruction.callee))
            call_overload(self.module, instruction, name, self.module.functions[instruction.callee])
        if isinstance(instruction, Call) and Space.LOCAL in wanted.values():
            for attributes in instruction.argument_attributes:
                attributes.discard("nonnull")  # local memory may start at address 0

    def _wanted_space(self, user: Instruction, position: int) -> int | None:
        """The space in which `user` is to take the generic pointer at `position`; None if it stays generic."""
        space = self.facts.space(user.operands[position])
        if user.opcode in _DERIVING:
            return user.type.space if isinstance(user.type, PointerType) and user.type != GENERIC else None
        if user.opcode == "icmp":
            return self._common_space(user.operands)
        if user.opcode == "ptrtoint":  # only global addresses are the same number in both forms
            return space if space == Space.GLOBAL or self._only_measures_distance(user) else None
        if user.opcode == "ret":
            return None if self.function.return_type == GENERIC else space_of(self.function.return_type)
        if not isinstance(user, Call):
            return space if ADDRESS_OPERAND.get(user.opcode) == position else None
        callee = self.module.functions.get(user.callee)
        if callee is None or position >= len(callee.arguments):
            return None
        if callee.is_declaration and has_overloads(callee.name):
            is_atomic = "tomic" in callee.name  # which has no overloads for private memory
            return None if is_atomic and position == 0 and space in (Space.PRIVATE, Space.CONSTANT) else space
        declared = callee.arguments[position].type
        return None if declared == GENERIC else space_of(declared)

    def _common_space(self, pointers: list[Value]) -> int | None:
        spaces = {space for pointer in pointers for space in self._spaces(pointer)}
        return spaces.pop() if len(spaces) == 1 and Space.GENERIC not in spaces else None

    def _spaces(self, pointer: Value) -> set[int]:
        return self.facts.spaces(pointer) if pointer.type == GENERIC else {space_of(pointer.type) or 0}

    def _only_measures_distance(self, number: Instruction) -> bool:
        """Whether `number`, and all that it is subtracted from or to, are addresses in one space with no other use."""
        family = [number]
        for member in family:
            if member.opcode != "ptrtoint" or (member, 0) not in self.generic:
                return False
            for user in self.users[member]:
                others = [operand for operand in user.operands if isinstance(operand, Instruction)]
                if user.opcode != "sub" or len(others) < 2:
                    return False
                family += [other for other in others if other not in family]
        return self._common_space([member.source for member in family]) is not None

    def _in_space(self, pointer: Value, space: int) -> Value:
        type_ = PointerType(space)
        if pointer.type == type_:
            return pointer
        if _uncast(pointer).type == type_:
            return _uncast(pointer)
        if isinstance(pointer, Constant):
            return Constant(type_, pointer.text)
        if isinstance(pointer, ConstantExpression) and pointer.opcode == "getelementptr":
            base, *indices = pointer.operands
            return replace(pointer, type=type_, operands=(self._in_space(base, space), *indices))
        if isinstance(pointer, ConstantExpression):
            return ConstantExpression(type_, "addrspacecast", (pointer,))
        if (pointer, space) not in self.casts:
            builder = Builder.after(pointer) if isinstance(pointer, Instruction) else Builder.at_entry(self.function)
            self.casts[pointer, space] = builder.cast("addrspacecast", pointer, type_)
        return self.casts[pointer, space]


def _uncast(pointer: Value) -> Value:
    """The pointer of which `pointer` is the generic form; else `pointer`."""
    if isinstance(pointer, Instruction | ConstantExpression) and pointer.opcode == "addrspacecast":
        return pointer.source if pointer.type == GENERIC else pointer
    return pointer
