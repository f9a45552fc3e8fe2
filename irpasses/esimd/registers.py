"""Checks the pins against the register file of a GPU."""

from itertools import combinations

from irpasses.analysis.calls import CallGraph
from irpasses.errors import LoweringError
from irpasses.esimd.pins import ANYWHERE, Pin, find_pins, quoted, span
from irpasses.hardware.register_files import REGISTER_FILES, RegisterFile
from irpasses.ir import Argument, Function, Module
from irpasses.ir.layout import round_up
from irpasses.ir.text.tokens import byval_type
from irpasses.ir.types import scalar_of
from irpasses.passes import Pass
from irpasses.spmd.geometry import Geometry

_MAX_FAULTS = 20
_FIRST_ARGUMENT_REGISTER = 2
_IMPLICIT_SIZES = (
    (Geometry.LOCAL_SIZE, Geometry.GLOBAL_ID, Geometry.GLOBAL_SIZE),
    (Geometry.GROUP_COUNT, Geometry.GLOBAL_SIZE),
)
"""The group size and the number of groups are hidden arguments, 12 bytes each, of a kernel that asks for these."""


class CheckRegisters(Pass):
    """Refuse pins that overlap, are misaligned, or lie outside the free registers; report the register map."""

    name = "esimd-registers"

    def apply(self, module: Module) -> None:
        pins = find_pins(module)
        if not pins:
            return
        file = REGISTER_FILES[self.options.gpu]
        graph = CallGraph(module)
        ends = {kernel.name: _arguments_end(module, graph, file, kernel) for kernel in module.kernels()}
        reserved = max(ends.values(), default=_FIRST_ARGUMENT_REGISTER * file.width + 8)
        owner = f"kernel {quoted(max(ends, key=ends.__getitem__))}" if ends else "every kernel"
        used = used_pins(module)
        ordered = sorted(pins.values(), key=lambda pin: (pin.offset == ANYWHERE, pin.offset))
        faults = [(fault, pin) for pin in ordered if (fault := _misplacement(file, reserved, owner, pin))]
        faults += overlaps(used)
        if faults:
            pin = faults[0][1]
            others = [other for other in used if other.offset != ANYWHERE and other.name != pin.name]
            cause = "\n  also: ".join(fault for fault, _ in faults[:_MAX_FAULTS])
            raise LoweringError(cause, _remedy(file, reserved, pin, others), pin.place)
        self.remark(module.source_filename, f"{file.gpu} {file.names(0, reserved)}: thread header and arguments")
        for pin in ordered:
            registers = "any" if pin.offset == ANYWHERE else file.names(pin.offset, pin.end)
            self.remark(pin.place, f"{file.gpu} {registers}: pin {pin}{'' if pin in used else ', unused'}")


def used_pins(module: Module) -> list[Pin]:
    pins = find_pins(module)
    names = {name for function in module.mentioning(pins) for name in function.references()}
    return [pin for name, pin in pins.items() if name in names]


def overlaps(pins: list[Pin]) -> list[tuple[str, Pin]]:
    """A description of each pair that shares bytes, with the higher of the two."""
    placed = sorted((pin for pin in pins if pin.offset != ANYWHERE), key=lambda pin: pin.offset)
    return [
        (f"pins {low} and {high} share {span(high.offset, min(low.end, high.end))}", high)
        for low, high in combinations(placed, 2)
        if high.offset < low.end
    ]


def _misplacement(file: RegisterFile, reserved: int, owner: str, pin: Pin) -> str | None:
    if pin.end > file.size:
        return f"pin {pin} does not fit in the {file.size} bytes of registers of {file.gpu}"
    if pin.offset == ANYWHERE:
        return None
    if pin.offset < reserved:
        return (
            f"pin {pin} lies in {file.names(0, reserved)} ({span(0, reserved)}), "
            f"which hold the thread header and the arguments of {owner}"
        )
    if pin.offset % file.width:
        return f"pin {pin} does not start at a register of {file.gpu}: its offset is no multiple of {file.width}"
    return None


def _remedy(file: RegisterFile, reserved: int, pin: Pin, others: list[Pin]) -> str:
    # The back end sends its end-of-thread message from the last registers.
    starts = range(round_up(reserved, file.width), file.size - 3 * file.width - pin.size + 1, file.width)
    free = [start for start in starts if all(o.end <= start or start + pin.size <= o.offset for o in others)]
    if not free:
        return f"make the pins smaller: {file.gpu} has no {pin.size} free bytes in a row for {quoted(pin.name)}"
    nearest = min(free, key=lambda start: abs(start - pin.offset))
    return (
        f"pin {quoted(pin.name)} at a free offset, such as {nearest} ({file.names(nearest, nearest + pin.size)}), "
        "or at 0 for any registers; offsets count bytes, and --gpu names the register file"
    )


def _arguments_end(module: Module, graph: CallGraph, file: RegisterFile, kernel: Function) -> int:
    """Arguments are aligned to their lanes, and start a new register rather than straddle two."""
    reached = " ".join(graph.reachable([kernel.name]))
    hidden = [(12, 4) for kinds in _IMPLICIT_SIZES if any(name in reached for kind in kinds for name in kind.value)]
    explicit = [_extent(module, argument) for argument in kernel.arguments]
    end = _FIRST_ARGUMENT_REGISTER * file.width
    for size, align in [*hidden, (8, 8), *explicit]:
        start = round_up(end, align)
        end = (round_up(start, file.width) if start % file.width + size > file.width else start) + size
    return end


def _extent(module: Module, argument: Argument) -> tuple[int, int]:
    """Its size and alignment in the registers."""
    type_ = byval_type(module, argument) or argument.type
    return module.layout.size_of(type_), min(module.layout.align_of(scalar_of(type_)), 8)
