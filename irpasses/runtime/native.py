"""The driver's own compile, which is cached here for a driver that does not cache it itself."""

import warnings

import pyopencl as cl

from irpasses.runtime import devices
from irpasses.runtime.cache import cached, digest
from irpasses.targets import Form


def identity(device: cl.Device) -> tuple[str, ...]:
    """What code for `device` depends on."""
    return device.platform.version, device.name, device.driver_version, device.extensions


def native_program(queue: cl.CommandQueue, code: bytes, form: Form, place: str) -> cl.Program:
    context, device = queue.context, queue.device
    if device.platform.name != "Intel(R) OpenCL":  # Intel's CPU runtime
        return devices.build_program(context, device, code, form, place)
    built = []

    def compile_code() -> bytes:
        built.append(devices.build_program(context, device, code, form, place))
        return bytes(built[0].binaries[built[0].devices.index(device)])

    binary = cached((digest(code), identity(device)), compile_code)
    if built:
        return built[0]
    with warnings.catch_warnings(action="ignore", category=cl.CompilerWarning):
        program: cl.Program = cl.Program(context, [device], [binary]).build(devices=[device])
    return program
