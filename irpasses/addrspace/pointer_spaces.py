"""Which objects each pointer may point into, through memory and calls. Order and calling context are ignored."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from irpasses.ir import (
    Call,
    Constant,
    ConstantExpression,
    Function,
    GlobalRef,
    Instruction,
    Module,
    PointerType,
    Space,
    Value,
    int_value,
)
from irpasses.ir.intrinsics import is_copy, is_fill, is_lifetime_marker
from irpasses.ir.pointers import GENERIC
from irpasses.ir.values import globals_in, is_undefined
from irpasses.spmd.overloads import has_overloads, tested_space

Object = Value | int
"""An alloca, a local variable, a kernel's struct, or a space, which stands for all else in that space."""
Targets = dict[Object, int | None]
"""Each object with the offset into it, if that is known."""
Span = tuple[int, int] | None
"""The bytes from one offset up to another; None for anywhere."""

ANYWHERE: Targets = {Space.GENERIC: None}
_FROM_HOST: Targets = {Space.GLOBAL: None}
"""The host has pointers to global memory only."""
_DERIVING = ("addrspacecast", "bitcast", "freeze", "phi", "select")


class PointsTo:
    """The least solution for `functions`. Whatever other code can reach has escaped, and may hold any pointer."""

    def __init__(self, module: Module, functions: Sequence[Function]) -> None:
        self.module = module
        self._functions = {function.name: function for function in functions}
        self._targets: dict[Value | Function, Targets] = defaultdict(dict)
        self._contents: dict[Object, dict[Span, Targets]] = defaultdict(lambda: defaultdict(dict))
        outside = {n for s in module.symbols() if s.name not in self._functions for n in s.references()}
        self._escaped: set[Object] = {
            variable.ref
            for variable in module.globals.values()
            if variable.name in outside or not variable.is_discardable or not _starts_empty(variable.initializer)
        }
        mentions = Counter(name for function in functions for name in function.references())
        mentions.subtract(call.callee for function in functions for call in function.calls())
        self.closed = {
            f for f in functions if f.is_discardable and not (f.is_kernel or f.name in outside or mentions[f.name])
        }
        """The functions whose calls are all in view."""
        self._solve(functions)

    def spaces(self, value: Value | Function) -> set[int]:
        """Where a pointer, or a function's result, may point. GENERIC means anywhere; null points nowhere."""
        return set(map(_space_of, self._of(value)))

    def space(self, value: Value | Function) -> int | None:
        """The one named address space that `value` points into, if there is one."""
        spaces = self.spaces(value)
        return spaces.pop() if len(spaces) == 1 and Space.GENERIC not in spaces else None

    def _solve(self, functions: Sequence[Function]) -> None:
        steps = [(function, instruction) for function in functions for instruction in function.instructions()]
        # Without a load of a generic pointer, what memory holds decides nothing.
        self._follows_memory = any(i.opcode == "load" and i.type == GENERIC for _, i in steps)
        if not self._follows_memory:
            steps = [(f, i) for f, i in steps if isinstance(i.type, PointerType) or i.opcode in ("call", "ret")]
        for function in functions:
            for argument in function.arguments:
                if function.is_kernel and "byval" in argument.attributes and isinstance(argument.type, PointerType):
                    self._flow(argument, {argument: 0} if argument.type != GENERIC else ANYWHERE)
                    self._contents[argument][None].update(_FROM_HOST)
                elif function.is_kernel and argument.type == GENERIC:
                    self._flow(argument, _FROM_HOST)
                elif function not in self.closed or "byval" in argument.attributes:
                    self._flow(argument, ANYWHERE)
        self._changed = True
        while self._changed:
            self._changed = False
            for function, instruction in steps:
                self._visit(function, instruction)
            for holder in list(self._escaped):
                for held in self._contents[holder].values():
                    self._escape(held)

    def _of(self, value: Value | Function) -> Targets:
        if isinstance(value, GlobalRef):
            return {value: 0} if _space_of(value) == Space.LOCAL else {_space_of(value): None}
        if isinstance(value, ConstantExpression) and isinstance(value.type, PointerType):
            return ANYWHERE if value.opcode == "inttoptr" else self._moved(value)
        return self._targets.get(value, {})

    def _moved(self, step: Instruction | ConstantExpression) -> Targets:
        distance, scaled = (
            self.module.layout.gep_offset(step.element_type, step.gep_indices) if step.element_type else (0, [])
        )
        base = self._of(step.operands[0])
        return {target: None if offset is None or scaled else offset + distance for target, offset in base.items()}

    def _merge(self, known: Targets, more: Targets) -> None:
        for target, offset in list(more.items()):
            merged = offset if known.get(target, offset) == offset else None
            if target not in known or known[target] != merged:
                known[target], self._changed = merged, True

    def _flow(self, value: Value, targets: Targets) -> None:
        if not isinstance(value.type, PointerType):
            return
        space = value.type.space
        if space != Space.GENERIC:
            followed: Targets = {
                t: offset for t, offset in targets.items() if isinstance(t, Value) and _space_of(t) == space
            }
            targets = followed if len(followed) == len(targets) else {**followed, space: None}
        self._merge(self._targets[value], targets)

    def _escape(self, targets: Targets) -> None:
        if not self._escaped.issuperset(targets):
            self._escaped.update(targets)
            self._changed = True

    def _give_away(self, value: Value) -> None:
        self._escape(self._of(value) or dict.fromkeys(globals_in(value)))

    def _held(self, pointer: Value, size: int | None) -> list[tuple[Span, Targets]]:
        """What the bytes at `pointer` hold, in spans that count from `pointer`."""
        held: list[tuple[Span, Targets]] = []
        for target, offset in self._of(pointer).items():
            if isinstance(target, int) or target in self._escaped:
                held.append((None, ANYWHERE))
            for span, targets in self._contents[target].items():
                if span is None or offset is None or size is None:
                    held.append((None, targets))
                elif span[0] < offset + size and offset < span[1]:
                    held.append(((max(span[0] - offset, 0), min(span[1] - offset, size)), targets))
        return held

    def _write(self, pointer: Value, span: Span, targets: Targets) -> None:
        for target, offset in self._of(pointer).items():
            if isinstance(target, int):
                self._escape(targets)
            else:
                place = None if span is None or offset is None else (offset + span[0], offset + span[1])
                self._merge(self._contents[target][place], targets)

    def _visit(self, function: Function, instruction: Instruction) -> None:
        opcode, operands = instruction.opcode, instruction.operands
        is_pointer = isinstance(instruction.type, PointerType)
        if opcode == "alloca":
            self._flow(instruction, {instruction: 0})
        elif opcode == "getelementptr" and is_pointer:
            self._flow(instruction, self._moved(instruction))
        elif opcode in _DERIVING and is_pointer:
            for operand in operands:
                if isinstance(operand.type, PointerType):
                    self._flow(instruction, self._of(operand))
        elif opcode == "load" and self._follows_memory:
            for _, targets in self._held(operands[0], self.module.layout.size_of(instruction.type)):
                if is_pointer:
                    self._flow(instruction, targets)
                else:
                    self._escape(targets)
        elif opcode == "store":
            self._store(*operands)
        elif opcode == "ret" and operands and isinstance(operands[0].type, PointerType):
            self._merge(self._targets[function], self._of(operands[0]))
            if function not in self.closed:
                self._give_away(operands[0])
        elif isinstance(instruction, Call):
            self._call(instruction)
        elif opcode != "icmp":
            self._opaque(instruction)

    def _store(self, value: Value, pointer: Value) -> None:
        span = (0, self.module.layout.size_of(value.type))
        if isinstance(value.type, PointerType):
            self._write(pointer, span, self._of(value))
        elif not _starts_empty(value):
            self._give_away(value)
            self._write(pointer, span, ANYWHERE)

    def _call(self, call: Call) -> None:
        arguments, callee = call.arguments, self._functions.get(call.callee)
        if callee and len(arguments) == len(callee.arguments):
            for parameter, argument in zip(callee.arguments, arguments, strict=True):
                self._flow(parameter, self._of(argument))
                if "byval" in parameter.attributes or not isinstance(argument.type, PointerType):
                    self._give_away(argument)
            self._flow(call, self._of(callee))
        elif is_copy(call) and has_overloads(call.callee):
            for span, targets in self._held(arguments[1], int_value(arguments[2])):
                self._write(arguments[0], span, targets)
        elif is_fill(call) and _starts_empty(arguments[1]):
            pass
        elif tested_space(self.module, call) is not None:
            self._flow(call, self._of(arguments[0]))
        elif not is_lifetime_marker(call):
            self._opaque(call)

    def _opaque(self, instruction: Instruction) -> None:
        for operand in instruction.operands:
            self._give_away(operand)
        self._flow(instruction, ANYWHERE)


def _space_of(target: Object) -> int:
    if isinstance(target, int):
        return target
    assert isinstance(target.type, PointerType)
    return target.type.space


def _starts_empty(value: Value | None) -> bool:
    """Whether the bytes of `value` cannot be those of a pointer to something."""
    return isinstance(value, Constant) and (is_undefined(value) or value.text in ("0", "null", "zeroinitializer"))
