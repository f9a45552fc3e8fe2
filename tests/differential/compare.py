"""Runs a batch in modes and on back ends, and compares all memory with what serial loops leave."""

from collections import Counter
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from irpasses import pipeline
from irpasses.errors import LoweringError

from . import text
from .back_ends import DPCPP, OPENCL, Trial
from .batches import Batch
from .device import Device, DeviceError
from .programs import Program


class Failure(NamedTuple):
    program: Program
    trial: Trial
    kind: str
    detail: str

    def __str__(self):
        return f"{self.program.name}, {self.trial}: {self.kind}: {self.detail}"


class Comparison:
    """A context manager. `runs` counts the launches that have been compared, by mode and back end."""

    def __init__(self):
        self.runs = Counter()
        self._devices = {}

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for device in self._devices.values():
            device.close()

    def _device(self, back_end):
        driver = back_end.partition("-")[0] if back_end in OPENCL else back_end
        return self._devices.setdefault(driver, Device(back_end))

    def failures(self, batch, trials, front_passes=pipeline.FRONT):
        fronts = {}

        def front(device, part):
            if part not in fronts:
                fronts[part] = device.call("lower_front", part.bitcode, front_passes)
            return fronts[part]

        @cache
        def alone(program):
            """A saved batch cannot be compiled again, so its other kernels go only after the front half."""
            return Batch(batch.number, [program]) if type(batch) is Batch and len(batch.programs) > 1 else batch

        def check(part, programs, trial):
            try:
                if trial.back_end == DPCPP:
                    return list(self._check_dpcpp(batch, programs, trial))
                device = self._device(trial.back_end)
                code, entries = device.call("build", front(device, part), programs, trial)
            except (LoweringError, DeviceError) as error:
                if len(programs) == 1:
                    return [Failure(programs[0], trial, _kind_of(error), str(error))]
                # Which of them is it?
                return [f for one in programs for f in check(part if part in fronts else alone(one), [one], trial)]
            by_name = {program.name: program for program in programs}
            return [f for entry in entries if (f := self._check(batch, by_name[entry.of], trial, code, entry))]

        return [f for trial in trials for share in _shares(batch, trial) for f in check(batch, share, trial)]

    def _check(self, batch, program, trial, code, entry):
        if program.shape.groups[-1] % entry.batch and not entry.rounds_up:
            return None
        device = self._device(trial.back_end)
        self.runs[trial.mode, trial.back_end] += 1
        try:
            results = device.call("run", trial.back_end, code, entry, program)
        except (LoweringError, DeviceError) as error:
            return Failure(program, trial, _kind_of(error), str(error))
        if difference := batch.difference(program, results):
            return Failure(program, trial, "wrong values", difference)
        return Failure(program, trial, "report", device.report) if device.report else None

    def _check_dpcpp(self, batch, programs, trial):
        from . import front_ends

        results = front_ends.dpcpp_results(programs, trial.mode)
        for program in programs:
            self.runs[trial.mode, DPCPP] += 1
            if difference := batch.difference(program, results[program.name]):
                yield Failure(program, trial, "wrong values", difference)

    def shrink(self, failure):
        """A small program that fails in the same way."""

        def still_fails(marked):
            found = self.failures(Batch(0, [replace(failure.program, marked_text=marked)]), [failure.trial])
            return any(other.kind == failure.kind for other in found)

        return replace(failure.program, marked_text=text.shrink(failure.program.marked_text, still_fails))


def _kind_of(error):
    return "device error" if isinstance(error, DeviceError) else "refused"


def _shares(batch, trial):
    """Entries are built apart for the programs whose arrays overlap."""
    if not trial.mode.endswith("entry"):
        return [batch.programs]
    return list(filter(None, ([p for p in batch.programs if p.b_is_a == overlaps] for overlaps in (False, True))))
