"""One GPU as a `Backend`."""

import json
from collections.abc import Sequence
from typing import Any

from cuda import core
from cuda.bindings import driver

from irpasses.errors import LoweringError
from irpasses.hardware.target import Target
from irpasses.ir import Module
from irpasses.passes import Device as Tuning
from irpasses.passes import Options
from irpasses.runtime.backend import ArrayUse, BackendName, Device, Executable
from irpasses.runtime.backends.cuda import streams
from irpasses.runtime.backends.cuda.context import Context, checked, start_driver
from irpasses.runtime.backends.cuda.events import Event, Timeline
from irpasses.runtime.backends.cuda.executable import CudaExecutable
from irpasses.runtime.backends.cuda.memory import Copy
from irpasses.runtime.signature import Slot
from irpasses.spmd.entries import TunedEntry
from irpasses.targets.ptx import VARIABLES_NOTE, cuda_target
from irpasses.targets.symbols import kernel_symbol


class CudaBackend:
    name: BackendName = "cuda"
    tuning: Tuning = "gpu"
    event_type = Event

    def __init__(self, index: int) -> None:
        start_driver()
        if index >= (count := checked(driver.cuDeviceGetCount())):
            raise LoweringError(f"there is no CUDA device {index}", f"choose one below {count}")
        gpu = core.Device(index)
        limits = gpu.properties
        self.device = Device(
            gpu.name,
            limits.max_threads_per_block,
            (limits.max_block_dim_x, limits.max_block_dim_y, limits.max_block_dim_z),
            limits.max_shared_memory_per_block_optin,
            limits.multiprocessor_count,
        )
        self.target: Target = cuda_target(gpu.name, *gpu.compute_capability)
        self.identity = self.name, gpu.name, self.target.cpu
        self._context = Context(index)
        with self._context:
            self._timeline = Timeline(self._context)

    def compile(self, module: Module, options: Options) -> bytes:
        """PTX. The driver has a cache of its own for the machine code."""
        from irpasses.pipeline import emit

        return emit(module, "ptx", target=self.target)

    def load(self, code: bytes, entry: TunedEntry, slots: Sequence[Slot]) -> Executable:
        symbol = kernel_symbol(entry.symbol, "ptx")
        with self._context:
            try:
                kernel = core.ObjectCode.from_ptx(code).get_kernel(symbol)
            except Exception as error:  # only its newest releases export the class
                cause = f"the driver of {self.device.name} could not load '{entry.of}': {error}"
                raise LoweringError(cause, "update the driver, or report this with the input") from None
        variable_bytes = json.loads(code.rpartition(VARIABLES_NOTE)[2])[symbol]
        return CudaExecutable(kernel, slots, variable_bytes, self._timeline, self.device.local_mem_size)

    def elapsed(self, event: Event) -> int | None:
        return event.elapsed()

    def is_capturing(self, arrays: Sequence[ArrayUse], owners: Sequence[Any]) -> bool:
        return streams.is_capturing(streams.stream_finder(arrays, self._context.device)(owners)[0])

    def copy(self, address: int, size: int, owner: Any) -> tuple[int, Any]:
        copy = Copy(self._context, address, size)
        return copy.address, copy

    def transfer(self, address: int, host: Any, owner: Any, to_host: bool) -> None:
        with self._context:
            checked(driver.cuCtxSynchronize())
            if to_host:
                checked(driver.cuMemcpyDtoH(host.ctypes.data, address, host.size))
            else:
                checked(driver.cuMemcpyHtoD(address, host.ctypes.data, host.size))
            checked(driver.cuCtxSynchronize())
