"""What `sycl::kernel::get_info` and `get_backend_info` tell."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from irpasses.errors import LoweringError
from irpasses.runtime.backend import BackendName
from irpasses.runtime.errors import UnsupportedQueryError
from irpasses.runtime.placement import Placement
from irpasses.runtime.signature import Signature
from irpasses.runtime.sizes import Size, as_size

if TYPE_CHECKING:
    from irpasses.runtime.backends.opencl.queries import OpenCLKernel


class KernelInfo:
    """Queries take an OpenCL device or queue as `on`; the default is where host arrays run. Sizes are in SYCL's order.

    What only an OpenCL driver can tell opens OpenCL.
    """

    _placement: Placement
    _signature: Signature
    _open_in_opencl: Callable[[], "OpenCLKernel"]

    @cached_property
    def _opencl(self) -> "OpenCLKernel":
        return self._open_in_opencl()

    @property
    def backend(self) -> BackendName:
        """The back end that runs a call with host arrays."""
        return self._placement.default.name

    @property
    def native(self) -> Any:
        """The untuned form, as a `pyopencl.Kernel`."""
        return self._opencl.native

    @property
    def queue(self) -> Any:
        return self._placement.opencl.queue

    @property
    def context(self) -> Any:
        return self._placement.opencl.context

    @property
    def name(self) -> str:
        return self._signature.symbol

    @property
    def dimensions(self) -> int | None:
        """None where the IR does not tell."""
        return self._signature.dimensions

    @property
    def num_args(self) -> int:
        """The number of OpenCL arguments, which counts each field of a struct."""
        return len(self._signature.slots)

    @property
    def attributes(self) -> str:
        if self.backend == "opencl":
            return self._opencl.attributes()
        required = self._signature.required_size
        return f"reqd_work_group_size({','.join(map(str, required))})" if required else ""

    def backend_info(self, key: Any) -> Any:
        """The answer of `clGetKernelInfo` for a `pyopencl.kernel_info`."""
        return self._driver.kernel_info(key)

    def work_group_size(self, on: Any = None) -> int:
        """The most items that a group can have."""
        return int(self._group_info("WORK_GROUP_SIZE", on, self._placement.default.device.max_work_group_size))

    def preferred_work_group_size_multiple(self, on: Any = None) -> int:
        if self._asks_opencl(on):
            return int(self._driver.group_info("PREFERRED_WORK_GROUP_SIZE_MULTIPLE", on))
        target = self._placement.default.target
        return target.vector_bytes // 4 if target.is_native else target.warp_size

    def compile_work_group_size(self, on: Any = None) -> tuple[int, ...]:
        """The group size that the source requires; zeros if it names none."""
        size = self._group_info("COMPILE_WORK_GROUP_SIZE", on, self._signature.required_size or (0, 0, 0))
        return tuple(reversed(size))

    def global_work_size(self, on: Any = None) -> tuple[int, ...]:
        """Only custom devices and built-in kernels have one."""
        return tuple(reversed(self._driver.group_info("GLOBAL_WORK_SIZE", on)))

    def private_mem_size(self, on: Any = None) -> int:
        return int(self._group_info("PRIVATE_MEM_SIZE", on, self._signature.private_bytes))

    def local_mem_size(self, on: Any = None) -> int:
        """The bytes of local memory that a group needs, apart from local arguments."""
        return self._driver.local_bytes(on) if self._asks_opencl(on) else self._signature.local_bytes

    def max_num_sub_groups(self, on: Any = None) -> int:
        if own := self._own_sub_group_size(on):
            return -(-self.work_group_size(on) // own)
        return self._driver.sub_group_info("MAX_NUM_SUB_GROUPS", on)

    def compile_num_sub_groups(self, on: Any = None) -> int:
        return self._driver.sub_group_info("COMPILE_NUM_SUB_GROUPS", on)

    def max_sub_group_size(self, group_size: Size, on: Any = None) -> int:
        """The size of the largest sub-group in a group of `group_size`."""
        size = as_size("group_size", group_size, None, 1)
        return self._own_sub_group_size(on) or self._driver.sub_group_info("MAX_SUB_GROUP_SIZE_FOR_NDRANGE", on, size)

    def max_num_work_groups(self, group_size: Size, local_bytes: int = 0, on: Any = None) -> int:
        """How many groups can run at once, each with `local_bytes` of local arguments; 0 if not even one fits.

        A CPU runs one group at a time on each compute unit; for other devices it is unknown.
        """
        backend, items = self._placement.default, math.prod(as_size("group_size", group_size, None, 1))
        device, tuning = self._driver.describe(on) if self._asks_opencl(on) else (backend.device, backend.tuning)
        if items > self.work_group_size(on) or self.local_mem_size(on) + local_bytes > device.local_mem_size:
            return 0
        if tuning != "cpu":
            cause = f"{device.name.strip()} cannot answer 'how many groups run at once': only a CPU can"
            raise UnsupportedQueryError(cause, "ask on another device")
        return device.max_compute_units

    def _own_sub_group_size(self, on: Any) -> int:
        """0 if the driver makes the sub-groups."""
        return self._driver.sub_group_size if self._asks_opencl(on) else self._placement.default.target.sub_group_size

    def _asks_opencl(self, on: Any) -> bool:
        return on is not None or self.backend == "opencl"

    def _group_info(self, name: str, on: Any, without_opencl: Any) -> Any:
        return self._driver.group_info(name, on) if self._asks_opencl(on) else without_opencl

    @property
    def _driver(self) -> "OpenCLKernel":
        try:
            return self._opencl
        except LoweringError as error:
            raise UnsupportedQueryError(f"only OpenCL can answer this, but {error.cause}", error.remedy) from None
