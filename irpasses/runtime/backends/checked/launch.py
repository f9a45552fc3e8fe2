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
from irpasses.runtime.arguments.arrays import is_from_pyopencl
from irpasses.runtime.arguments.spans import merged
from irpasses.runtime.backend import ArrayUse, Event, Launch
from irpasses.runtime.errors import KernelError, LaunchError, refusal
from irpasses.runtime.launch_checks import error_for, measured
from irpasses.runtime.signature import Slot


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
        watched, starts = self._watched(variables, values, shadows), _zeros(math.prod(self._groups))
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

        def share_shadow(biases: dict[int, int], size: int, stride: int = 0) -> None:
            granule = math.gcd(stride, *biases.values(), *(granules[number] for number in biases))
            is_read, shift = any(are_read[number] for number in biases), granule.bit_length() - 1
            shadows.append(_zeros((size // granule + 1) * (3 if is_read else 1)))
            shared = {"shadow": shadows[-1].ctypes.data, "item_stride": stride, "shift": shift, "is_read": is_read}
            for number, bias in biases.items():
                watched[number] = watched[number]._replace(bias=bias, **shared)

        _, granules, are_read, _ = self._code.instrumentation
        watched = [Watched(own.start, own.size, is_global=own.space == "global") for own in variables]
        for number, variable in enumerate(variables):
            if granules[number] and variable.space == "private":
                share_shadow({number: 0}, variable.size * math.prod(self._code.group_size), variable.size)
            elif granules[number] and (variable.argument is None or variable.space == "local"):
                share_shadow({number: 0}, variable.size)
        numbers = {variable.argument: number for number, variable in enumerate(variables)}
        for span in merged(self._arrays, values):
            if any(array.is_written for array in span.arrays):
                share_shadow(
                    {numbers[own.position]: values[own.position] - span.start for own in span.arrays}, span.size
                )
        return watched


def _zeros(words: int) -> np.ndarray[Any, Any]:
    """The system supplies its pages as they are touched."""
    with suppress(MemoryError, ValueError):
        return np.zeros(words, np.int64)
    raise LaunchError(f"checking this launch needs a block of {8 * words:,} bytes", "check it on smaller arrays")


def _fault_in(words: np.ndarray[Any, Any]) -> Fault:
    stopped, pending = words[interface.FAULT_WORD : interface.VARIABLES_WORD].reshape(2, -1).tolist()
    return first_of(Fault(*stopped), Fault(*pending))
