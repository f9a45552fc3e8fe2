"""Sums a million numbers, by reducing the partial sums again until one is left."""

from pathlib import Path

import numpy as np

import irpasses

GROUP_SIZE = 256

program = irpasses.build(Path(__file__).with_name("reduce.cpp"))
numbers = np.random.default_rng(0).random(1_000_000, dtype=np.float32)

partial = numbers
while partial.size > 1:
    groups = -(-partial.size // GROUP_SIZE)
    sums = np.empty(groups, np.float32)
    program.reduce(partial, sums, partial.size, groups=groups, group_size=GROUP_SIZE)
    partial = sums

total = partial[0]
np.testing.assert_allclose(total, numbers.sum(dtype=np.float64), rtol=1e-5)
print(f"The sum is {total}, as NumPy has it.")
