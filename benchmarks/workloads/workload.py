"""A kernel's inputs, launch and NumPy reference.

Most inputs are small whole numbers, so that float sums are exact in any order.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
L, T = 256, 16
generator = np.random.default_rng(0)


@dataclass
class Workload:
    inputs: dict[str, Array | int]
    """By parameter name, in order. The one output, `out`, follows them."""
    expected: Array
    groups: tuple[int, ...]
    group_size: tuple[int, ...]
    operations: int
    """The arithmetic that the algorithm needs; a multiply-add counts as two."""
    tolerance: float = 0
    """The error allowed, as a share of the largest expected value."""

    @property
    def traffic(self) -> int:
        """The bytes that must cross the memory bus: each array once."""
        return sum(array.nbytes for array in (*self.inputs.values(), self.expected) if not isinstance(array, int))

    def fault_in(self, output: Array) -> str | None:
        got, expected = output.ravel(), self.expected.ravel()
        if self.tolerance:
            error = got - expected
            right = np.abs(error, out=error) <= self.tolerance * max(expected.max(), -expected.min())
        else:
            right = got == expected
        first = right.argmin()
        return None if right[first] else f"out[{first}] is {got[first]}, expected {expected[first]}"


def random_below(limit: int, *shape: int, dtype: type = np.float32) -> Array:
    return generator.integers(limit, size=shape, dtype=np.uint16 if limit <= 1 << 16 else np.uint32).astype(dtype)
