"""Refuses a launch that is sure to overrun an array or to race."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from operator import itemgetter
from typing import Any

from irpasses.checks.launch.verdicts import Judge, Verdicts
from irpasses.checks.report import Mistake, Variable, with_lines
from irpasses.runtime.arguments.numbers import element_size
from irpasses.runtime.backend import ArrayUse, Event, Launch
from irpasses.runtime.errors import FaultyLaunchError, KernelError
from irpasses.runtime.signature import Slot
from irpasses.runtime.sizes import Request

_MAX_REMEMBERED = 4096


def error_for(mistake: Mistake, kind: type[KernelError], text: bytes) -> KernelError:
    return kind(with_lines(mistake.cause, mistake.places, text), mistake.remedy, mistake.places[0])


def guarded(launch: Launch, judge: Judge, slots: Sequence[Slot], request: Request, text: bytes) -> Launch:
    """`text` is the source, if that was not a file."""
    if not judge.searches:
        return launch
    verdicts: Verdicts | None = None
    passed: set[object] = set()
    numbers: Any = itemgetter(*judge.arguments) if judge.arguments else len

    def examine(values: list[Any]) -> None:
        nonlocal verdicts
        if not verdicts:
            measure = partial(measured, slots, request.arrays, values[:])
            verdicts = Verdicts(judge, request.groups[::-1], request.group_size[::-1], measure)
        if mistake := verdicts.mistake(values):
            raise error_for(mistake, FaultyLaunchError, text)
        if len(passed) >= _MAX_REMEMBERED:
            passed.clear()
        passed.add(numbers(values))

    def guarded_launch(values: list[Any], owners: list[Any], wait_for: Sequence[Any], queue: Any) -> Event:
        if numbers(values) not in passed and not (verdicts and verdicts.covers(values)):
            examine(values)
        return launch(values, owners, wait_for, queue)

    return guarded_launch


def measured(slots: Sequence[Slot], arrays: Sequence[ArrayUse], values: Sequence[Any], variable: Variable) -> Variable:
    """`variable` with the name and the sizes that its argument has in a launch."""
    if (position := variable.argument) is None:
        return variable
    slot = slots[position]
    start, size = next(((array.start, array.size) for array in arrays if array.position == position), (0, 0))
    size = values[position] if slot.kind == "local" else size
    name, element = slot.path.removesuffix(".data") if slot.special_class else slot.path, element_size(slot) or 1
    following = takewhile(lambda n: slots[n].path.startswith(f"{name}.s"), range(position + 1, len(slots)))
    numbers = [(slots[n].path.startswith(f"{name}.shape"), values[n]) for n in following if slot.special_class]
    shape = tuple(number for is_extent, number in numbers if is_extent) or (size // element,)
    strides = tuple(number for is_extent, number in numbers if not is_extent)
    return variable._replace(name=name, size=size, element_size=element, shape=shape, strides=strides, start=start)
