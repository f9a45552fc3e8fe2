"""IR types. Two types are equal when they are spelled alike."""

from enum import IntEnum

from irpasses.ir.names import spell


class Space(IntEnum):
    """SPIR's address spaces, which are the numbers that passes work in."""

    PRIVATE = 0
    GLOBAL = 1
    CONSTANT = 2
    LOCAL = 3
    GENERIC = 4


class Type:
    """Used directly for types without parts: void, label, metadata, token and target types."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<{self.text}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Type) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def parts(self) -> tuple["Type", ...]:
        """The types that a value of this type directly holds."""
        return ()

    def member(self, index: int) -> "Type":
        return self.parts[0]


class IntType(Type):
    def __init__(self, bits: int) -> None:
        super().__init__(f"i{bits}")
        self.bits = bits


FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128, "ppc_fp128": 128}


class FloatType(Type):
    @property
    def bits(self) -> int:
        return FLOAT_BITS[self.text]


class PointerType(Type):
    def __init__(self, space: int = 0) -> None:
        super().__init__(f"ptr addrspace({int(space)})" if space else "ptr")
        self.space = int(space)


class _Repeated(Type):
    def __init__(self, brackets: str, count: int, element: Type) -> None:
        super().__init__(f"{brackets[0]}{count} x {element}{brackets[1]}")
        self.count = count
        self.element = element

    @property
    def parts(self) -> tuple[Type, ...]:
        return (self.element,)


class ArrayType(_Repeated):
    def __init__(self, count: int, element: Type) -> None:
        super().__init__("[]", count, element)


class VectorType(_Repeated):
    def __init__(self, count: int, element: Type) -> None:
        super().__init__("<>", count, element)


class StructType(Type):
    def __init__(self, fields: tuple[Type, ...], packed: bool = False, name: str | None = None) -> None:
        inner = "{ " + ", ".join(map(str, fields)) + " }" if fields else "{}"
        self.body = f"<{inner}>" if packed else inner
        super().__init__(self.body if name is None else f"%{spell(name)}")
        self.fields = fields
        self.packed = packed
        self.name = name

    @property
    def parts(self) -> tuple[Type, ...]:
        return self.fields

    def member(self, index: int) -> Type:
        return self.fields[index]


class FunctionType(Type):
    def __init__(self, result: Type, parameters: tuple[Type, ...], variadic: bool = False) -> None:
        super().__init__(f"{result} ({', '.join([*map(str, parameters), *['...'] * variadic])})")
        self.result = result
        self.parameters = parameters
        self.variadic = variadic


VOID, LABEL, METADATA = Type("void"), Type("label"), Type("metadata")
I1, I8, I32, I64 = IntType(1), IntType(8), IntType(32), IntType(64)
SAMPLER = Type('target("spirv.Sampler")')


def scalar_of(type_: Type) -> Type:
    return type_.element if isinstance(type_, VectorType) else type_


def shaped_like(shape: Type, scalar: Type) -> Type:
    """`scalar`, or a vector of it if `shape` is a vector."""
    return VectorType(shape.count, scalar) if isinstance(shape, VectorType) else scalar


def space_of(type_: Type) -> int | None:
    """The address space of a pointer or a vector of pointers."""
    scalar = scalar_of(type_)
    return scalar.space if isinstance(scalar, PointerType) else None


def holds_pointer(type_: Type) -> bool:
    return isinstance(type_, PointerType) or any(map(holds_pointer, type_.parts))


def is_image(type_: Type) -> bool:
    return type_.text.startswith('target("spirv.Image"')
