"""Kernels in OpenCL C, compiled by clang, and what NumPy says that they give."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import toolchain
from device_case import Case, Image, Launch, Sampler

from irpasses.ir import llvm

KERNELS = Path(__file__).parent / "kernels"
ITEM = np.arange(16, dtype=np.int32)


def compiled(name, *options):
    return bitcode_of((KERNELS / name).read_text(), *options)


def bitcode_of(opencl_c, *options):
    command = [toolchain.TOOLS["clang"], "-x", "cl", "-c", "-emit-llvm", "-o", "-", "-", *options]
    return subprocess.run(command, input=opencl_c.encode(), stdout=subprocess.PIPE, check=True).stdout


def _zeros(*shape, dtype=np.int32):
    return np.zeros(shape or 16, dtype)


def memory(level):
    data, back = 1000 + ITEM, ITEM[::-1]
    fields = [("tag", "i1"), ("scale", "f4"), ("offset", "i8"), ("pair", "i2", 2)]
    settings = np.array((3, 0.5, -40, (7, 9)), np.dtype(fields, align=True))[()]
    shift = np.array(((1, 2, 4, 0),), [("lanes", "f4", 4)])[()]
    scratch = np.array([2, 3, 5, 7, 11])[ITEM % 5] * data
    window = np.concatenate([data[:2], data[:10], data[12:], np.full(4, 0x01010101)])
    reals = np.arange(64, dtype=np.float32)
    launches = [
        Launch(
            "mixed",
            [data, _zeros()],
            {0: data + (ITEM % 3 == 0), 1: 10 * (data + 10 * ITEM + 301) + 2 ** (ITEM % 3)},
            16,
        ),
        Launch(
            "stored", [data, _zeros()], {1: np.where(back % 4, np.where(back & 1, data[back], -back) * back, 777)}, 16
        ),
        Launch("calls", [data, _zeros()], {1: data + 1 + ITEM + 2 + 5 + ITEM}, 16),
        Launch("punning", [_zeros(dtype=np.float32), _zeros()], {1: np.full(16, 2)}, 16),
        Launch(
            "by_value",
            [settings, shift, np.int8(-2), data, 64, _zeros(dtype=np.float32)],
            {5: 3 + 0.5 * scratch[back] - 40 + np.where(ITEM & 1, 9, 7) + 4 - 2},
            16,
        ),
        Launch("copies", [data, _zeros(), np.int32(10)], {1: window[4:]}, 16),
        Launch(
            "vectors",
            [reals, _zeros(16, 3, dtype=np.float32), np.full(16, 4, np.float16)],
            {1: 2 * reals[1:49].reshape(16, 3)[:, [2, 0, 1]], 2: 4 + ITEM // 4 / 256},
            16,
        ),
        Launch("tables", [data, _zeros()], {1: np.tile([7, 2, 11, 4], 4) + np.repeat([1100, 800], 8) + data}, 16),
        Launch("step", [_zeros()], {0: np.ones(16)}, 16),
    ]
    return Case(compiled("memory.cl", "-target", "spir64", "-cl-std=CL2.0", level), launches)


def groups():
    data = np.random.default_rng(1).integers(-50, 50, (2, 300), np.int32)
    data[0, 290], data[1][data[1] == 3] = 3, 4
    lowest = np.full((2, 1), -(2**31))
    columns = [
        data.min(1, keepdims=True),
        data.cumsum(1),
        np.hstack([lowest, np.maximum.accumulate(data, 1)[:, :-1]]),
        data[:, 7:8],
        np.array([[1], [0]]),
    ]
    counted = {0: [32, 32, -58, -1, 128, -64], 1: [64 << 33, -63 << 32], 2: [32.0, 63.0]}
    launches = [
        Launch("atomics", [_zeros(6), _zeros(2, dtype=np.int64), _zeros(2, dtype=np.float32)], counted, 64, 16),
        Launch("staged", [data, _zeros(2, 16)], {1: data[0][np.arange(2)[:, None] + 2 * (23 - ITEM)]}, 32, 16),
        Launch("collectives", [data, _zeros(2, 300, 5)], {1: np.stack(np.broadcast_arrays(*columns), -1)}, 600, 300),
    ]
    return Case(compiled("groups.cl", "-target", "spir64", "-cl-std=CL2.0", "-O1"), launches)


def plain(*options):
    data = np.arange(-16, 16, dtype=np.float32).reshape(2, 16)
    settings = np.array((3, 2.0, [0] * 6), [("bias", "i4"), ("scale", "f4"), ("spare", "i4", 6)])[()]
    smooth = 0.25 * data + 0.5 * np.roll(data, -1, 1) + 0.25 * np.roll(data, -2, 1)
    launch = Launch("blur", [data, np.zeros_like(data), _zeros(1), settings], {1: abs(smooth) * 2 + 3, 2: [32]}, 32, 16)
    return Case(compiled("plain.cl", "-cl-std=CL1.2", *options), [launch])


def conversions():
    reals = np.float32([0, -0.0, 0.5, 1.5, 2.5, -0.5, -1.5, 255.9, 256, -7, 4e4, -4e4, 2**31, -3e9, np.inf, np.nan])
    known = np.nan_to_num(reals.astype(np.float64), posinf=1e30)
    whole = (-(2**31), 2**31 - 1)
    rounded = [np.rint(known).clip(*whole), np.ceil(known).clip(*whole), np.trunc(known).clip(0, 255)]
    longs = [0, -1, 2**24 + 1, -(2**24) - 1, 2**24 + 3, 2**63 - 1, -(2**63), 2**40 + 5, -(2**40) - 5, 2**32]

    def neighbours(number):
        """The floats next below and above, by exact integer arithmetic."""
        step = 2 ** max(abs(number).bit_length() - 24, 0)
        return number // step * step, -(-number // step) * step

    floats = [(neighbours(n)[n < 0], *neighbours(n)[::-1], min(max(n, 0), 2**32 - 1) >> 8) for n in longs]
    rows, item = reals.reshape(4, 4), np.arange(4)[:, None]
    picked = 10 + 10 * np.hstack([item, (item + 1) % 4, 3 + 0 * item, 0 * item])
    lanes = (
        np.where(np.signbit(rows) | np.isnan(rows), -1 * np.isnan(rows), picked) + np.isinf(rows).any(1)[:, None] + item
    )
    launches = [
        Launch(
            "to_integers", [reals, _zeros(16, 4)], {1: np.stack([*rounded, np.floor(known).clip(-32768, 32767)], 1)}, 16
        ),
        Launch("to_floats", [np.int64(longs), _zeros(10, 4, dtype=np.float32)], {1: np.array(floats, float)}, 10),
        Launch("lanes", [reals, _zeros(4, 4)], {1: lanes}, 4),
    ]
    return Case(compiled("conversions.cl", "-target", "spir64", "-cl-std=CL1.2", "-O1"), launches)


PRINTED = '[  a%b|-3|1.50|-8589934592|1,2|100%?"]'


def _image_launch(kernel, order):
    pixels = np.arange(64, dtype=np.float32).reshape(4, 4, 4)
    passed = {"in": Image(pixels), "sampler": Sampler(), "out": Image(np.zeros_like(pixels))}
    return Launch(
        kernel, [passed[name] for name in order], {order.index("out"): pixels[:, [1, 2, 3, 3]] + pixels + 4}, 16
    )


def handles():
    launches = [
        _image_launch("images", ["in", "sampler", "out"]),
        Launch("printing", [np.float32(1.5), np.int64(-(2**33))], {}, 1),
    ]
    return Case(compiled("handles.cl", "-target", "spir64", "-cl-std=CL1.2", "-O1"), launches, has_images=True)


def dpcpp():
    with tempfile.NamedTemporaryFile(suffix=".bc") as output:
        command = [toolchain.TOOLS["dpcpp"], "-fsycl", "-fsycl-device-only", "-O2", "-w", KERNELS / "sycl.cpp"]
        subprocess.run([*command, "-o", output.name], env=toolchain.dpcpp_environment(), check=True)
        source = Path(output.name).read_bytes()
    images, builtins = (kernel.name for kernel in llvm.read(source).kernels())
    reals = np.float32([*range(-8, 8), 0])
    wholes = np.rint(reals[:16] / 4) + 2 * (ITEM % 4) + 1 + ITEM * (ITEM - 1) // 2 + reals[:16] ** 2
    launches = [
        _image_launch(images, ["in", "sampler", "out"]),
        Launch(builtins, [reals, _zeros()], {0: [*reals[:16], 64.0], 1: wholes}, 16),
    ]
    return Case(source, launches, has_images=True)
