"""The calls that access a pin: DPC++'s `__esimd_vload` and `__esimd_vstore`, and the back end's `llvm.genx.*`."""

from collections.abc import Iterable

from irpasses.esimd.pins import Pin
from irpasses.ir import VOID, Builder, Call, Function, GlobalRef, Instruction, IntType, Module, PointerType, Value

_LOAD, _STORE = "llvm.genx.vload.", "llvm.genx.vstore."
_FRONT_END_LOAD, _FRONT_END_STORE = "_Z13__esimd_vload", "_Z14__esimd_vstore"
_FLOAT_SUFFIXES = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64"}
# Without `nomerge`, LLVM joins accesses in two branches into one through a `phi` of pins, which aborts the back end.
_ATTRIBUTES = ("nomerge", "nounwind")


def is_access_function(name: str) -> bool:
    return name.startswith((_LOAD, _STORE, _FRONT_END_LOAD, _FRONT_END_STORE))


def emit_vload(module: Module, builder: Builder, pin: Pin, name: str = "") -> Call:
    intrinsic = module.declare(_LOAD + _suffix(pin), pin.type, [PointerType()], *_ATTRIBUTES)
    return builder.call(intrinsic, [GlobalRef(PointerType(), pin.name)], name)


def emit_vstore(module: Module, builder: Builder, pin: Pin, value: Value) -> Call:
    intrinsic = module.declare(_STORE + _suffix(pin), VOID, [pin.type, PointerType()], *_ATTRIBUTES)
    return builder.call(intrinsic, [value, GlobalRef(PointerType(), pin.name)])


def loaded_pin(value: Value) -> str | None:
    """The global that `value` reads, if it is a `vload` that names one."""
    return _named_global(value, _LOAD)


def stored_pin(value: Value) -> str | None:
    """The global that `value` writes, if it is a `vstore` that names one."""
    return _named_global(value, _STORE)


def is_lowered_access(instruction: Instruction, pins: dict[str, Pin]) -> bool:
    """Whether `instruction` already is what the back end needs."""
    pin = pins.get(loaded_pin(instruction) or stored_pin(instruction) or "")
    accessed = instruction.operands[0] if stored_pin(instruction) else instruction
    return pin is not None and accessed.type == pin.type and not pin.variable.space


def make_plain(function: Function, calls: Iterable[Call]) -> None:
    """%v = call @__esimd_vload(%p)    =>    %v = load %p"""
    loads: dict[Value, Value] = {}
    for call in calls:
        builder, arguments = Builder(call), call.arguments
        if call.callee.startswith((_LOAD, _FRONT_END_LOAD)):
            loads[call] = builder.load(call.type, arguments[0], name=call.name)
        elif call.callee.startswith(_STORE):
            builder.store(arguments[0], arguments[1])
        else:
            builder.store(arguments[1], arguments[0])
        call.erase()
    function.replace_uses(loads)


def _suffix(pin: Pin) -> str:
    lane = pin.type.element
    return f"v{pin.type.count}{lane if isinstance(lane, IntType) else _FLOAT_SUFFIXES[lane.text]}.p0"


def _named_global(value: Value, prefix: str) -> str | None:
    if isinstance(value, Call) and value.callee.startswith(prefix) and isinstance(value.arguments[-1], GlobalRef):
        return value.arguments[-1].name
    return None
