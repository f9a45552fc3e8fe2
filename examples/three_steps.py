"""What `irpasses.build` does, by hand: clang, sycl-lower, pyopencl."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyopencl as cl
import pyopencl.array

source = Path(__file__).with_name("reduce.cpp")
include = subprocess.check_output(["sycl-lower", "--include-dir"], text=True).strip()
with TemporaryDirectory() as folder:
    bitcode = Path(folder, "reduce.bc")
    flags = ["-fsycl", "-fsycl-device-only", "-O2", "-Xclang", "-disable-llvm-passes", "-I", include]
    subprocess.run(["clang++-22", *flags, source, "-o", bitcode], check=True)
    opencl_c = subprocess.check_output(["sycl-lower", bitcode, "--emit=cl"], text=True)

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
reduce = cl.Program(context, opencl_c).build().reduce

x = pyopencl.array.to_device(queue, np.arange(1024, dtype=np.float32))
sums = pyopencl.array.empty(queue, 4, np.float32)
reduce(queue, (1024,), (256,), x.data, sums.data, np.uint64(x.size))  # OpenCL counts items, not groups

np.testing.assert_array_equal(sums.get(), x.get().reshape(4, 256).sum(axis=1))
print(f"The sums are {sums.get()}, as NumPy has them.")
