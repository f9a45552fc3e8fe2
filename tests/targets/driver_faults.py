"""Runs what sycl-lower has made of kernels/driver_faults.cl, with pyopencl alone."""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

ITEMS, GROUP_SIZE, N = 256, 128, 3
ID, GLOBAL_ID = np.arange(ITEMS) % GROUP_SIZE, np.arange(ITEMS)
EXPECTED = {
    "divided_id": ID // 8 + 1,
    "masked_id": 3 * ID % 256,
    "narrow_id": (ID + 250) % 256,
    "local_value_outlives_barrier": 127 - ID + N,
    "global_value_outlives_barrier": GLOBAL_ID + N,
    "value_outlives_loop": GLOBAL_ID,
    "neighbours_of_infinity": 225,
}

if __name__ == "__main__":
    code, context = Path(sys.argv[1]).read_bytes(), cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    program = cl.Program(context, code.decode() if sys.argv[2] == "cl" else code).build(cache_dir=False)
    wrong = []
    for name, expected in EXPECTED.items():
        out = GLOBAL_ID.astype(np.int32)
        buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=out) for _ in range(2)]
        cl.Kernel(program, name)(queue, (ITEMS,), (GROUP_SIZE,), *buffers, np.int32(N))
        cl.enqueue_copy(queue, out, buffers[1])
        wrong += [name] * bool((out != expected).any())
    assert not wrong, wrong
