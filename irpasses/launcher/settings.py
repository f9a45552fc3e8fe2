"""The launcher's own options."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from irpasses.passes import Device


class Settings(NamedTuple):
    device: "Device | None"
    group_size: tuple[int, ...] | None
    remarks: bool
    gpu: str
    allows_unlowered: bool = False
