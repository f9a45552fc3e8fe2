"""Opens a GPU, or says what is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from irpasses.errors import LoweringError
from irpasses.runtime.backend import Backend
from irpasses.targets.ptx import INSTALL_EXTRA


@contextmanager
def _needs_extra() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise LoweringError(f"the CUDA back end lacks a library ({error})", INSTALL_EXTRA) from None


def open_backend(index: int) -> Backend:
    with _needs_extra():
        from irpasses.runtime.backends.cuda.device import CudaBackend
    return CudaBackend(index)


def device_of(address: int) -> int:
    """The index of the GPU that holds `address`."""
    with _needs_extra():
        from irpasses.runtime.backends.cuda import context
    return context.device_of(address)
