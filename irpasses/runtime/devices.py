"""OpenCL devices: which one to use, the form of program that suits it, and building such a program."""

import os
import warnings

import pyopencl as cl

from irpasses.errors import LoweringError
from irpasses.hardware.target import Target, workarounds_for
from irpasses.ir import Module
from irpasses.passes import Device, Form
from irpasses.pipeline import emit

FORM_VARIABLE = "SYCL_LOWER_FORM"
_INSTALL = "install an OpenCL driver for your GPU, or a CPU device with: pip install 'pyopencl[pocl]'"

# PoCL 7 would repeat a load of a local variable after a barrier, when the variable may have changed.
os.environ.setdefault("POCL_PREGION_VALUE_REMAT", "0")


def all_devices() -> list[tuple[str, cl.Device]]:
    """Every device, with the value of PYOPENCL_CTX that selects it."""
    try:
        platforms = cl.get_platforms()
    except cl.Error:  # the loader reports that it found no driver as an error
        return []
    return [
        (f"{p}:{d}", device) for p, platform in enumerate(platforms) for d, device in enumerate(platform.get_devices())
    ]


def default_device() -> cl.Device:
    """The device that PYOPENCL_CTX names; else the first GPU; else the first device."""
    devices = [device for _, device in all_devices()]
    if not devices:
        raise LoweringError("no OpenCL device was found", _INSTALL)
    choice = os.environ.get("PYOPENCL_CTX")
    if not choice:
        return next((device for device in devices if tuning_for(device) == "gpu"), devices[0])
    try:
        return cl.choose_devices(interactive=False, answers=choice.split(":"))[0]
    except (cl.Error, RuntimeError, IndexError):
        remedy = "use " + " or ".join(f"{number} ({device.name.strip()})" for number, device in all_devices())
        raise LoweringError(f"PYOPENCL_CTX={choice} names no OpenCL device", remedy) from None


def identity(device: cl.Device) -> tuple[str, ...]:
    """What code for `device` depends on."""
    return device.platform.version, device.name, device.driver_version, device.extensions


def tuning_for(device: cl.Device) -> Device:
    """The value of `Options.device` that suits `device`. A simulator claims to be of every kind."""
    is_cpu, is_gpu = device.type & cl.device_type.CPU, device.type & cl.device_type.GPU
    return "any" if bool(is_cpu) == bool(is_gpu) else "cpu" if is_cpu else "gpu"


def target_of(device: cl.Device) -> Target:
    extensions = device.extensions.split()
    return Target(
        name=device.name.strip(),
        doubles="cl_khr_fp64" in extensions,
        halves="cl_khr_fp16" in extensions,
        long_atomics="cl_khr_int64_base_atomics" in extensions,
        images=bool(device.image_support),
        workarounds=workarounds_for(device.platform.name, is_cpu=bool(device.type & cl.device_type.CPU)),
        address_bits=device.address_bits,
    )


def forms_of(device: cl.Device) -> list[Form]:
    """The forms that `device` takes, the best first."""
    forms: list[Form] = ["cl"]
    if "cl_khr_il_program" in device.extensions.split():
        forms.insert(0, "spirv")
    if "NVIDIA" in device.platform.name:
        forms.append("ptx")
    return forms


def best_form(device: cl.Device, forced: str | None = None) -> Form:
    """The form to use on `device`: `forced`, else that of SYCL_LOWER_FORM, else the best that it takes."""
    forms = forms_of(device)
    wanted = forced or os.environ.get(FORM_VARIABLE) or forms[0]
    for form in forms:
        if form == wanted:
            return form
    raise LoweringError(f"{device.name.strip()} does not take the form '{wanted}'", f"choose {' or '.join(forms)}")


def listing() -> str:
    """What `--list-devices` prints."""
    chosen = default_device()
    rows = [("", "PYOPENCL_CTX", "device", "platform", "tuning", "form", "also takes")]
    for number, device in all_devices():
        best, *others = forms_of(device)
        names = device.name.strip(), device.platform.name.strip()
        rows.append(("*" * (device == chosen), number, *names, tuning_for(device), best, ", ".join(others)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows)


def binary_for(module: Module, device: cl.Device, form: Form) -> bytes:
    """The lowered `module` in `form`. It is refused if it needs a feature that `device` lacks."""
    return emit(module, form, target=target_of(device))


def _build_options(device: cl.Device) -> list[str]:
    options = ["-w"]  # warnings about generated code are of no use to its user
    if device.single_fp_config & cl.device_fp_config.CORRECTLY_ROUNDED_DIVIDE_SQRT:
        options.append("-cl-fp32-correctly-rounded-divide-sqrt")  # as LLVM's are
    if device.platform.name == "Oclgrind":
        options.append("-cl-opt-disable")  # its optimiser makes intrinsics that its interpreter lacks
    return options


def build_program(context: cl.Context, device: cl.Device, binary: bytes, form: Form, place: str = "") -> cl.Program:
    """Have the driver compile `binary`. Look kernels up under `targets.symbols.kernel_symbol(name, form)`."""
    try:
        with warnings.catch_warnings(action="ignore", category=cl.CompilerWarning):
            if form == "ptx":
                program = cl.Program(context, [device], [binary])
            else:
                program = cl.Program(context, binary.decode() if form == "cl" else binary)
            program.build(_build_options(device), devices=[device], cache_dir=False)  # type: ignore[arg-type]
            return program
    except cl.Error as error:
        raise build_failure(device, form, str(error), place) from None


def load_program(queue: cl.CommandQueue, binary: bytes) -> cl.Program:
    """`binary` is what the driver has made of a program."""
    with warnings.catch_warnings(action="ignore", category=cl.CompilerWarning):
        program: cl.Program = cl.Program(queue.context, [queue.device], [binary]).build(devices=[queue.device])
    return program


def build_failure(device: cl.Device, form: Form, log: str, place: str) -> LoweringError:
    others = " or ".join(f"{FORM_VARIABLE}={other}" for other in forms_of(device) if other != form)
    return LoweringError(
        f"the driver of {device.name.strip()} could not build the {form} program: {log}",
        f"try {others or 'another device'}, and report this with the input",
        place,
    )
