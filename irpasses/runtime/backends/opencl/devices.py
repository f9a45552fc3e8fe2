"""OpenCL devices: which ones work, which one to use, and the form of program that suits it."""

import os
from threading import Lock

import pyopencl as cl

from irpasses.errors import LoweringError
from irpasses.hardware.compute_unit import nvidia_unit
from irpasses.hardware.cpu_identity import cpu_identity
from irpasses.hardware.target import Target, workarounds_for
from irpasses.passes import Device as Tuning
from irpasses.passes import Form
from irpasses.runtime import cache
from irpasses.runtime.backends.opencl import driver, probe
from irpasses.runtime.backends.opencl.driver import all_devices, forms_of

_INSTALL = "install an OpenCL driver, or pass host arrays and no queue: the native back end needs none"
_TRIVIAL = b"kernel void trivial(global int *out) { *out = 1; }"
_BUILD_SETTINGS = ("PYOPENCL_BUILD_OPTIONS", "POCL_", "CL_CONFIG_", "IGC_", "AMD_OCL_", "OCLGRIND_BUILD_OPTIONS")

_shared_queues: dict[cl.Device, tuple[cl.Context, cl.CommandQueue]] = {}
"""With their contexts, which a queue of Intel's runtime does not keep alive."""
_opening = Lock()


def default_device() -> cl.Device:
    """The device that PYOPENCL_CTX names; else the first GPU that works; else the first device that does."""
    devices = sorted((device for _, device in all_devices()), key=lambda device: not _is_gpu(device))
    if not devices:
        raise LoweringError("no OpenCL device was found", _INSTALL)
    if choice := os.environ.get("PYOPENCL_CTX"):
        return _named_device(choice)
    for device in devices:
        if not fault_of(device):
            return device
    faults = "".join(f"\n    {device.name.strip()}: {fault_of(device)}" for device in devices)
    raise LoweringError(f"no OpenCL device can build a trivial program:{faults}", _INSTALL)


def _named_device(choice: str) -> cl.Device:
    try:
        return cl.choose_devices(interactive=False, answers=choice.split(":"))[0]
    except (cl.Error, RuntimeError, IndexError):
        remedy = "use " + " or ".join(f"{number} ({device.name.strip()})" for number, device in all_devices())
        raise LoweringError(f"PYOPENCL_CTX={choice} names no OpenCL device", remedy) from None


def _is_gpu(device: cl.Device) -> bool:
    return bool(device.type & cl.device_type.GPU)


def has_working_gpu() -> bool:
    return any(_is_gpu(device) and not fault_of(device) for _, device in all_devices())


def fault_of(device: cl.Device, asks_again: bool = False) -> str:
    """Why `device` cannot build a trivial program; "" if it can."""
    key = "OpenCL fault", identity(device), probe.installed_drivers()
    fault = None if asks_again else cache.lookup(key, str)
    if fault is None:
        try:
            driver.compile_code(device, _TRIVIAL, "cl", "")
            fault = ""
        except LoweringError as error:
            lines = error.cause.splitlines()
            fault = next((line for line in lines if "error:" in line), lines[0]).removeprefix("error: ").strip()
        cache.store(key, fault)
    return fault


def require_working(device: cl.Device) -> None:
    """After a failed build on a device that the user chose, this tells whether the kernel is to blame."""
    if fault := fault_of(device):
        remedy = "choose a device that sycl-lower --list-devices does not pass over, or the native back end"
        raise LoweringError(f"{device.name.strip()} cannot build a trivial program: {fault}", remedy)


def opencl_devices() -> dict[cl.Device, str]:
    """Every OpenCL device, with the reason why it cannot build a trivial program, or "" if it can."""
    return {device: fault_of(device) for _, device in all_devices()}


def default_queue() -> cl.CommandQueue:
    """All programs for a device share it."""
    device = default_device()
    driver.refuse_fork(device)
    with _opening:
        if device not in _shared_queues:
            context, timed = cl.Context([device]), cl.command_queue_properties.PROFILING_ENABLE
            _shared_queues[device] = context, cl.CommandQueue(context, properties=timed)
    return _shared_queues[device][1]


def shared_queue_in(context: object) -> cl.CommandQueue | None:
    return next((queue for own, queue in list(_shared_queues.values()) if own == context), None)


def identity(device: cl.Device) -> tuple[str, ...]:
    """What code for `device` depends on. Two CPUs of one name may differ in their instruction sets."""
    settings = sorted(f"{name}={value}" for name, value in os.environ.items() if name.startswith(_BUILD_SETTINGS))
    return *driver.description(device), *settings, cpu_identity() if device.type & cl.device_type.CPU else ""


def tuning_for(device: cl.Device) -> Tuning:
    """The value of `Options.device` that suits `device`. A simulator claims to be of every kind."""
    is_cpu = bool(device.type & cl.device_type.CPU)
    return "any" if is_cpu == _is_gpu(device) else "cpu" if is_cpu else "gpu"


def target_of(device: cl.Device) -> Target:
    extensions = device.extensions.split()
    vector_bytes = 4 * device.native_vector_width_float if tuning_for(device) == "cpu" else Target.vector_bytes
    is_nvidia = driver.is_nvidia(device)
    capability = (device.compute_capability_major_nv, device.compute_capability_minor_nv) if is_nvidia else (0, 0)
    return Target(
        name=device.name.strip(),
        vector_bytes=max(vector_bytes, 16),
        vector_registers=32 if vector_bytes == 64 else 16,
        warp_shuffles=is_nvidia and capability[0] >= 7,
        compute_unit=nvidia_unit(*capability) if is_nvidia else Target.compute_unit,
        doubles="cl_khr_fp64" in extensions,
        halves="cl_khr_fp16" in extensions,
        long_atomics="cl_khr_int64_base_atomics" in extensions,
        images=bool(device.image_support),
        workarounds=workarounds_for(device.platform.name, is_cpu=bool(device.type & cl.device_type.CPU)),
        address_bits=device.address_bits,
    )


def forms_to_try(device: cl.Device, forced: str | None = None) -> list[Form]:
    """`forced`, else the form of SYCL_LOWER_FORM, else all that `device` takes."""
    forms, wanted = forms_of(device), forced or os.environ.get(probe.FORM_VARIABLE)
    if wanted and wanted not in forms:
        raise LoweringError(f"{device.name.strip()} does not take the form '{wanted}'", f"choose {' or '.join(forms)}")
    return [form for form in forms if form == wanted] or forms
