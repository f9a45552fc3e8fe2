"""Lowers hierarchical SYCL kernels in LLVM IR to flat SPMD code, and runs them from Python.

Names are imported on first use, so that the command-line programs start without NumPy and pyopencl.
"""

from importlib import import_module

from irpasses.errors import LoweringError
from irpasses.version import __version__

TYPE_CHECKING = False  # importing typing would slow the launcher down
if TYPE_CHECKING:
    from irpasses.runtime.arguments.images import Sampler
    from irpasses.runtime.arguments.stream import Stream
    from irpasses.runtime.backends.opencl.devices import opencl_devices
    from irpasses.runtime.builder import build
    from irpasses.runtime.compiling.lowering import lower
    from irpasses.runtime.errors import ArgumentError, CompileError, KernelError, LaunchError, UnsupportedQueryError
    from irpasses.runtime.program import Kernel, Program
    from irpasses.tuning.schedule import Schedule

__all__ = [
    "ArgumentError",
    "CompileError",
    "Kernel",
    "KernelError",
    "LaunchError",
    "LoweringError",
    "Program",
    "Sampler",
    "Schedule",
    "Stream",
    "UnsupportedQueryError",
    "__version__",
    "build",
    "lower",
    "opencl_devices",
]
_HOMES = {
    "build": "runtime.builder",
    "lower": "runtime.compiling.lowering",
    "opencl_devices": "runtime.backends.opencl.devices",
    "Kernel": "runtime.program",
    "Program": "runtime.program",
    "Sampler": "runtime.arguments.images",
    "Schedule": "tuning.schedule",
    "Stream": "runtime.arguments.stream",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'irpasses' has no attribute '{name}'")
    return getattr(import_module(f"irpasses.{_HOMES.get(name, 'runtime.errors')}"), name)


def __dir__() -> list[str]:
    return __all__
