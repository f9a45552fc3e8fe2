"""Lowers, compiles and runs programs in the process of one `Device`."""

import sys
from functools import cache
from multiprocessing.connection import Connection

import numpy as np

from irpasses import pipeline
from irpasses.errors import LoweringError
from irpasses.hardware.target import Target
from irpasses.ir import llvm
from irpasses.ir.symbols import remove_unused
from irpasses.ir.text.reader import parse
from irpasses.passes import Options
from irpasses.runtime.backend import ArrayUse, Grid
from irpasses.runtime.signature import Slot
from irpasses.spmd.entries import TunedEntry
from irpasses.spmd.geometry import opencl_order
from irpasses.tuning.entry_attributes import read_entries

from .programs import BUFFERS
from .warps import emulate_warps, with_warps

_NUMBERS = Slot("u", "number", "uint", 4), Slot("n", "number", "int", 4)
_LOCAL = Slot("local.data", "local", "uint", 4), Slot("local.shape[0]", "number", "ulong", 8)


@cache
def _open(back_end):
    if back_end.startswith("native"):
        from irpasses.runtime.backends.native.backend import open_backend

        return open_backend()
    if back_end == "cuda":
        from irpasses.runtime.backends.cuda.backend import open_backend

        return open_backend(0)
    from irpasses.runtime.backends.opencl import backend, devices

    return backend.OpenCLBackend(devices.default_queue(), back_end.partition("-")[2])


def lower_front(bitcode, passes):
    module = llvm.read(bitcode)
    pipeline.run(module, Options(), passes)
    return llvm.to_text(module)


def build(front, programs, trial):
    """The code, and the entries to launch."""
    backend, size = _open(trial.back_end), programs[0].shape.group_size
    is_entry, is_native = trial.mode.endswith("entry"), backend.name == "native"
    options = Options(
        device=trial.mode[:3],
        target=Target() if trial.mode == "any-driver" else backend.target,
        schedule=trial.schedule,
        group_size=size if is_entry or is_native or trial.mode == "gpu" else None,
        distinct_arrays=is_entry and not any(program.b_is_a for program in programs),
    )
    has_warps = trial.mode == "gpu-warp-entry"
    options = with_warps(options, programs[0].shape.items) if has_warps else options
    module, names = parse(front), [program.name for program in programs]
    _keep(module, names)
    pipeline.run(module, options, pipeline.BACK)
    entries = [entry for entry in read_entries(module) if is_entry]
    for entry in entries if has_warps else ():
        emulate_warps(module, module.functions[entry.symbol])
    entries = [entry._replace(rounds_up=False) for entry in entries] if has_warps else entries  # none may end early
    if is_native or not is_entry:
        tuned = {entry.of for entry in entries}
        entries += [TunedEntry.untuned(name, opencl_order(size)) for name in names if name not in tuned]
    _keep(module, [entry.symbol for entry in entries])
    return backend.compile(module, options) if entries else b"", entries


def _keep(module, kernels):
    remove_unused(module, [symbol.name for symbol in module.symbols() if symbol.name not in kernels])


def run(back_end, code, entry, program):
    """The memory afterwards."""
    memory, shape = program.memory, program.shape
    arrays = [memory[index] for index in (0, int(not program.b_is_a), 2, 3, 4)]
    slots = [
        *(Slot(name, "global", size=array.itemsize) for name, array in zip(BUFFERS, arrays, strict=True)),
        *_NUMBERS,
    ]
    values = [*(array.ctypes.data for array in arrays), program.u, program.n]
    local_bytes = np.dtype("u4").itemsize * shape.length * program.is_nd_range
    if program.is_nd_range:
        slots, values = [*slots, *_LOCAL], [*values, local_bytes, shape.length]
    launched, offset = entry.launched(shape.groups)
    grid = Grid(launched, entry.launch_size[: shape.dimensions], local_bytes, offset)
    uses = [ArrayUse(BUFFERS[n], n, 0, array.nbytes, True, True, "numpy") for n, array in enumerate(arrays)]
    _open(back_end).load(code, entry, slots).prepare(grid, uses)(values, arrays, (), None).wait()
    return memory


def _serve(pipe):
    while True:
        try:
            function, arguments = pipe.recv()
        except EOFError:
            return
        try:
            answer = globals()[function](*arguments)
        except Exception as error:
            answer = LoweringError.of(error)
        pipe.send(answer)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
