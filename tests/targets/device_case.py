"""A module of kernels, the launches to make of them, and what those must give."""

from dataclasses import dataclass

import numpy as np

HEADER = """
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent
"""


@dataclass
class Image:
    """A two-dimensional image of RGBA floats."""

    pixels: np.ndarray


class Sampler:
    """Takes the nearest pixel, at coordinates that are not normalised."""


@dataclass
class Launch:
    kernel: str
    arguments: list
    """Arrays become buffers, an int is that many bytes of local memory, and NumPy scalars are passed by value."""
    expected: dict
    """What the arrays at these positions hold afterwards."""
    items: int
    group_size: int | None = None
    ulps: float | np.ndarray = 0
    """The error allowed in floats, in units in the last place."""


@dataclass
class Case:
    source: str | bytes
    launches: list[Launch]
    has_images: bool = False


def compare(launch, position, got):
    want = np.asarray(launch.expected[position])
    if got.dtype.kind == "f":
        with np.errstate(all="ignore"):
            rounded = want.astype(got.dtype)
            close = np.abs(got.astype(want.dtype) - want) <= launch.ulps * np.spacing(np.abs(rounded))
        right = (got == rounded) | (np.isnan(got) & np.isnan(want)) | (close & (launch.ulps > 0))
    else:
        right = got == want
    wrong = np.argwhere(~right)
    at = tuple(wrong[0]) if len(wrong) else ()
    assert not len(wrong), f"{launch.kernel}: {len(wrong)} wrong, first at {at}: {got[at]!r}, not {want[at]!r}"


def launch_all(context, queue, program, launches, symbol=lambda name: name):
    import pyopencl as cl

    def on_device(argument):
        if isinstance(argument, np.ndarray):
            return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=argument)
        if isinstance(argument, Image):
            texel = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT)
            shape = argument.pixels.shape[1::-1]
            return cl.create_image(context, cl.mem_flags.COPY_HOST_PTR, texel, shape, hostbuf=argument.pixels)
        if isinstance(argument, Sampler):
            return cl.Sampler(context, False, cl.addressing_mode.CLAMP_TO_EDGE, cl.filter_mode.NEAREST)
        return cl.LocalMemory(argument) if isinstance(argument, int) else argument

    failures = []
    for launch in launches:
        arguments = list(map(on_device, launch.arguments))
        kernel = cl.Kernel(program, symbol(launch.kernel))
        kernel(queue, (launch.items,), (launch.group_size or launch.items,), *arguments)
        for position in launch.expected:
            passed = launch.arguments[position]
            got = np.empty_like(passed.pixels if isinstance(passed, Image) else passed)
            extent = {"origin": (0, 0), "region": got.shape[1::-1]} if isinstance(passed, Image) else {}
            cl.enqueue_copy(queue, got, arguments[position], **extent)
            try:
                compare(launch, position, got)
            except AssertionError as failure:
                failures.append(str(failure))
    queue.finish()
    assert not failures, "\n".join(failures)
