"""What is known, when compiling, of one integer or pointer in all lanes; and arithmetic on that."""

import operator
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

BITWISE = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
_ANY_POWER = 1 << 64


class Shape(NamedTuple):
    """Lane `k` holds `first + offsets[k]`, where `first % modulus == remainder`. Pointers count bytes."""

    offsets: tuple[int, ...] | None
    """Empty if all lanes are equal, and None if they are unrelated."""
    modulus: int = 1
    """A power of two."""
    remainder: int = 0
    is_exact: bool = False
    """For an `i32` that does not overflow in a running lane. The first may be idle, so it is kept in 64 bits."""

    @property
    def is_uniform(self) -> bool:
        return self.offsets == ()

    @property
    def is_varying(self) -> bool:
        return self.offsets is None

    @property
    def stride(self) -> int | None:
        """From each lane to the next, if that is always the same."""
        if not self.offsets:
            return None if self.is_varying else 0
        step = self.offsets[1]
        return step if all(offset == lane * step for lane, offset in enumerate(self.offsets)) else None

    @property
    def is_contained(self) -> bool:
        """Whether the lanes differ only in bits that are known. No wrap of any kind then lies between them."""
        if not self.offsets:
            return self.is_uniform
        return self.remainder + min(self.offsets) >= 0 and self.remainder + max(self.offsets) < self.modulus

    @property
    def extends_linearly(self) -> bool:
        """Whether sign extension keeps the offsets."""
        return self.is_exact or self.is_contained

    def enclosing_block(self) -> int | None:
        """The size of the smallest aligned block that surely holds all lanes."""
        lows = self._low_bits()
        return 1 << (min(lows) ^ max(lows)).bit_length() if self.is_contained else None

    def exact_if(self, condition: bool) -> "Shape":
        is_exact = condition and bool(self.offsets)
        return self if is_exact == self.is_exact else self._replace(is_exact=is_exact)

    def meet(self, other: "Shape") -> "Shape":
        """What holds of both."""
        if self.offsets != other.offsets or self.is_varying:
            return VARYING
        modulus = min(self.modulus, other.modulus, _lowest_bit(self.remainder - other.remainder))
        return Shape(self.offsets, modulus, self.remainder % modulus, self.is_exact and other.is_exact)

    def fitted(self, bits: int) -> "Shape":
        """As a number of this width. A block of the modulus then never spans a signed or an unsigned overflow."""
        if self.offsets and max(map(abs, self.offsets)) >> bits - 2:
            return VARYING
        modulus = min(self.modulus, 1 << bits - 1)
        return Shape(self.offsets, modulus, self.remainder % modulus, self.is_exact)

    def plus(self, other: "Shape") -> "Shape":
        pairs = zip_longest(self._low_bits(), other._low_bits())
        sums = ((self.remainder if a is None else a) + (other.remainder if b is None else b) for a, b in pairs)
        return _from_low_bits(sums, min(self.modulus, other.modulus))

    def times(self, factor: int) -> "Shape":
        return _from_low_bits((low * factor for low in self._low_bits()), self.modulus * _lowest_bit(factor))

    def bitwise(self, opcode: str, constant: int) -> "Shape":
        """`id & 3` has the offsets 0, 1, 2, 3, 0, ... if the first id is a multiple of 4."""
        high_bits = constant // self.modulus
        if not self.is_contained and high_bits not in (0, -1):  # a carry would reach bits that the constant mixes
            return VARYING
        is_known = opcode == "and" and high_bits == 0
        modulus = _ANY_POWER if is_known else max(self.modulus, _lowest_bit(constant) if opcode == "and" else 1)
        lows = [BITWISE[opcode](low, constant) for low in self._low_bits()]
        return _from_low_bits(lows, modulus)

    def shifted_right(self, bits: int) -> "Shape":
        """Only if it is contained, or if the bits that go are known and no overflow lies between the lanes."""
        return _from_low_bits((low >> bits for low in self._low_bits()), max(self.modulus >> bits, 1))

    def _low_bits(self) -> list[int]:
        """Each lane, less the first lane's unknown multiple of the modulus."""
        return [self.remainder + offset for offset in self.offsets or (0,)]


UNIFORM, VARYING = Shape(()), Shape(None)


def constant_shape(number: int, bits: int) -> Shape:
    return Shape((), 1 << bits - 1, number % (1 << bits - 1))


def strided(stride: int, width: int, modulus: int = 1) -> Shape:
    """Lanes that count up from a multiple of `modulus`."""
    return _from_low_bits((lane * stride for lane in range(width)), modulus)


def _from_low_bits(lanes: Iterable[int], modulus: int) -> Shape:
    first, *others = lanes
    offsets = (0, *(lane - first for lane in others))
    return Shape(offsets if any(offsets) else (), modulus, first % modulus)


def _lowest_bit(number: int) -> int:
    return number & -number or _ANY_POWER
