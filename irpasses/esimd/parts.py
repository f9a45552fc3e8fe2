"""Reads and writes some bytes of a vector value, as a load or store of another type or at an offset would."""

from dataclasses import dataclass
from math import gcd

from irpasses.ir import I32, ArrayType, Builder, IntType, PointerType, StructType, Type, Value, VectorType
from irpasses.ir.layout import DataLayout
from irpasses.ir.values import int_value, integer, undef


def is_whole_bytes(layout: DataLayout, type_: Type) -> bool:
    if isinstance(type_, StructType | ArrayType):
        return all(is_whole_bytes(layout, part) for part in type_.parts)
    return layout.bits_of(type_) % 8 == 0 and not any(isinstance(part, PointerType) for part in type_.parts)


@dataclass
class Parts:
    """`offset` counts bytes, and is a multiple of `align`. Bytes past the last lane are padding."""

    builder: Builder
    layout: DataLayout

    def read(self, whole: Value, offset: Value, align: int, type_: Type) -> Value:
        if isinstance(type_, StructType | ArrayType):
            members = (
                self.read(whole, self._plus(offset, start), gcd(align, start), member)
                for member, start in self.layout.members(type_)
            )
            return self.builder.join(type_, members)
        if self.covers(whole.type, offset, type_):
            return self.reinterpret(whole, type_)
        view, piece, first = self._lanes(whole.type, offset, align, type_)
        lanes, known = self.reinterpret(whole, view), int_value(first)
        if known is not None and piece.count > 1:
            picked = [min(known + lane, view.count - 1) for lane in range(piece.count)]
            return self.reinterpret(self.builder.shuffle(lanes, undef(view), picked), type_)
        indices = [self._plus(first, lane) for lane in range(piece.count)]
        elements = [self.builder.emit("extractelement", view.element, lanes, index) for index in indices]
        return self.reinterpret(elements[0] if piece.count == 1 else self.builder.join(piece, elements), type_)

    def write(self, whole: Value, offset: Value, align: int, part: Value) -> Value:
        """`whole` with `part` in place of its bytes at `offset`."""
        if isinstance(part.type, StructType | ArrayType):
            for index, (_, start) in enumerate(self.layout.members(part.type)):
                member = self.builder.extract_member(part, index)
                whole = self.write(whole, self._plus(offset, start), gcd(align, start), member)
            return whole
        view, piece, first = self._lanes(whole.type, offset, align, part.type)
        lanes, known = self.reinterpret(whole, view), int_value(first)
        if known is not None and known >= view.count:
            return whole
        source = self.reinterpret(part, piece if piece.count > 1 else piece.element)
        if known is not None and piece.count > 1:
            wide = self.builder.shuffle(
                source, undef(piece), [min(lane, piece.count - 1) for lane in range(view.count)]
            )
            mask = [view.count + at - known if 0 <= at - known < piece.count else at for at in range(view.count)]
            return self.reinterpret(self.builder.shuffle(lanes, wide, mask), whole.type)
        for lane in range(piece.count):
            element = self.builder.extract_member(source, lane) if piece.count > 1 else source
            lanes = self.builder.emit("insertelement", view, lanes, element, self._plus(first, lane))
        return self.reinterpret(lanes, whole.type)

    def covers(self, whole: Type, offset: Value, part: Type) -> bool:
        if isinstance(part, StructType | ArrayType):
            return False
        return int_value(offset) == 0 and self.layout.bits_of(part) == self.layout.bits_of(whole)

    def reinterpret(self, value: Value, type_: Type) -> Value:
        bits = IntType(self.layout.bits_of(type_))
        if isinstance(value.type, PointerType):
            value = self.builder.cast("ptrtoint", value, bits)
        if isinstance(type_, PointerType):
            return self.builder.cast("inttoptr", self.builder.cast("bitcast", value, bits), type_)
        return self.builder.cast("bitcast", value, type_)

    def _lanes(self, whole: Type, offset: Value, align: int, part: Type) -> tuple[VectorType, VectorType, Value]:
        """The widest lanes that both types split into: each type in those lanes, and the lane where `part` starts."""
        assert isinstance(whole, VectorType)
        known, size = int_value(offset), self.layout.bits_of(part) // 8
        element_size = self.layout.size_of(whole.element)
        grain = gcd(element_size, size, align if known is None else known)
        lane = whole.element if grain == element_size else IntType(grain * 8)
        first = self.builder.binary("udiv", offset, grain) if known is None else integer(I32, known // grain)
        return VectorType(whole.count * element_size // grain, lane), VectorType(size // grain, lane), first

    def _plus(self, value: Value, step: int) -> Value:
        known = int_value(value)
        if known is not None:
            return integer(I32, known + step)
        return self.builder.binary("add", value, step) if step else value
