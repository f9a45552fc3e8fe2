"""Tells processors apart without LLVM, which a cached build does not load."""

from functools import cache
from itertools import takewhile

_LASTING = ("vendor_id", "cpu family", "model", "flags", "Features", "CPU ")
"""Other lines, such as the clock rate, change while the machine runs."""


@cache
def cpu_identity() -> str:
    """The model and the instruction sets of the first core."""
    with open("/proc/cpuinfo", errors="replace") as lines:
        return "".join(line for line in takewhile(str.strip, lines) if line.startswith(_LASTING))
