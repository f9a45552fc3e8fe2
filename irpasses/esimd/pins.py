"""Pins: globals that live at a fixed byte offset of the register file."""

from typing import NamedTuple

from irpasses.errors import LoweringError
from irpasses.ir import Aggregate, ArrayType, Constant, FloatType, GlobalVariable, IntType, Module, Type, Value
from irpasses.ir.source import display_name, place_of_node
from irpasses.ir.types import VectorType

ANYWHERE = 0
"""The offset that leaves the choice of registers to the back end."""

_OFFSET_KEYS = ("genx_byte_offset", "VCByteOffset")
_FLAG_KEYS = ("genx_volatile", "VCVolatile")


class Pin(NamedTuple):
    variable: GlobalVariable
    type: VectorType
    offset: int
    size: int
    """Its bytes, without the padding that memory gives to three elements, say."""
    place: str

    @property
    def name(self) -> str:
        return self.variable.name

    @property
    def end(self) -> int:
        return self.offset + self.size

    def __str__(self) -> str:
        where = f"{self.size} bytes, in any registers" if self.offset == ANYWHERE else span(self.offset, self.end)
        return f"{quoted(self.name)} ({where})"


def span(start: int, end: int) -> str:
    return f"bytes {start} to {end - 1}"


def quoted(symbol: str) -> str:
    return f"'{display_name(symbol)}'"


def is_pin(variable: GlobalVariable) -> bool:
    attributes = variable.attributes
    return bool(attributes) and any(attributes.string(key) is not None for key in (*_FLAG_KEYS, *_OFFSET_KEYS))


def mark_pin(variable: GlobalVariable, offset: int) -> None:
    """Set what the front ends write, and the three attributes that the back end reads."""
    for key in ("VCGlobalVariable", *_FLAG_KEYS):
        variable.attributes.set_string(key)
    for key in _OFFSET_KEYS:
        variable.attributes.set_string(key, str(offset))


def find_pins(module: Module) -> dict[str, Pin]:
    return {name: read_pin(module, variable) for name, variable in module.globals.items() if is_pin(variable)}


def read_pin(module: Module, variable: GlobalVariable, place: str = "") -> Pin:
    """Refuses a pin that is wrong on every GPU."""
    place, name = place or _place(module, variable), quoted(variable.name)
    texts = {variable.attributes.string(key) for key in _OFFSET_KEYS} - {None}
    text = " and ".join(sorted(map(str, texts))) or str(ANYWHERE)
    if not (text.isascii() and text.removeprefix("-").isdigit() and len(text) < 100):
        raise LoweringError(f"pin {name} has the offset {text[:100]}", "give it one whole number of bytes", place)
    offset, vector = int(text), _unwrapped(variable.value_type)
    if variable.initializer is None:
        raise LoweringError(
            f"pin {name} (at byte {offset}) is only declared in this file",
            "define it in the file that uses it: a pin cannot be extern",
            place,
        )
    if not (isinstance(vector, VectorType) and is_lane(vector.element)):
        kind = "a scalar" if isinstance(vector, IntType | FloatType) else "not one vector of numbers"
        raise LoweringError(
            f"pin {name} ({span(offset, offset + module.layout.size_of(vector))}) is {kind}: it has the type {vector}",
            "declare it as a simd<T, N>; simd<T, 1> holds a single number",
            place,
        )
    pin = Pin(variable, vector, offset, module.layout.bits_of(vector) // 8, place)
    if offset < 0:
        raise LoweringError(f"pin {pin} has a negative offset", "give a byte offset, or 0 for any registers", place)
    if not _is_blank(variable.initializer):
        raise initialised(pin)
    return pin


def initialised(pin: Pin) -> LoweringError:
    return LoweringError(
        f"pin {pin} has an initializer, but registers are never initialised",
        "assign the value at the start of the kernel",
        pin.place,
    )


def _place(module: Module, variable: GlobalVariable) -> str:
    node = module.metadata.fields(variable.metadata.get("dbg", "")).get("var")
    return place_of_node(module, node) if node else module.source_filename


def _unwrapped(type_: Type) -> Type:
    while len(type_.parts) == 1 and not isinstance(type_, VectorType):
        if isinstance(type_, ArrayType) and type_.count != 1:
            break
        type_ = type_.parts[0]
    return type_


def is_lane(type_: Type) -> bool:
    return isinstance(type_, IntType | FloatType) and type_.bits in (8, 16, 32, 64)


def _is_blank(value: Value) -> bool:
    if isinstance(value, Aggregate):
        return all(map(_is_blank, value.operands))
    return isinstance(value, Constant) and value.text in ("zeroinitializer", "undef", "poison", "0", "0.000000e+00")
