"""Sizes, alignments and offsets under a module's data layout."""

from collections.abc import Sequence

from irpasses.ir.types import ArrayType, FloatType, IntType, PointerType, StructType, Type, VectorType
from irpasses.ir.values import Value, int_value

# LangRef, "Data Layout": ABI alignments in bits that hold unless the layout string says otherwise.
_DEFAULT_ALIGNMENTS = {"i1": 8, "i8": 8, "i16": 16, "i32": 32, "i64": 32, "v64": 64, "v128": 128}


def round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def _power_of_two(size: int) -> int:
    return 1 << max(size - 1, 0).bit_length()


class DataLayout:
    def __init__(self, text: str) -> None:
        self._alignments = dict(_DEFAULT_ALIGNMENTS)
        self._pointer_bits = {0: 64}
        self._sizes: dict[str, int] = {}
        for kind, *numbers in (entry.split(":") for entry in text.split("-") if entry):
            if kind[0] == "p":
                self._pointer_bits[int(kind.lstrip("pue") or 0)] = int(numbers[0])
            elif kind[0] in "ifv":
                self._alignments[kind] = int(numbers[0])

    def index_type(self, space: int = 0) -> IntType:
        """The integer as wide as a pointer; `size_t` for the default space."""
        return IntType(self._pointer_bits.get(space, self._pointer_bits[0]))

    def bits_of(self, type_: Type) -> int:
        """The width of a scalar or vector. Target types, such as events, are as wide as pointers."""
        if isinstance(type_, IntType | FloatType):
            return type_.bits
        if isinstance(type_, VectorType):
            return type_.count * self.bits_of(type_.element)
        return self.index_type(type_.space if isinstance(type_, PointerType) else 0).bits

    def size_of(self, type_: Type) -> int:
        """The distance in bytes between elements of an array of `type_`."""
        if isinstance(type_, ArrayType):
            return type_.count * self.size_of(type_.element)
        if isinstance(type_, StructType):
            return round_up(self.offsets(type_)[-1], self.align_of(type_))
        if type_.text not in self._sizes:
            self._sizes[type_.text] = round_up(-(-self.bits_of(type_) // 8), self.align_of(type_))
        return self._sizes[type_.text]

    def align_of(self, type_: Type) -> int:
        if isinstance(type_, StructType):
            return 1 if type_.packed else max(map(self.align_of, type_.fields), default=1)
        if isinstance(type_, ArrayType):
            return self.align_of(type_.element)
        bits = self.bits_of(type_)
        if isinstance(type_, IntType):
            widths = sorted(int(key[1:]) for key in self._alignments if key[0] == "i")
            return self._alignments[f"i{next((width for width in widths if width >= bits), widths[-1])}"] // 8
        key = f"v{bits}" if isinstance(type_, VectorType) else f"f{bits}"
        return self._alignments.get(key, _power_of_two(max(bits, 8))) // 8

    def offsets(self, struct: StructType) -> list[int]:
        """Each field's offset, then the end of the last field."""
        offsets, end = [], 0
        for field in struct.fields:
            offsets.append(end if struct.packed else round_up(end, self.align_of(field)))
            end = offsets[-1] + self.size_of(field)
        return [*offsets, end]

    def members(self, type_: Type) -> list[tuple[Type, int]]:
        """The fields of a struct or the elements of an array or vector, each with its offset."""
        if isinstance(type_, StructType):
            return list(zip(type_.fields, self.offsets(type_), strict=False))
        assert isinstance(type_, ArrayType | VectorType)
        size = self.size_of(type_.element)
        return [(type_.element, index * size) for index in range(type_.count)]

    def gep_offset(self, source: Type, indices: Sequence[Value]) -> tuple[int, list[tuple[Value, int]]]:
        """What a `getelementptr` adds, in bytes: a constant, and each variable index with its scale."""
        constant, scaled = 0, []
        outer: Type | None = None
        for index in indices:
            known = int_value(index)
            inner = outer.member(known or 0) if outer else source
            if isinstance(outer, StructType):
                constant += self.offsets(outer)[known] if known else 0
            elif known is None:
                scaled.append((index, self.size_of(inner)))
            elif known:
                constant += known * self.size_of(inner)
            outer = inner
        return constant, scaled
