"""Multiplies two matrices with a tiled kernel. Accessors take their shapes from the arrays."""

from pathlib import Path

import numpy as np

import irpasses

TILE = 16

program = irpasses.build(Path(__file__).with_name("matmul.cpp"), defines={"TILE": TILE})
random = np.random.default_rng(0)
a, b = random.random((300, 200), dtype=np.float32), random.random((200, 500), dtype=np.float32)
product = np.empty((300, 500), np.float32)

groups = [-(-extent // TILE) for extent in product.shape]
event = program.matmul(a, b, product, groups=groups, group_size=(TILE, TILE))

np.testing.assert_allclose(product, a @ b, rtol=1e-5)
print(f"The product matches NumPy's. The kernel took {(event.profile.end - event.profile.start) / 1e6:.2f} ms.")
