"""Values that are not instructions. Constants compare by content, all others by identity."""

from collections.abc import Iterator
from dataclasses import dataclass

from irpasses.ir.names import quote, spell, unquote
from irpasses.ir.types import I1, ArrayType, IntType, StructType, Type


class Attributes(dict[str, str]):
    """Attributes by name, each with the text after its name: `{"align": " 8", "byval": "(%T)", '"key"': '="1"'}`."""

    def __str__(self) -> str:
        return "".join(f" {name}{rest}" for name, rest in self.items())

    def string(self, key: str) -> str | None:
        """The value of `"key"="value"`, "" for a bare `"key"`, or None."""
        rest = self.get(quote(key))
        return rest and unquote(rest[1:])

    def set_string(self, key: str, value: str = "") -> None:
        self[quote(key)] = f"={quote(value)}" if value else ""

    def discard(self, *names: str) -> None:
        for name in names:
            self.pop(name, None)


class Value:
    type: Type


class Local(Value):
    """A value of one function. Its name is a hint: the writer keeps names distinct, and numbers empty ones."""

    name: str


class Argument(Local):
    def __init__(self, type_: Type, name: str = "", attributes: Attributes | None = None) -> None:
        self.type = type_
        self.name = name
        self.attributes = Attributes(attributes or {})


@dataclass(frozen=True)
class Constant(Value):
    """A constant without parts, as it is spelled: a number, `null`, `undef`, a string, metadata or inline assembly."""

    type: Type
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class GlobalRef(Value):
    """The address of the function or global variable of this name."""

    type: Type
    name: str

    def __str__(self) -> str:
        return f"@{spell(self.name)}"


@dataclass(frozen=True)
class Aggregate(Value):
    """A constant array, struct or vector; a `splat` is read as all its elements."""

    type: Type
    operands: tuple[Value, ...]

    def __str__(self) -> str:
        inner = ", ".join(f"{operand.type} {operand}" for operand in self.operands)
        if isinstance(self.type, StructType):
            return f"<{{ {inner} }}>" if self.type.packed else f"{{ {inner} }}"
        return f"[{inner}]" if isinstance(self.type, ArrayType) else f"<{inner}>"


@dataclass(frozen=True)
class ConstantExpression(Value):
    """Has the fields of the instruction with the same opcode."""

    type: Type
    opcode: str
    operands: tuple[Value, ...]
    flags: tuple[str, ...] = ()
    element_type: Type | None = None

    @property
    def source(self) -> Value:
        return self.operands[0]

    @property
    def gep_indices(self) -> tuple[Value, ...]:
        return self.operands[1:]

    def __str__(self) -> str:
        inner = ", ".join(f"{operand.type} {operand}" for operand in self.operands)
        if self.element_type:
            inner = f"{self.element_type}, {inner}"
        elif len(self.operands) == 1:
            inner = f"{inner} to {self.type}"
        return f"{' '.join([self.opcode, *self.flags])} ({inner})"


def integer(type_: Type, number: int) -> Constant:
    """`number` wrapped to the integer type `type_`."""
    assert isinstance(type_, IntType)
    if type_ == I1:
        return Constant(I1, "true" if number & 1 else "false")
    half = 1 << (type_.bits - 1)
    return Constant(type_, str((number + half) % (2 * half) - half))


def int_value(value: Value) -> int | None:
    """The signed value of an integer constant (1 for `true`), or None for anything else."""
    if not (isinstance(value, Constant) and isinstance(value.type, IntType)) or is_undefined(value):
        return None
    return int({"true": "1", "false": "0", "zeroinitializer": "0"}.get(value.text, value.text))


def undef(type_: Type) -> Constant:
    return Constant(type_, "undef")


def zero(type_: Type) -> Constant:
    return Constant(type_, "zeroinitializer")


def is_undefined(value: Value) -> bool:
    return isinstance(value, Constant) and value.text in ("undef", "poison")


def globals_in(value: Value) -> Iterator[GlobalRef]:
    """The globals that a constant mentions."""
    if isinstance(value, GlobalRef):
        yield value
    elif isinstance(value, Aggregate | ConstantExpression):
        for operand in value.operands:
            yield from globals_in(operand)
