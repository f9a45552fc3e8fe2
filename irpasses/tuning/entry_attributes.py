"""The attributes from which a runtime learns how to launch a further entry point."""

from irpasses.analysis.flat import ENTRY_OF
from irpasses.ir import Function, Module
from irpasses.spmd.entries import TunedEntry

_GROUP_SIZE, _LAUNCH_SIZE = "sycl-lower-group-size", "sycl-lower-launch-size"
_BATCH, _GROUPS_PER_UNIT = "sycl-lower-batch", "sycl-lower-groups-per-unit"
_SCHEDULE, _ROUNDS_UP, _RIVAL = "sycl-lower-schedule", "sycl-lower-rounds-up", "sycl-lower-rival"
_DROPPED = "sycl-lower-dropped-dimensions"


def read_entries(module: Module) -> tuple[TunedEntry, ...]:
    return tuple(read_entry(kernel) for kernel in module.kernels() if kernel.attributes.string(ENTRY_OF))


def read_entry(kernel: Function) -> TunedEntry:
    def numbers(key: str, default: str = "") -> tuple[int, ...]:
        return tuple(map(int, (kernel.attributes.string(key) or default).split(",")))

    batch, groups_per_unit = numbers(_BATCH, "1")[0], numbers(_GROUPS_PER_UNIT, "0")[0]
    return TunedEntry(
        kernel.name,
        kernel.attributes.string(ENTRY_OF) or "",
        numbers(_GROUP_SIZE),
        numbers(_LAUNCH_SIZE),
        batch,
        groups_per_unit,
        kernel.attributes.string(_SCHEDULE) or "",
        kernel.attributes.string(_ROUNDS_UP) is not None,
        kernel.attributes.string(_RIVAL) is not None,
        numbers(_DROPPED, "0")[0],
    )


def write_entry(module: Module, entry: TunedEntry) -> None:
    function = module.functions[entry.symbol]
    function.keywords = list(module.functions[entry.of].keywords)
    function.attributes.set_string(ENTRY_OF, entry.of)
    function.attributes.set_string(_GROUP_SIZE, ",".join(map(str, entry.group_size)))
    function.attributes.set_string(_LAUNCH_SIZE, ",".join(map(str, entry.launch_size)))
    function.attributes.set_string(_BATCH, str(entry.batch))
    function.attributes.set_string(_GROUPS_PER_UNIT, str(entry.groups_per_unit))
    function.attributes.set_string(_SCHEDULE, entry.schedule)
    if entry.rounds_up:
        function.attributes.set_string(_ROUNDS_UP)
    if entry.is_rival:
        function.attributes.set_string(_RIVAL)
    if entry.dropped_dimensions:
        function.attributes.set_string(_DROPPED, str(entry.dropped_dimensions))
    function.metadata.pop("work_group_size_hint", None)
    function.metadata["reqd_work_group_size"] = module.metadata.add_tuple(*(f"i32 {n}" for n in entry.launch_size))
