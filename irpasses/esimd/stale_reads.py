"""Gives a read of a pin registers of its own where its value must outlive a write to the pin."""

from collections.abc import Iterable
from functools import cached_property

from irpasses.analysis.calls import CallGraph
from irpasses.esimd.hazards import Hazards
from irpasses.esimd.inlining import Inliner, may_inline
from irpasses.esimd.intrinsics import emit_vload, emit_vstore, loaded_pin, stored_pin
from irpasses.esimd.markers import has_width
from irpasses.esimd.pins import ANYWHERE, Pin, find_pins, mark_pin, quoted, read_pin
from irpasses.ir import VOID, Attributes, Builder, Call, Constant, Function, GlobalVariable, Module, Value
from irpasses.ir.loop_hints import force_unrolling
from irpasses.ir.names import qualified_name
from irpasses.ir.source import place_of
from irpasses.passes import Pass

_BUILT_IN = ("llvm.", "__esimd_", "__spirv_", "__devicelib_")


class RepairStaleReads(Pass):
    """Copy a value that is read from a pin and used after the pin is written.

    %old = vload @pin           %read = vload @pin
    vstore %y, @pin       =>    vstore %read, @pin.copy;  %old = vload @pin.copy
    use %old                    vstore %y, @pin;  use %old
    """

    name = "esimd-stale-reads"

    def apply(self, module: Module) -> None:
        if not find_pins(module):
            return
        _inline_around_hazards(module)
        facts = _Facts(module)
        for function in module.mentioning(facts.pins):
            hazards = facts.hazards(function)
            at_risk = {*hazards.stale, *hazards.escaping}
            self._copy(module, function, [c for c in function.calls() if c in at_risk and not facts.is_copy(c)])
        facts = _Facts(module)
        for function in module.mentioning(facts.pins):
            hazards = facts.hazards(function)
            # Only a later iteration can overwrite a copy. The loop's phi keeps the value apart, until it is unrolled.
            for load in filter(facts.is_copy, hazards.stale):
                for loop in hazards.flow.loops:
                    if load.block in loop.blocks:
                        force_unrolling(module, hazards.flow.back_edges(loop), "disable")

    def _copy(self, module: Module, function: Function, loads: list[Call]) -> None:
        copies: dict[Value, Value] = {}
        for load in loads:
            pin = read_pin(module, module.globals[loaded_pin(load) or ""])
            copy, builder = _add_copy(module, pin), Builder(load)
            emit_vstore(module, builder, copy, emit_vload(module, builder, pin))
            copies[load] = emit_vload(module, builder, copy, load.name)
            message = f"a value read from pin {quoted(pin.name)} may be used after the pin is written, so it is copied"
            self.remark(place_of(module, function, load), message)
        function.erase(loads)
        function.replace_uses(copies)


class _Facts:
    """Which pins each call may write."""

    def __init__(self, module: Module) -> None:
        self.module, self.pins, self._graph = module, find_pins(module), CallGraph(module)
        self._accesses = [call for function in module.mentioning(self.pins) for call in function.calls()]
        self._written: dict[str, set[str]] = {}

    def hazards(self, function: Function) -> Hazards:
        return Hazards(function, self._written_by, self._is_opaque)

    def is_copy(self, load: Call) -> bool:
        return load in self._copy_loads

    @cached_property
    def _copy_loads(self) -> set[Call]:
        """A copy is a pin without an offset whose only accesses are a write and the read right after it."""
        accesses: dict[str, list[Call]] = {name: [] for name, pin in self.pins.items() if pin.offset == ANYWHERE}
        for call in self._accesses:
            accesses.get(loaded_pin(call) or stored_pin(call) or "", []).append(call)
        return {
            calls[1]
            for calls in accesses.values()
            if len(calls) == 2 and stored_pin(calls[0]) and loaded_pin(calls[1]) and _are_adjacent(*calls)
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
        users = [
            function for function in reached if not self.pins.keys().isdisjoint(self._graph.callees[function.name])
        ]
        written = {pin for function in users for call in function.calls() if (pin := stored_pin(call))}
        if any(function.is_declaration and not self._is_built_in(function.name) for function in reached):
            written |= {name for name, pin in self.pins.items() if pin.variable.linkage not in ("internal", "private")}
        return written


def _are_adjacent(first: Call, second: Call) -> bool:
    instructions = first.block.instructions
    return instructions[instructions.index(first) + 1] is second


def _inline_around_hazards(module: Module) -> None:
    """Two calls of one function would share its copy once the back end has inlined them, so inline it first.

    And what a callee does with a value is only guessed, so inline callees before spending registers on a copy.
    """

    def is_wanted(call: Call) -> bool:
        return may_inline(module.functions[call.callee]) and not has_width(module.functions[call.callee])

    while True:
        facts, inliner = _Facts(module), Inliner(module)
        for function in module.mentioning(facts.pins):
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


def _add_copy(module: Module, pin: Pin) -> Pin:
    blank = Constant(pin.type, "zeroinitializer")
    variable = GlobalVariable(f"{pin.name}.copy", pin.type, blank, keywords=["internal"])
    variable.placement = Attributes(align=f" {module.layout.align_of(pin.type)}")
    mark_pin(variable, ANYWHERE)
    return read_pin(module, module.add_global(variable))
