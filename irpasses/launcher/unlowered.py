"""Keeps objects that were compiled without the launcher out of a link. Make does not rebuild for a new command."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from irpasses.errors import LoweringError
from irpasses.launcher import scanning
from irpasses.launcher.processes import relay, running
from irpasses.support.command_words import without

_DEVICE_LINKERS = ("sycl-post-link", "clang-linker-wrapper")


def check_link(command: Sequence[str], jobs: list[list[str]]) -> None:
    if not any(os.path.basename(job[0]) in _DEVICE_LINKERS for job in jobs):
        return
    archives = (word.removeprefix("-input=") for job in jobs for word in job if word.endswith(".a"))  # found for -l
    for path in map(Path, dict.fromkeys([*without(command[1:], ["-o "]), *archives])):
        if scanning.has_unlowered_code(path):
            _rebuild_in_cmake(path)
            if scanning.has_unlowered_code(path):
                raise LoweringError(
                    "this file was compiled without sycl-lower-cc, so DPC++'s faults are in its hierarchical kernels "
                    "or ESIMD pins",
                    "compile it through sycl-lower-cc too, after 'make clean' or the like; "
                    "to link a library that you cannot rebuild, give sycl-lower-cc --allow-unlowered",
                    str(path),
                )


def _rebuild_in_cmake(path: Path) -> None:
    """CMake's Makefiles link again when a launcher is set, but keep their objects. Each has a rule that we can run."""
    path = path.resolve()
    target = next((folder for folder in path.parents if (folder / "build.make").is_file()), None)
    top = next((folder for folder in path.parents if (folder / "CMakeCache.txt").is_file()), None)
    if not (target and top and b"sycl-lower-cc" in (target / "build.make").read_bytes()):
        return
    make = re.search(rb"^CMAKE_MAKE_PROGRAM:\w+=(.+)", (top / "CMakeCache.txt").read_bytes(), re.MULTILINE)
    rules, flags, goal = (str(file.relative_to(top)) for file in (target / "build.make", target / "flags.make", path))
    relay(f"sycl-lower-cc: compiling {goal} again, which was compiled without the launcher\n")
    command = [
        os.fsdecode(make[1]) if make else "make",
        "-s",
        "-C",
        str(top),
        "-f",
        rules,
        f"--assume-new={flags}",
        goal,
    ]
    with running(["env", "-u", "MAKEFLAGS", *command]):  # the job server that it names is closed to a link
        pass
