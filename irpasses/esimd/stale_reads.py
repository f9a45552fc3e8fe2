"""Gives a read of a pin registers of its own where its value must outlive a write to the pin."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from irpasses.analysis.calls import CallGraph
from irpasses.esimd.hazards import Hazards
from irpasses.esimd.inlining import Inliner, may_inline
from irpasses.esimd.intrinsics import emit_vload, emit_vstore, loaded_pin, stored_pin
from irpasses.esimd.markers import has_width
from irpasses.esimd.pins import ANYWHERE, Pin, find_pins, is_lane, mark_pin, quoted, read_pin
from irpasses.hardware.register_files import REGISTER_FILES
from irpasses.ir import (
    VOID,
    Attributes,
    Builder,
    Call,
    Constant,
    Function,
    GlobalVariable,
    Instruction,
    Module,
    Type,
    Value,
    VectorType,
)
from irpasses.ir.layout import round_up
from irpasses.ir.loop_hints import force_unrolling
from irpasses.ir.names import qualified_name
from irpasses.ir.source import place_of
from irpasses.ir.types import scalar_of
from irpasses.passes import Pass

_BUILT_IN = ("llvm.", "__esimd_", "__spirv_", "__devicelib_")
_REGISTER_BYTES = min(file.width for file in REGISTER_FILES.values())


class RepairStaleReads(Pass):
    """Copy a value that is read from a pin and used after the pin is written.

    %old = vload @pin           %read = vload @pin
    vstore %y, @pin       =>    vstore %read, @pin.copy;  %old = vload @pin.copy
    use %old                    vstore %y, @pin;  use %old

    Where only a smaller value that is computed from the read outlives the write, that value is copied instead.
    """

    name = "esimd-stale-reads"

    def apply(self, module: Module) -> None:
        if not find_pins(module):
            return
        _inline_around_hazards(module)
        facts = _Facts(module)
        for function in module.mentioning(facts.pins):
            self._copy(module, function, _cheapest_copies(facts, function))
        facts = _Facts(module)
        for function in module.mentioning(facts.copies):
            hazards = facts.hazards(function)
            # Only a later iteration can overwrite a copy. The loop's phi keeps the value apart, until it is unrolled.
            for load in filter(facts.is_copy, hazards.stale):
                for loop in hazards.flow.loops:
                    if load.block in loop.blocks:
                        force_unrolling(module, hazards.flow.back_edges(loop), "disable")

    def _copy(self, module: Module, function: Function, values: dict[Instruction, str]) -> None:
        copies: dict[Value, Value] = {}
        for value, pin in values.items():
            copy, builder = _add_copy(module, pin, value.type), Builder(value)
            original = builder.insert(value.copy())
            original.name = ""
            emit_vstore(module, builder, copy, builder.cast("bitcast", original, copy.type))
            copies[value] = builder.cast("bitcast", emit_vload(module, builder, copy, value.name), value.type)
            message = f"a value read from pin {quoted(pin)} may be used after the pin is written, so it is copied"
            self.remark(place_of(module, function, value), message)
        function.erase(values)
        function.replace_uses(copies)


class _Facts:
    """Which pins each call may write."""

    def __init__(self, module: Module) -> None:
        self.module, self.pins, self._graph = module, find_pins(module), CallGraph(module)
        self._accesses = [(function, call) for function in module.mentioning(self.pins) for call in function.calls()]
        self._written: dict[str, set[str]] = {}
        self._stores: dict[Function, set[str]] = defaultdict(set)
        for function, call in self._accesses:
            if pin := stored_pin(call):
                self._stores[function].add(pin)

    def hazards(self, function: Function, derived: Mapping[Instruction, Iterable[str]] | None = None) -> Hazards:
        return Hazards(function, self._written_by, self._is_opaque, derived)

    def is_copy(self, read: Instruction) -> bool:
        return loaded_pin(read) in self.copies

    @cached_property
    def copies(self) -> set[str]:
        """A copy is a pin without an offset whose only accesses are a write and the read right after it."""
        accesses: dict[str, list[Call]] = {name: [] for name, pin in self.pins.items() if pin.offset == ANYWHERE}
        for _, call in self._accesses if accesses else ():
            accesses.get(loaded_pin(call) or stored_pin(call) or "", []).append(call)
        return {
            name
            for name, calls in accesses.items()
            if len(calls) == 2 and stored_pin(calls[0]) and loaded_pin(calls[1]) and calls[0].following is calls[1]
        }

    def _is_opaque(self, call: Call) -> bool:
        return not self._is_built_in(call.callee)

    def _is_built_in(self, name: str) -> bool:
        callee = self.module.functions.get(name)
        if callee is None or not callee.is_declaration:
            return False
        return callee.attributes.get("memory") == "(none)" or qualified_name(name).startswith(_BUILT_IN)

    def _written_by(self, call: Call) -> Iterable[str]:
        if call.callee not in self._written:
            self._written[call.callee] = self._find_written(call.callee)
        return self._written[call.callee]

    def _find_written(self, callee: str) -> set[str]:
        """Code in other files may write the pins that it can name. No function whose address is taken uses a pin."""
        functions = self.module.functions
        roots = [callee] if callee in functions else []
        reached = [functions[name] for name in self._graph.reachable(roots) if name in functions]
        written = {pin for function in reached for pin in self._stores[function]}
        if any(function.is_declaration and not self._is_built_in(function.name) for function in reached):
            written |= {name for name, pin in self.pins.items() if pin.variable.linkage not in ("internal", "private")}
        return written


def _cheapest_copies(facts: _Facts, function: Function) -> dict[Instruction, str]:
    """The values to copy, each with its pin: the reads at risk, or what is computed from them if that takes less."""
    layout = facts.module.layout

    def at_risk(hazards: Hazards) -> list[Instruction]:
        found = {*hazards.stale, *hazards.escaping}
        return [value for value in function.instructions() if value in found and not facts.is_copy(value)]

    def registers(values: list[Instruction]) -> int:
        return sum(round_up(layout.size_of(value.type), _REGISTER_BYTES) for value in values)

    hazards = facts.hazards(function)
    values = at_risk(hazards)
    smaller = {
        value: pins
        for value, pins in hazards.computed_from(values).items()
        if is_lane(scalar_of(value.type)) and layout.size_of(value.type) < max(facts.pins[pin].size for pin in pins)
    }
    if smaller:
        values = min(values, at_risk(facts.hazards(function, smaller)), key=registers)
    return {value: loaded_pin(value) or smaller[value][0] for value in values}


def _inline_around_hazards(module: Module) -> None:
    """Two calls of one function would share its copy once the back end has inlined them, so inline it first.

    And what a callee does with a value is only guessed, so inline callees before spending registers on a copy.
    """

    def is_wanted(call: Call) -> bool:
        return may_inline(module.functions[call.callee]) and not has_width(module.functions[call.callee])

    while True:
        facts, inliner = _Facts(module), Inliner(module)
        for function in module.mentioning(facts.pins):
            if function.is_discardable and inliner.is_inlined_everywhere(function):
                continue  # the next round sees it as part of its callers
            hazards = facts.hazards(function)
            if not all(map(facts.is_copy, hazards.stale)):
                inliner.choose_all(function, is_wanted)
            if hazards.escaping and not (has_width(function) and _is_entered_once(inliner, function)):
                inliner.choose_calls_of(function)
        if not inliner.run():
            return


def _is_entered_once(inliner: Inliner, function: Function) -> bool:
    """As the body of a kernel is. Its copies are then its own, and it can keep its width."""
    mentions = sum(caller.references().count(function.name) for caller in inliner.callers(function))
    return mentions == 1 and function.return_type == VOID


def _add_copy(module: Module, pin: str, type_: Type) -> Pin:
    vector = type_ if isinstance(type_, VectorType) else VectorType(1, type_)
    variable = GlobalVariable(f"{pin}.copy", vector, Constant(vector, "zeroinitializer"), keywords=["internal"])
    variable.placement = Attributes(align=f" {module.layout.align_of(vector)}")
    mark_pin(variable, ANYWHERE)
    return read_pin(module, module.add_global(variable))
