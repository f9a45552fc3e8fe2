"""OpenCL's drivers and their compilers. These run in another process, since some of them crash."""

import os
import warnings
from contextlib import chdir
from functools import cache, partial
from tempfile import TemporaryDirectory
from threading import Lock

import pyopencl as cl

from irpasses.errors import LoweringError
from irpasses.passes import Form
from irpasses.runtime.backends.opencl.probe import FORM_VARIABLE
from irpasses.runtime.errors import LaunchError

_loading = Lock()
_used_by: list[int] = []
"""The process that first used a driver, and then each fork on the way to this one."""
_SURVIVE_FORKS = ("Intel(R) OpenCL", "Oclgrind")
os.register_at_fork(after_in_child=lambda: _used_by.extend([os.getpid()] if _used_by else []))


def refuse_fork(device: cl.Device) -> None:
    """The threads of a driver do not survive a fork, and with most drivers whatever waits for them hangs."""
    if not _used_by:
        _used_by.append(os.getpid())
    elif _used_by[-1] != _used_by[0] and device.platform.name not in _SURVIVE_FORKS:
        remedy = "start processes with multiprocessing's 'spawn' or 'forkserver', or build with backend='native'"
        raise LaunchError(f"{device.platform.name} does not work in a fork of a process that has used it", remedy)


def all_devices() -> list[tuple[str, cl.Device]]:
    """Every device, with the value of PYOPENCL_CTX that selects it."""
    _used_by[:] = _used_by or [os.getpid()]
    with _loading:  # drivers set themselves up on the first such call, and not all of them guard that
        try:
            platforms = cl.get_platforms()
        except cl.Error:  # the loader reports that it found no driver as an error
            return []
        return [
            (f"{p}:{d}", own) for p, platform in enumerate(platforms) for d, own in enumerate(platform.get_devices())
        ]


def is_nvidia(device: cl.Device) -> bool:
    return "cl_nv_device_attribute_query" in device.extensions.split()


def description(device: cl.Device) -> tuple[str, ...]:
    return device.platform.version, device.name, device.driver_version, device.extensions


def forms_of(device: cl.Device) -> list[Form]:
    """The forms that `device` takes, the best first."""
    forms: list[Form] = ["cl"]
    if "cl_khr_il_program" in device.extensions.split():
        forms.insert(0, "spirv")
    if "NVIDIA" in device.platform.name:
        forms.append("ptx")
    return forms


def compile_code(device: cl.Device, code: bytes, form: Form, place: str) -> bytes:
    """The driver's binary of `code`."""
    from irpasses.support.outcomes import Crash
    from irpasses.support.workers import in_worker

    with TemporaryDirectory(prefix="sycl-lower-") as folder:  # PoCL leaves graphs behind when it aborts
        job = partial(_compile_in_worker, description(device), folder, code, form, place)
        try:
            binary = in_worker(job, place, "", shows_warnings=False)
        except Crash as crash:
            raise _failure(device, form, f"its compiler crashed: {crash.last_words}", place) from None
    try:
        return _binary(_own_context(device), device, code, form, place) if binary is None else binary
    except cl.Error as error:
        raise _failure(device, form, str(error), place) from None


def _compile_in_worker(wanted: tuple[str, ...], folder: str, code: bytes, form: Form, place: str) -> bytes | None:
    """None if the device is out of reach: a GPU may admit only one process."""
    try:
        device = next(device for _, device in all_devices() if description(device) == wanted)
        context = _own_context(device)
    except (StopIteration, cl.Error):
        return None
    with chdir(folder):
        return _binary(context, device, code, form, place)


@cache
def _own_context(device: cl.Device) -> cl.Context:
    return cl.Context([device])


def _binary(context: cl.Context, device: cl.Device, code: bytes, form: Form, place: str) -> bytes:
    """PoCL compiles a kernel only when it is launched, or when its binary is asked for."""
    program = build_program(context, device, code, form, place)
    return bytes(program.binaries[program.devices.index(device)])


def _build_options(device: cl.Device) -> list[str]:
    options = ["-w"]  # warnings about generated code are of no use to its user
    if device.single_fp_config & cl.device_fp_config.CORRECTLY_ROUNDED_DIVIDE_SQRT:
        options.append("-cl-fp32-correctly-rounded-divide-sqrt")  # as LLVM's are
    if device.platform.name == "Oclgrind":
        options.append("-cl-opt-disable")  # its optimiser makes intrinsics that its interpreter lacks
    return options


def build_program(context: cl.Context, device: cl.Device, code: bytes, form: Form, place: str = "") -> cl.Program:
    """Compile in this process. Look kernels up under `targets.symbols.kernel_symbol(name, form)`."""
    try:
        with warnings.catch_warnings(action="ignore", category=cl.CompilerWarning):
            if form == "ptx":
                program = cl.Program(context, [device], [code])
            else:
                program = cl.Program(context, code.decode() if form == "cl" else code)
            program.build(_build_options(device), devices=[device], cache_dir=False)  # type: ignore[arg-type]
            return program
    except cl.Error as error:
        raise _failure(device, form, str(error), place) from None


def load_program(queue: cl.CommandQueue, binary: bytes) -> cl.Program:
    """`binary` is what `compile_code` gave."""
    refuse_fork(queue.device)
    try:
        with warnings.catch_warnings(action="ignore", category=cl.CompilerWarning):
            program: cl.Program = cl.Program(queue.context, [queue.device], [binary]).build(devices=[queue.device])
    except cl.Error as error:
        cause = f"the driver of {queue.device.name.strip()} refuses its own binary: {error}"
        raise LoweringError(cause, "try another device, and report this with the input") from None
    return program


def _failure(device: cl.Device, form: Form, log: str, place: str) -> LoweringError:
    others = " or ".join(f"{FORM_VARIABLE}={other}" for other in forms_of(device) if other != form)
    return LoweringError(
        f"the driver of {device.name.strip()} could not build the {form} program: {log}",
        f"try {others or 'another device'}, and report this with the input",
        place,
    )
