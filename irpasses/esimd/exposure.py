"""Inlines until the address of a pin no longer leaves the function that takes it."""

from collections.abc import Collection

from irpasses.esimd.inlining import Inliner, may_inline, split_allocas
from irpasses.esimd.intrinsics import is_lowered_access
from irpasses.esimd.markers import has_width
from irpasses.esimd.pins import Pin, find_pins
from irpasses.ir import Call, Function, Module, Value
from irpasses.ir.intrinsics import is_copy
from irpasses.ir.pointers import address_root, is_alloca
from irpasses.ir.types import holds_pointer
from irpasses.ir.values import Local, globals_in

_MAX_ROUNDS = 64


def has_unlowered_use(function: Function, pins: dict[str, Pin]) -> bool:
    """Whether it mentions a pin other than as the back end needs it."""
    return any(
        any(_mentions(operand, pins) for operand in instruction.operands) and not is_lowered_access(instruction, pins)
        for instruction in function.instructions()
    )


def expose_addresses(module: Module) -> None:
    """bump(&pin)    =>    pin += 1"""

    # Guessing that the address is handed on, as into a view, saves a trip through LLVM for each level of calls.
    def passes_pointer(call: Call) -> bool:
        callee = module.functions[call.callee]
        takes_pointer = any(holds_pointer(value.type) for value in call.arguments)
        return takes_pointer and may_inline(callee) and not has_width(callee)

    split_allocas(module, [function.name for function in _unlowered(module)])
    for _ in range(_MAX_ROUNDS):
        if not (functions := _unlowered(module)):
            return
        inliner, pins = Inliner(module), find_pins(module)
        for function in functions:
            calls, leaks = _exits(function, pins)
            chosen = [module.functions[call.callee] for call in calls if inliner.choose(function, call)]
            for holder in [function, *chosen] if chosen else []:
                inliner.choose_all(holder, passes_pointer)
            if leaks and not function.is_kernel:
                inliner.choose_calls_of(function)
        if not inliner.run():
            return


def _unlowered(module: Module) -> list[Function]:
    pins = find_pins(module)
    return [function for function in module.mentioning(pins) if has_unlowered_use(function, pins)]


def _mentions(value: Value, pins: Collection[str]) -> bool:
    return not isinstance(value, Local) and any(ref.name in pins for ref in globals_in(value))


def _exits(function: Function, pins: dict[str, Pin]) -> tuple[list[Call], bool]:
    """The calls that may receive a pin's address, directly or in memory, and whether the caller may receive one."""
    users = function.users()
    carriers = [value for value in users if _mentions(value, pins)]
    seen = set(carriers)
    calls: list[Call] = []
    leaks = False
    for carrier in carriers:
        for user in users[carrier]:
            reached: Value | None = user if holds_pointer(user.type) else None
            if user.opcode == "store" and user.stored_value == carrier:
                reached = address_root(user.pointer)
                leaks |= not is_alloca(reached)
            elif is_copy(user):
                if user.operands[1] == carrier and is_alloca(address_root(carrier)):
                    reached = address_root(user.operands[0])
                    leaks |= not is_alloca(reached)
            elif isinstance(user, Call):
                calls.append(user)
            leaks |= user.opcode == "ret"
            if reached is not None and reached not in seen:
                seen.add(reached)
                carriers.append(reached)
    return calls, leaks
