"""Lowers a batch in each mode, runs it on back ends, and compares all memory with what serial loops leave."""

from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from operator import mul
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from irpasses import pipeline
from irpasses.errors import LoweringError
from irpasses.hardware.target import CpuDriver, Target
from irpasses.ir import llvm
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Options
from irpasses.pipeline import emit
from irpasses.runtime import reflection
from irpasses.spmd.entries import TunedEntry
from irpasses.support.isolation import forked
from irpasses.targets.symbols import kernel_symbol
from irpasses.tuning.coarsen import Coarsen
from irpasses.tuning.entry_attributes import read_entries

from . import front_ends, text
from .device import DRIVERS, Device, DeviceError, Launch
from .programs import BUFFERS, Program

MODES = ("any", "cpu", "gpu", "cpu-entry", "gpu-entry", "gpu-batch-entry")
"""`gpu` is the named kernel of a module that also has entries; `-entry` is the entry for the known group size."""
BACK_ENDS = ("intel-spirv", "oclgrind-cl", "pocl-spirv", "intel-cl", "pocl-cl", "wheel-cl")
GPU_BACK_ENDS = ("gpu-cl", "gpu-ptx")
"""On the device that `irpasses.build` would choose."""
_WORKAROUNDS = {"intel": [CpuDriver.INTEL], "pocl": [CpuDriver.POCL], "wheel": [CpuDriver.POCL]}
DPCPP = "dpcpp"
"""Not a back end of ours: the whole program goes through `sycl-lower-cc icpx`."""


class Failure(NamedTuple):
    program: Program
    mode: str
    back_end: str
    kind: str
    detail: str

    def __str__(self):
        return f"{self.program.name}, {self.mode} on {self.back_end}: {self.kind}: {self.detail}"


class Batch:
    """Keeps what the modes and back ends share. LLVM runs in child processes, since a fault may abort it."""

    def __init__(self, programs, passes):
        self.programs = programs
        self._early, self._late = passes[: passes.index(Coarsen)], passes[passes.index(Coarsen) :]
        self._lowered = {}

    @cached_property
    def expected(self):
        return front_ends.serial_results(self.programs)

    @cached_property
    def singles(self):
        return [Batch([program], [*self._early, *self._late]) for program in self.programs]

    @cached_property
    def _before_tuning(self):
        ir = front_ends.device_ir(self.programs)
        return forked(lambda: llvm.to_text(_lower(ir, Options(), self._early)), "", "")

    def lowered(self, mode):
        """The IR, and for each program that has a kernel in this mode, how to launch it."""
        if mode not in self._lowered:
            ir = self._before_tuning
            self._lowered[mode] = forked(lambda: self._tune(ir, mode), "", "")
        return self._lowered[mode]

    def _tune(self, ir, mode):
        size = self.programs[0].shape.group_size
        options = Options(device=mode[:3], group_size=None if mode in ("any", "cpu") else size)
        # The cost model would keep the most irregular programs, which test it best, from the vectoriser.
        with patch("irpasses.tuning.coarsening.confirm") if mode.endswith("entry") else nullcontext():
            module = _lower(ir, options, self._late)
        if mode.endswith("entry"):
            found = [e for e in read_entries(module) if (e.batch > 1) == (mode == "gpu-batch-entry")]
        else:
            found = [TunedEntry.untuned(k.symbol, size[::-1]) for k in reflection.signatures(module)]
        kept = {entry.symbol for entry in found}
        remove_unused(module, [symbol.name for symbol in module.symbols() if symbol.name not in kept])
        return llvm.to_text(module), {entry.of: entry for entry in found}


def _lower(ir, options, passes):
    module = llvm.read(ir)
    pipeline.run(module, options, passes)
    return module


def _launch(program, entry, form):
    *outer, last = program.shape.groups
    size = entry.launch_size[: program.shape.dimensions]
    total = tuple(map(mul, (last // entry.batch, *reversed(outer)), size))
    buffers, numbers = (0, int(not program.b_is_a), 2, 3, 4), (np.uint32(program.u), np.int32(program.n))
    return Launch(kernel_symbol(entry.symbol, form), total, size, program.memory, buffers, numbers)


def _difference(results, expected):
    for name, got, wanted in zip(BUFFERS, results, expected, strict=True):
        if len(wrong := np.flatnonzero(got != wanted)):
            return f"{len(wrong)} in '{name}'; element {wrong[0]} is {got[wrong[0]]}, not {wanted[wrong[0]]}"
    return None


class Comparison:
    """A context manager. `runs` counts the programs that have been compared, by mode and back end."""

    def __init__(self, passes=pipeline.PASSES):
        self.passes = passes
        self.runs = Counter()
        self._devices = {name: Device(name) for name in DRIVERS}

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for device in self._devices.values():
            device.close()

    def failures(self, programs, targets):
        """`targets` are pairs of a mode and a back end."""
        batch = Batch(programs, self.passes)
        return [failure for mode, back_end in targets for failure in self._check(batch, mode, back_end)]

    def _check(self, batch, mode, back_end):
        failures = []
        try:
            outcomes = list(self._outcomes(batch, mode, back_end))
        except (LoweringError, DeviceError, front_ends.CommandError) as error:
            if len(batch.programs) > 1:
                return [failure for single in batch.singles for failure in self._check(single, mode, back_end)]
            kind = "device error" if isinstance(error, DeviceError) else "refused"
            return [Failure(batch.programs[0], mode, back_end, kind, str(error))]
        for program, results, report in outcomes:
            self.runs[mode, back_end] += 1
            if results is None:
                failures.append(Failure(program, mode, back_end, "device error", report))
            elif difference := _difference(results, batch.expected[program.name]):
                failures.append(Failure(program, mode, back_end, "wrong values", difference))
            elif report:
                failures.append(Failure(program, mode, back_end, "report", report))
        return failures

    def _outcomes(self, batch, mode, back_end):
        if back_end == DPCPP:
            results = front_ends.dpcpp_results(batch.programs, mode)
            yield from ((program, results[program.name], "") for program in batch.programs)
            return
        (ir, kernels), (name, form) = batch.lowered(mode), back_end.split("-")
        device = self._devices[name]
        if kernels:
            target = Target(workarounds=frozenset(_WORKAROUNDS.get(name, ())))
            device.load(emit(llvm.read(ir), form, target=target), form)
        for program in batch.programs:
            if program.name in kernels or not mode.endswith("entry"):  # the cost model may decline to add an entry
                try:
                    yield program, *device.run(_launch(program, kernels[program.name], form))
                except DeviceError as error:
                    yield program, None, str(error)

    def shrink(self, failure):
        """A small program that fails in the same way."""

        def still_fails(marked):
            smaller = replace(failure.program, marked_text=marked)
            found = self.failures([smaller], [(failure.mode, failure.back_end)])
            return any(other.kind == failure.kind for other in found)

        return replace(failure.program, marked_text=text.shrink(failure.program.marked_text, still_fails))
