"""Lowers hierarchical SYCL kernels in LLVM IR to flat SPMD code, and runs them from Python.

Names are imported on first use, so that the command-line programs start without NumPy and pyopencl.
"""

from importlib import import_module

from irpasses.errors import LoweringError
from irpasses.version import __version__

TYPE_CHECKING = False  # importing typing would slow the launcher down
if TYPE_CHECKING:
    from irpasses.runtime.builder import build
    from irpasses.runtime.errors import ArgumentError, CompileError, KernelError, LaunchError, UnsupportedQueryError
    from irpasses.runtime.images import Sampler
    from irpasses.runtime.lowering import lower
    from irpasses.runtime.program import Kernel, Program
    from irpasses.runtime.stream import Stream

__all__ = [
    "ArgumentError",
    "CompileError",
    "Kernel",
    "KernelError",
    "LaunchError",
    "LoweringError",
    "Program",
    "Sampler",
    "Stream",
    "UnsupportedQueryError",
    "__version__",
    "build",
    "lower",
]
_HOMES = {
    "build": "builder",
    "lower": "lowering",
    "Kernel": "program",
    "Program": "program",
    "Sampler": "images",
    "Stream": "stream",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'irpasses' has no attribute '{name}'")
    return getattr(import_module(f"irpasses.runtime.{_HOMES.get(name, 'errors')}"), name)


def __dir__() -> list[str]:
    return __all__
