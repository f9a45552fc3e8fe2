"""Runs the cases on the native back end, without the runtime's checks and its fallback to other schedules."""

import numpy as np
from device_case import Image, Sampler, compare

from irpasses.passes import Options
from irpasses.runtime.arguments import images
from irpasses.runtime.arguments.numbers import packed_dtype
from irpasses.runtime.backend import Grid
from irpasses.runtime.backends.native.backend import open_backend
from irpasses.runtime.compiling import lowering


def _value(argument, slot):
    if isinstance(argument, np.ndarray):
        return argument.ctypes.data
    if isinstance(argument, Image):
        return images.Image(argument.pixels, "RGBA", "FLOAT", not slot.is_const)
    if isinstance(argument, Sampler):
        return images.Sampler()
    if isinstance(argument, int):
        return argument
    return argument.tobytes() if packed_dtype(slot) is None else argument.item()


def run_natively(case, schedule=""):
    """The arguments of each launch afterwards, which are as expected."""
    backend, source = open_backend(), case.source.encode() if isinstance(case.source, str) else case.source
    front, results = lowering.lower_front(source, "case", Options()), []
    for launch in case.launches:
        size = launch.group_size or launch.items
        options = Options("cpu", backend.target, schedule, (size,), tuned_kernel=launch.kernel)
        module, (entry,) = lowering.lower_back(front, options)
        slots = next(signature.slots for signature in front.kernels if signature.symbol == launch.kernel)
        executable = backend.load(backend.compile(module, options), entry, slots)
        arguments = [a.copy() if isinstance(a, np.ndarray) else a for a in launch.arguments]
        grid = Grid((launch.items // size,), (size,), sum(a for a in arguments if isinstance(a, int)))
        executable.prepare(grid, [])(list(map(_value, arguments, slots)), [], (), None)
        for position in launch.expected:
            compare(launch, position, getattr(arguments[position], "pixels", arguments[position]))
        results.append(arguments)
    return results
