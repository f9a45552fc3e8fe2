"""Further entry points of a kernel, and the attributes from which a runtime learns how to launch them."""

import re
from typing import NamedTuple

from irpasses.analysis.flat import ENTRY_OF
from irpasses.ir import Function, Module

_GROUP_SIZE, _LAUNCH_SIZE = "sycl-lower-group-size", "sycl-lower-launch-size"
_BATCH, _GROUPS_PER_UNIT = "sycl-lower-batch", "sycl-lower-groups-per-unit"


class Entry(NamedTuple):
    """Does the work of the kernel `of` at one group size. Sizes are in OpenCL's order, and three long."""

    of: str
    group_size: tuple[int, ...]
    launch_size: tuple[int, ...]
    batch: int = 1
    """How many groups along x each launched group runs. Their number must be a multiple of it."""
    groups_per_unit: int = 0
    """On a GPU it gains only with at least this many groups for each compute unit."""

    @property
    def symbol(self) -> str:
        batch = f"_by{self.batch}" if self.batch > 1 else ""
        return f"{re.sub(r'[^A-Za-z0-9_]', '_', self.of)}__{'x'.join(map(str, self.group_size))}{batch}"

    @staticmethod
    def read(kernel: Function) -> "Entry | None":
        def numbers(key: str, default: str = "") -> tuple[int, ...]:
            return tuple(map(int, (kernel.attributes.string(key) or default).split(",")))

        if not (of := kernel.attributes.string(ENTRY_OF)):
            return None
        return Entry(
            of, numbers(_GROUP_SIZE), numbers(_LAUNCH_SIZE), numbers(_BATCH, "1")[0], numbers(_GROUPS_PER_UNIT, "0")[0]
        )

    def write(self, module: Module, function: Function, kernel: Function) -> None:
        """Make `function` this entry point of `kernel`."""
        function.keywords = list(kernel.keywords)
        function.attributes.set_string(ENTRY_OF, self.of)
        function.attributes.set_string(_GROUP_SIZE, ",".join(map(str, self.group_size)))
        function.attributes.set_string(_LAUNCH_SIZE, ",".join(map(str, self.launch_size)))
        function.attributes.set_string(_BATCH, str(self.batch))
        function.attributes.set_string(_GROUPS_PER_UNIT, str(self.groups_per_unit))
        function.metadata.pop("work_group_size_hint", None)
        function.metadata["reqd_work_group_size"] = module.metadata.add_tuple(*(f"i32 {n}" for n in self.launch_size))
