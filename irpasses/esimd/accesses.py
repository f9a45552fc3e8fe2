"""Every access to a pin becomes a `vload` or `vstore` of the whole vector. Any other access misses the register."""

from math import gcd

from irpasses.errors import LoweringError
from irpasses.esimd.addresses import MEMORY, Addresses, is_forwarding
from irpasses.esimd.exposure import expose_addresses, has_unlowered_use
from irpasses.esimd.inlining import Inliner
from irpasses.esimd.intrinsics import emit_vload, emit_vstore, is_access_function, is_lowered_access, make_plain
from irpasses.esimd.parts import Parts, is_whole_bytes
from irpasses.esimd.pins import Pin, find_pins, mark_pin, quoted, span
from irpasses.ir import (
    I8,
    Aggregate,
    Block,
    Builder,
    Call,
    Constant,
    ConstantExpression,
    Function,
    Instruction,
    IntType,
    Module,
    PointerType,
    Type,
    Value,
    VectorType,
    int_value,
)
from irpasses.ir.dead_code import erase_dead_pointers
from irpasses.ir.edit import split_block
from irpasses.ir.intrinsics import is_copy, is_fill
from irpasses.ir.source import place_of
from irpasses.ir.symbols import redirect_initializers, remove_unused, substitute_globals
from irpasses.ir.values import globals_in
from irpasses.passes import Pass

_NO_ADDRESS = "registers have no address: copy the pin to a local variable, use that, and assign it back"


class LowerPinAccesses(Pass):
    """Access pins with `vload` and `vstore` only, and other `simd` objects with plain loads and stores.

    pin[3] = x         =>    vstore(insertelement(vload(pin), x, 3), pin)
    (c ? a : b) = x    =>    if (c) vstore(x, a); else vstore(x, b);
    """

    name = "esimd-accesses"

    def apply(self, module: Module) -> None:
        pins = find_pins(module)
        access_functions = [name for name in module.functions if is_access_function(name)]
        for function in module.mentioning(access_functions):
            calls = [call for call in function.calls() if is_access_function(call.callee)]
            make_plain(function, [call for call in calls if not is_lowered_access(call, pins)])
        if access_functions:
            remove_unused(module, access_functions)
        if not pins:
            return
        _refuse_stored_addresses(module, pins)
        expose_addresses(module)
        pins = find_pins(module)
        for function in module.mentioning(pins):
            if has_unlowered_use(function, pins):
                _Rewriter(module, function, pins).run()
        for pin in pins.values():
            _unwrap(module, pin)
        remove_unused(module, [name for name in module.functions if name.startswith("llvm.")])


def _refuse_stored_addresses(module: Module, pins: dict[str, Pin]) -> None:
    holders = [v for v in module.globals.values() if not v.name.startswith("llvm.") and pins.keys() & v.references()]
    remove_unused(module, [holder.name for holder in holders if holder.is_discardable])
    for holder in holders:
        if holder.name in module.globals:
            held = ", ".join(str(pins[name]) for name in dict.fromkeys(holder.references()) if name in pins)
            cause = f"the address of pin {held} is stored in {quoted(holder.name)}"
            raise LoweringError(cause, "registers have no address: name the pin itself", module.source_filename)


def _unwrap(module: Module, pin: Pin) -> None:
    """The back end aborts on a pin that is a struct."""
    variable, space = pin.variable, pin.variable.space
    variable.value_type, variable.initializer = pin.type, Constant(pin.type, "zeroinitializer")
    variable.space, variable.is_constant = 0, False
    mark_pin(variable, pin.offset)
    if space:
        cast = ConstantExpression(PointerType(space), "addrspacecast", (variable.ref,))
        redirect_initializers(module, {pin.name: cast})


class _Rewriter:
    def __init__(self, module: Module, function: Function, pins: dict[str, Pin]) -> None:
        self.module, self.function, self.pins = module, function, pins
        self.addresses = Addresses(module, function, pins)
        self.replacements: dict[Value, Value] = {}

    def run(self) -> None:
        function = self.function
        erase_dead_pointers(function)
        for instruction in function.instructions():
            if not is_lowered_access(instruction, self.pins):
                self._rewrite(instruction)
        function.replace_uses(self.replacements)
        # Pointers that may also lead to memory remain, for the paths where they do.
        nowhere = {name: Constant(pin.variable.ref.type, "null") for name, pin in self.pins.items()}
        for instruction in function.instructions():
            if not (isinstance(instruction, Call) and is_access_function(instruction.callee)):
                instruction.operands = [substitute_globals(operand, nowhere) for operand in instruction.operands]
            instruction.records = tuple(r for r in instruction.records if not (r.value and self._pins_in(r.value)))
        erase_dead_pointers(function)

    def _pins_in(self, value: Value) -> list[Pin]:
        return self.addresses.pins_of(value) or [self.pins[r.name] for r in globals_in(value) if r.name in self.pins]

    def _rewrite(self, user: Instruction) -> None:
        mentions = [operand for operand in user.operands if self._pins_in(operand)]
        if not mentions:
            return
        if not all(self.addresses.targets(mention).has_pin for mention in mentions):
            raise self._refusal(user, "has its address turned into a number or put in a table")
        if is_forwarding(user):
            return
        if user.opcode == "icmp":
            self.replacements[user] = self._compare(user)
        elif not user.ordering and (
            user.opcode == "load" or (user.opcode == "store" and not self._pins_in(user.stored_value))
        ):
            self._access(user, user.pointer)
            return
        elif isinstance(user, Call) and (is_copy(user) or is_fill(user)):
            for access in self._as_accesses(user):
                self._rewrite(access)
        elif not (isinstance(user, Call) and user.callee == "llvm.assume"):
            raise self._refusal(user, self._misuse(user))
        user.erase()

    def _misuse(self, user: Instruction) -> str:
        if isinstance(user, Call):
            obstacle = Inliner(self.module).obstacle(user) or f"{quoted(user.callee)}, which could not be inlined"
            return f"is passed by address to {obstacle}"
        if user.ordering:
            return "is accessed atomically"
        misuses = {"store": "stored in memory", "ret": "returned", "ptrtoint": "turned into a number"}
        return f"has its address {misuses.get(user.opcode, f'used by {user.opcode}')}"

    def _refusal(self, user: Instruction, fault: str, remedy: str = _NO_ADDRESS) -> LoweringError:
        pins = dict.fromkeys(str(pin) for operand in user.operands for pin in self._pins_in(operand))
        return LoweringError(f"pin {' or '.join(pins)} {fault}", remedy, place_of(self.module, self.function, user))

    def _compare(self, comparison: Instruction) -> Value:
        builder, addresses, predicate = Builder(comparison), self.addresses, comparison.flags[-1]
        left, right = comparison.operands
        numbers = addresses.number(left), addresses.number(right)
        within = builder.icmp(predicate, addresses.offset(left), addresses.offset(right))
        if MEMORY in addresses.targets(left).numbers & addresses.targets(right).numbers:
            in_memory = builder.icmp("eq", numbers[0], MEMORY)
            within = builder.select(in_memory, builder.icmp(predicate, left, right), within)
        return builder.select(builder.icmp("eq", *numbers), within, builder.icmp(predicate, *numbers))

    def _as_accesses(self, call: Call) -> list[Instruction]:
        """A `memcpy` as a load and a store, or a `memset` as a store."""
        target, source, length = call.arguments[:3]
        size, pins = int_value(length), self._pins_in(target) + self._pins_in(source)
        if size is None:
            raise self._refusal(call, "is copied or filled with a length that is not a constant")
        if not 0 <= size <= max(self.module.layout.size_of(pin.type) for pin in pins):
            raise self._refusal(call, f"is too small for a copy or fill of {size} bytes", "keep within the pin")
        if size == 0:
            return []
        builder, layout = Builder(call), self.module.layout
        aligns = [int(attributes.get("align", "1")) for attributes in call.argument_attributes]
        largest = max(pins, key=lambda pin: pin.size)
        grain = 1 if is_fill(call) else gcd(size, layout.size_of(largest.type.element))
        type_: Type = IntType(grain * 8) if size == grain else VectorType(size // grain, IntType(grain * 8))
        if is_fill(call):
            zero = Constant(largest.type if size == largest.size else type_, "zeroinitializer")
            return [builder.store(zero if int_value(source) == 0 else _splat(builder, source, size), target, aligns[0])]
        load = builder.load(largest.type if size == layout.size_of(largest.type) else type_, source, aligns[1])
        return [load, builder.store(load, target, aligns[0])]

    def _access(self, access: Instruction, pointer: Value) -> None:
        """Replace a load or store by one for each object that `pointer` may lead to."""
        numbers = sorted(self.addresses.targets(pointer).numbers, reverse=True)
        if len(numbers) == 1:
            result = self._access_one(Builder(access), access, pointer, numbers[0])
        else:
            which, test = self.addresses.number(pointer), access.block
            join = split_block(self.function, access, "pin.join")
            test.terminator.erase()
            results = []
            for number in numbers:
                case = test
                if number != numbers[-1]:
                    builder, case, test = Builder(test), Block("pin.case"), Block("pin.else")
                    builder.branch(builder.icmp("eq", which, number), case, test)
                    position = self.function.blocks.index(join)
                    self.function.blocks[position:position] = case, test
                jump = Builder(case).jump(join)
                jump.metadata = {kind: node for kind, node in access.metadata.items() if kind == "dbg"}
                results.append((self._access_one(Builder(jump), access, pointer, number), case))
            result = Builder(access).phi(access.type, *results, name=access.name) if access.opcode == "load" else access
        if access.opcode == "load":
            self.replacements[access] = result
        access.erase()

    def _access_one(self, builder: Builder, access: Instruction, pointer: Value, number: int) -> Value:
        if number == MEMORY:
            return builder.insert(access.copy())
        module, pin, offset = self.module, self.addresses.pins[number], self.addresses.offset(pointer)
        value = access if access.opcode == "load" else access.operands[0]
        self._check_access(access, pin, self.addresses.targets(pointer).offset, value.type)
        parts, align = Parts(builder, module.layout), access.align or module.layout.align_of(value.type)
        if access.opcode == "load":
            return parts.read(emit_vload(module, builder, pin, access.name), offset, align, value.type)
        if parts.covers(pin.type, offset, value.type):
            return emit_vstore(module, builder, pin, parts.reinterpret(value, pin.type))
        return emit_vstore(module, builder, pin, parts.write(emit_vload(module, builder, pin), offset, align, value))

    def _check_access(self, access: Instruction, pin: Pin, offset: int | None, type_: Type) -> None:
        layout = self.module.layout
        if not is_whole_bytes(layout, type_):
            raise self._refusal(access, f"is accessed as {type_}, which is not made of whole bytes")
        start = offset or 0
        end = start + (layout.bits_of(type_) // 8 if isinstance(type_, VectorType) else layout.size_of(type_))
        if start < 0 or end > layout.size_of(pin.type):
            fault = f"is accessed out of bounds, at its {span(start, end)}"
            raise self._refusal(access, fault, f"keep within its {pin.size} bytes")


def _splat(builder: Builder, byte: Value, count: int) -> Value:
    type_, lanes = VectorType(count, I8), (byte,) * count
    if count == 1:
        return byte
    return Aggregate(type_, lanes) if isinstance(byte, Constant) else builder.join(type_, lanes)
