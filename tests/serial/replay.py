"""Runs recorded launches through `irpasses.build`, and compares memory with what the serial loops left."""

import ast
import warnings
from pathlib import Path

import numpy as np

import irpasses
from irpasses.frontend.clang.naming import source_name
from irpasses.runtime.errors import FallbackWarning


def replay(recording, device=None, **build_options):
    """The differences, as messages, for the recording NAME.launches; `device` is the tuning. A fallback is one."""
    recording = Path(recording)
    program = irpasses.build(recording.with_suffix(".bc"), device=device, **build_options)
    launches = [ast.literal_eval(line) for line in recording.read_text().splitlines()]
    if not launches:
        return ["no launch was recorded"]
    with warnings.catch_warnings(record=True, action="always", category=FallbackWarning) as said:
        faults = [f"launch {n}: {fault}" for n, one in enumerate(launches) for fault in _replay_launch(program, one)]
    return faults + [str(warning.message) for warning in said if warning.category is FallbackWarning]


def _replay_launch(program, launch):
    memory = {name: _bytes(block["bytes"]) for name, block in launch["before"].items()}
    kernel = program[source_name(launch["kernel"])]
    values = [_value(argument, memory) for argument in launch["arguments"]]
    kernel(*values, groups=launch["groups"], group_size=launch.get("group_size")).wait()
    for name, block in launch["after"].items():
        got, wanted, mask = memory[name], _bytes(block["bytes"]), _bytes(block["mask"])
        wrong = np.flatnonzero(((got ^ wanted).reshape(-1, len(mask)) & mask).any(axis=1))
        if len(wrong):
            path = next(
                p for p, a in zip(kernel.parameters, launch["arguments"], strict=True) if a.get("block") == name
            )
            first = slice(wrong[0] * len(mask), (wrong[0] + 1) * len(mask))
            yield (
                f"{len(wrong)} elements of '{path}' differ; element {wrong[0]} has the bytes "
                f"{got[first].tobytes().hex()}, not {wanted[first].tobytes().hex()}"
            )


def _bytes(text):
    return np.frombuffer(bytearray.fromhex(text), np.uint8)


def _value(argument, memory):
    if "value" in argument:
        numbers = _bytes(argument["value"]).view(argument["dtype"])
        return numbers[0] if argument["lanes"] == 1 else numbers[: argument["lanes"]]
    if "block" not in argument:
        return argument.get("shape")  # local memory, or a null pointer
    array = memory[argument["block"]][argument["offset"] :].view(argument["dtype"])
    shape = argument.get("shape", [array.size])
    return array.reshape(shape if array.size == np.prod(shape) else [*shape, -1])
