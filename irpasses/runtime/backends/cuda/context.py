"""The driver: its errors, and a device's primary context, which torch, CuPy and JAX use too.

cuda-core cannot pass a struct by value, nor raise a kernel's limit of shared memory, so launches use its bindings.
"""

from typing import Any

from cuda.bindings import driver

from irpasses.errors import LoweringError
from irpasses.runtime.errors import KernelError, LaunchError

_FAULTS = frozenset(
    getattr(driver.CUresult, f"CUDA_ERROR_{name}")
    for name in (
        "ASSERT", "HARDWARE_STACK_ERROR", "ILLEGAL_ADDRESS", "ILLEGAL_INSTRUCTION", "INVALID_ADDRESS_SPACE",
        "INVALID_PC", "LAUNCH_FAILED", "LAUNCH_TIMEOUT", "MISALIGNED_ADDRESS",
    )
)  # fmt: skip
"""After one of these, every call in the context fails with it."""


def error_for(status: Any) -> LoweringError:
    said = f"{driver.cuGetErrorString(status)[1].decode()} ({status.name})"
    if status in _FAULTS:
        remedy = "restart the process, as CUDA cannot recover; building with check=True finds the source line"
        return KernelError(f"a kernel faulted on the GPU: {said}", remedy)
    return LaunchError(f"CUDA refused the call: {said}", "check the GPU's free memory, and the current stream")


def checked(answer: tuple[Any, ...]) -> Any:
    """The result of a call of the driver, which answers with a status first."""
    if answer[0]:
        raise error_for(answer[0])
    return answer[-1]


def start_driver() -> None:
    remedy = "install NVIDIA's driver, and check that nvidia-smi lists the GPU; or pass host arrays"
    try:
        (status,) = driver.cuInit(0)
    except RuntimeError:  # the bindings found no libcuda
        raise LoweringError("there is no CUDA driver", remedy) from None
    if status == driver.CUresult.CUDA_ERROR_NOT_INITIALIZED:
        remedy = "start worker processes with 'spawn' or 'forkserver'"
        raise LoweringError("CUDA cannot run in a process that was forked after it had started", remedy)
    if status:
        raise LoweringError(f"the CUDA driver did not start ({status.name})", remedy)


def device_of(address: int) -> int:
    start_driver()
    status, index = driver.cuPointerGetAttribute(
        driver.CUpointer_attribute.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, address
    )
    if status:
        raise LaunchError(f"CUDA knows no memory at {address:#x}", "pass an array whose memory is on a GPU")
    return int(index)


class Context:
    """Current inside `with`; the caller's own device is current again afterwards."""

    def __init__(self, index: int) -> None:
        self.device = index
        self.handle = checked(driver.cuDevicePrimaryCtxRetain(checked(driver.cuDeviceGet(index))))

    def __enter__(self) -> None:
        checked(driver.cuCtxPushCurrent(self.handle))

    def __exit__(self, *exception: object) -> None:
        driver.cuCtxPopCurrent()
