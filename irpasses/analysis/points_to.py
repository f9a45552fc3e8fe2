"""Which objects each pointer of a flat kernel may point into: flow-insensitive, with objects taken whole."""

from collections import defaultdict
from collections.abc import Iterable

from irpasses.analysis.effects import CallKind, accesses_of, is_volatile, kind_of, orders_all_memory
from irpasses.analysis.flat import IS_LEADER, FlatKernel
from irpasses.ir import VOID, Argument, Call, Constant, GlobalRef, Instruction, IntType, PointerType, Space, Value
from irpasses.ir.instructions import COMPARISONS, TERMINATORS
from irpasses.ir.pointers import address_root
from irpasses.ir.types import FloatType, holds_pointer, scalar_of, space_of
from irpasses.ir.values import globals_in

GLOBAL_MEMORY = Constant(VOID, "global memory")
"""One object, since kernel arguments may alias."""
ANYWHERE = Constant(VOID, "anywhere")
"""Global memory, or any object whose address has escaped."""
FOREIGN_LOCAL = Constant(PointerType(Space.LOCAL), "local memory from elsewhere")
"""What a function without a body, say, may hand out."""
_NOTHING: frozenset[Value] = frozenset()
_MAY_BE_LOCAL = (Space.LOCAL, Space.GENERIC)


def is_private(storage: Value) -> bool:
    return isinstance(storage, Instruction) or (isinstance(storage, Argument) and "byval" in storage.attributes)


class PointsTo:
    """Objects are allocas, local globals, local and `byval` arguments, and `GLOBAL_MEMORY`; constants are left out."""

    def __init__(self, kernel: FlatKernel) -> None:
        self.kernel = kernel
        self.module = kernel.module
        self.contents: dict[Value, set[Value]] = defaultdict(set)
        """The objects whose addresses each object may hold."""
        self.escaped = self.contents[ANYWHERE] = self.contents[GLOBAL_MEMORY]
        self._sets: dict[Value, frozenset[Value]] = {}
        self._local_objects: set[Value] = set()
        self._has_unknown_call = False
        self._changed = True
        instructions = [*kernel.group_code, *kernel.item_code]
        while self._changed:
            self._changed = False
            for instruction in instructions:
                self._visit(instruction)
            self._include(self.escaped, [held for storage in self.escaped for held in self.contents.get(storage, ())])
            self._include(self.escaped, self._local_objects if self._has_unknown_call else ())

    def named(self, value: Value) -> frozenset[Value]:
        """The objects that `value` is seen to derive from, with `ANYWHERE` left as it is."""
        if value not in self._sets and not isinstance(value, Instruction):
            if value in self.kernel.actual:
                return self.named(self.kernel.actual[value])
            self._sets[value] = frozenset(self._roots(value))
            self._local_objects.update(root for root in self._sets[value] if space_of(root.type) == Space.LOCAL)
        return self._sets.get(value, _NOTHING)

    def objects(self, pointer: Value) -> frozenset[Value]:
        space, found = space_of(pointer.type), self.named(pointer)
        if ANYWHERE in found:
            found = (found | self.escaped | {GLOBAL_MEMORY}) - {ANYWHERE}
        if space in (Space.PRIVATE, Space.GENERIC):
            return found
        if space == Space.LOCAL:
            return found - {GLOBAL_MEMORY} or frozenset([FOREIGN_LOCAL] if found else [])
        return _NOTHING if space == Space.CONSTANT else found & {GLOBAL_MEMORY}

    def written(self, instruction: Instruction) -> set[Value]:
        accesses = accesses_of(self.module, instruction)
        return {storage for access in accesses if access.writes for storage in self.objects(access.pointer)}

    def read(self, instruction: Instruction) -> set[Value]:
        accesses = accesses_of(self.module, instruction)
        return {storage for access in accesses if access.reads for storage in self.objects(access.pointer)}

    def is_side_effect(self, instruction: Instruction) -> bool:
        """Whether doing it once for each item would differ from doing it once for the group."""
        kind = kind_of(self.module, instruction)
        if kind in (CallKind.ASYNC_COPY, CallKind.ASYNC_WAIT) or instruction in self.kernel.regions:
            return False
        if isinstance(instruction, Call) and instruction.callee == IS_LEADER:
            return False
        if kind in (CallKind.OUTPUT, CallKind.ITEM_QUERY) or orders_all_memory(self.module, instruction):
            return True
        return any(
            (access.writes or access.is_atomic or is_volatile(instruction))
            and not all(map(is_private, self.objects(access.pointer)))
            for access in accesses_of(self.module, instruction)
        ) or (instruction.opcode == "load" and _is_builtin_variable(instruction.pointer))

    def _roots(self, value: Value) -> Iterable[Value]:
        if isinstance(value, Argument):
            if space_of(value.type) == Space.LOCAL or "byval" in value.attributes:
                yield value
            elif holds_pointer(value.type):
                yield GLOBAL_MEMORY
        elif space_of(value.type) is not None and getattr(value, "opcode", "") == "inttoptr":
            yield ANYWHERE
        for ref in globals_in(value):
            variable = self.module.globals.get(ref.name)
            if variable and not variable.is_constant:
                yield ref if variable.space == Space.LOCAL else GLOBAL_MEMORY

    def _include(self, objects: set[Value], more: Iterable[Value]) -> None:
        before = len(objects)
        objects.update(storage for storage in more if storage is not ANYWHERE and storage is not GLOBAL_MEMORY)
        self._changed |= len(objects) > before

    def _held_by(self, pointer: Value) -> set[Value]:
        named = self.named(pointer) - {ANYWHERE, GLOBAL_MEMORY}
        return {held for storage in named for held in self.contents.get(storage, ())}

    def _store(self, held: Iterable[Value], pointer: Value) -> None:
        for storage in self.named(pointer) if held else ():
            self._include(self.contents[storage], held)

    def _visit(self, instruction: Instruction) -> None:
        opcode, operands, kind = instruction.opcode, instruction.operands, kind_of(self.module, instruction)
        result: set[Value] = set()
        if opcode == "alloca":
            result.add(instruction)
        elif opcode in ("getelementptr", "addrspacecast") or kind in (CallKind.POINTER_CAST, CallKind.SAME_POINTER):
            result |= self.named(operands[0])
        elif opcode == "store":
            self._store(self.named(operands[0]), operands[1])
        elif kind is CallKind.COPY:
            self._store(self._held_by(operands[1]), operands[0])
        elif opcode in ("load", "atomicrmw", "cmpxchg") or kind is CallKind.ATOMIC:
            self._store([held for operand in operands[1:] for held in self.named(operand)], operands[0])
            result = self._held_by(operands[0]) if _could_be_address(instruction) else result
        elif isinstance(instruction, Call) and kind in (CallKind.UNKNOWN, CallKind.COLLECTIVE):
            self._has_unknown_call = True
            self._include(self.escaped, [FOREIGN_LOCAL] if space_of(instruction.type) in _MAY_BE_LOCAL else [])
            for argument, passing in zip(instruction.arguments, instruction.argument_attributes, strict=True):
                self._include(self.escaped, self._held_by(argument) if "byval" in passing else self.named(argument))
        elif opcode == "ptrtoint":
            self._include(self.escaped, self.named(operands[0]))
        elif opcode not in COMPARISONS and opcode not in TERMINATORS and kind in (None, CallKind.PURE):
            result.update(*map(self.named, operands))
        comes_from_outside = opcode in ("load", "atomicrmw", "cmpxchg", "inttoptr", "call")
        if comes_from_outside and kind not in (CallKind.POINTER_CAST, CallKind.SAME_POINTER):
            result.update([ANYWHERE] if holds_pointer(instruction.type) else [])
        if not result <= self._sets.get(instruction, _NOTHING):
            self._sets[instruction] = frozenset(result) | self._sets.get(instruction, _NOTHING)
            self._changed = True


def _could_be_address(value: Value) -> bool:
    scalar = scalar_of(value.type)
    return not isinstance(scalar, FloatType) and not (isinstance(value.type, IntType) and value.type.bits < 32)


def _is_builtin_variable(pointer: Value) -> bool:
    root = address_root(pointer)
    return isinstance(root, GlobalRef) and root.name.startswith("__spirv_BuiltIn")
