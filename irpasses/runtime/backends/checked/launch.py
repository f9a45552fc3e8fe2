"""One launch of instrumented code: its state, its shadow memory, and the report of its fault."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from irpasses.checks.instrument import interface
from irpasses.checks.instrument.faults import Reporter, first_of
from irpasses.checks.instrument.interface import Fault, Instrumentation, State, Watched
from irpasses.checks.report import Variable
from irpasses.runtime.arrays import is_from_pyopencl
from irpasses.runtime.backend import ArrayUse, Event, Launch
from irpasses.runtime.errors import KernelError, LaunchError, refusal
from irpasses.runtime.launch_checks import error_for, measured
from irpasses.runtime.signature import Slot
from irpasses.runtime.spans import merged


class CheckedCode(NamedTuple):
    slots: Sequence[Slot]
    instrumentation: Instrumentation
    is_hierarchical: bool
    group_size: tuple[int, ...]
    """In OpenCL's order."""
    text: bytes


class CheckedLaunch:
    def __init__(self, launch: Launch, code: CheckedCode, groups: tuple[int, ...], arrays: Sequence[ArrayUse]) -> None:
        self._launch, self._code, self._groups, self._arrays = launch, code, groups, arrays

    def __call__(self, values: list[Any]) -> Event:
        """All arrays are on the host."""
        code, sites = self._code, self._code.instrumentation.sites
        for slot, value in zip(code.slots, values, strict=True):
            if is_from_pyopencl(type(value)):
                raise refusal(slot.path, "cannot be copied for checking", "pass an irpasses.Image or irpasses.Sampler")
        variables = [measured(code.slots, self._arrays, values, own) for own in code.instrumentation.variables]
        shadows: list[np.ndarray[Any, Any]] = []
        watched, starts = self._watched(variables, values, shadows), _zeros(8 * math.prod(self._groups)).view(np.int64)
        records = State(starts.ctypes.data), Fault(), Fault(), *watched, [0] * len(sites)
        words = np.array([word for record in records for word in record], np.int64)
        try:
            event = self._launch([*values, words.ctypes.data], [], (), None)
        except KernelError:
            if not _fault_in(words).kind:
                raise
        if not (fault := _fault_in(words)).kind:
            return event
        reporter = Reporter(sites, variables, self._groups, code.group_size, code.is_hierarchical)
        group = State(*words[: interface.FAULT_WORD].tolist()).group
        mistake = reporter.mistake(fault, group, lambda epoch: int(np.where(starts <= epoch, starts, 0).argmax()))
        raise error_for(mistake, KernelError, code.text)

    def _watched(self, variables: list[Variable], values: list[Any], shadows: list[Any]) -> list[Watched]:
        """Arrays that overlap share a shadow, and those that nothing may write have none."""

        def shadow(size: int, granule: int) -> int:
            shadows.append(_zeros((size // granule + 1) * interface.SHADOW_BYTES))
            return int(shadows[-1].ctypes.data)

        granules, items = self._code.instrumentation.granules, math.prod(self._code.group_size)
        watched = [Watched(own.start, own.size, is_global=own.space == "global") for own in variables]
        for number, (variable, granule) in enumerate(zip(variables, granules, strict=True)):
            if granule and (variable.argument is None or variable.space == "local"):
                stride = variable.size * (variable.space == "private")
                granule = math.gcd(granule, stride)
                address, shift = shadow(stride * items or variable.size, granule), granule.bit_length() - 1
                watched[number] = watched[number]._replace(shadow=address, item_stride=stride, shift=shift)
        numbers = {variable.argument: number for number, variable in enumerate(variables)}
        for span in merged(self._arrays, values):
            if any(array.is_written for array in span.arrays):
                biases = {numbers[array.position]: values[array.position] - span.start for array in span.arrays}
                granule = math.gcd(*biases.values(), *(granules[number] for number in biases))
                address, shift = shadow(span.size, granule), granule.bit_length() - 1
                for number, bias in biases.items():
                    watched[number] = watched[number]._replace(shadow=address, bias=bias, shift=shift)
        return watched


def _zeros(size: int) -> np.ndarray[Any, Any]:
    """The system supplies its pages as they are touched."""
    with suppress(MemoryError, ValueError):
        return np.zeros(size, np.uint8)
    raise LaunchError(f"checking this launch needs a block of {size:,} bytes", "check it on smaller arrays")


def _fault_in(words: np.ndarray[Any, Any]) -> Fault:
    stopped, pending = words[interface.FAULT_WORD : interface.VARIABLES_WORD].reshape(2, -1).tolist()
    return first_of(Fault(*stopped), Fault(*pending))
