"""Runs a driver's jobs in its place, with our steps among them."""

import os
from collections.abc import Sequence
from pathlib import Path

from irpasses.launcher import scanning
from irpasses.launcher.cc1 import action_of, is_device_job
from irpasses.launcher.device_jobs import DeviceCompile, added_flags, after_device_link, check_images
from irpasses.launcher.processes import running
from irpasses.launcher.settings import Settings

_POST_LINK = "sycl-post-link"
_LINK_INPUT_READERS = ("clang-offload-bundler", "llvm-link", "spirv-to-ir-wrapper")


def _tool(job: Sequence[str]) -> str:
    return os.path.basename(job[0])


def _reads(job: Sequence[str], path: str) -> bool:
    return any(path in word for word in job)


def needs_replay(jobs: list[list[str]]) -> bool:
    """Whether the jobs compile device code, or link some that has pins or whose lowering was deferred."""
    if any(is_device_job(job) and (action_of(job) or "-emit-pch" in job) for job in jobs):
        return True
    if _POST_LINK not in map(_tool, jobs):
        return False
    inputs = {word.removeprefix("-input=") for job in jobs if _tool(job) in _LINK_INPUT_READERS for word in job[1:]}
    return any(scanning.is_deferred(path) or scanning.has_pins(path) for path in map(Path, inputs))


def replay(jobs: list[list[str]], settings: Settings, folder: Path) -> None:
    """The second half of each device compile runs beside the next job that does not need it: the host compile."""
    unfinished: list[DeviceCompile] = []

    def finish() -> None:
        while unfinished:
            unfinished.pop(0).finish()

    for job in jobs:
        if any(_reads(job, step.output) for step in unfinished):
            finish()
        if is_device_job(job) and action_of(job):
            step = DeviceCompile(job, settings, folder)
            step.will_be_linked = any(_tool(j) in _LINK_INPUT_READERS and _reads(j, step.output) for j in jobs)
            step.start()
            unfinished.append(step)
            continue
        if is_device_job(job):
            job = [*job, *added_flags(job[0])]
        elif _tool(job) == _POST_LINK:
            job = after_device_link(job, settings, folder)
        with running(job):
            finish()
        if _tool(job) == _POST_LINK:
            check_images(job)
    finish()
