"""Checks our own output. It trusts nothing that the passes before it noted, only the IR that they wrote."""

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.conflicts import SharedAccesses, Step, unordered_conflicts
from irpasses.analysis.effects import CallKind, accesses_of, kind_of
from irpasses.analysis.flat import FlatKernel, flat_kernels, is_per_item
from irpasses.analysis.points_to import PointsTo, is_private
from irpasses.analysis.uniformity import varying_values
from irpasses.errors import LoweringError
from irpasses.ir import Block, Instruction, Module, Value
from irpasses.ir.source import place_of
from irpasses.ir.types import holds_pointer
from irpasses.ir.walks import reachable
from irpasses.passes import Pass
from irpasses.pfwi.descriptions import barrier_of, describe

_REPORT = "report this as a bug in sycl-lower, with the input"


class CheckLowering(Pass):
    """Refuse an unordered conflict, a divergent barrier, a repeated side effect or a leaked private pointer."""

    name = "check-lowering"

    def apply(self, module: Module) -> None:
        for kernel in flat_kernels(module):
            checker = _Checker(kernel)
            checker.check_control_flow()
            checker.check_private_memory()
            checker.check_conflicts()


class _Checker:
    def __init__(self, kernel: FlatKernel) -> None:
        self.kernel = kernel
        self.flow = ControlFlow(kernel.function)
        self.points_to = PointsTo(kernel)

    def _error(self, instruction: Instruction | None, cause: str, remedy: str = _REPORT) -> LoweringError:
        return LoweringError(cause, remedy, place_of(self.kernel.module, self.kernel.function, instruction))

    def _leader_only_values(self) -> set[Value]:
        """The values that only the leader computes, and the phis that merge them."""
        kernel = self.kernel
        values: set[Value] = {i for block in kernel.leader_blocks for i in block.instructions}
        values |= {phi for guard in kernel.guards for phi in guard.successors[1].phis}
        return set(reachable(values, kernel.function.users().__getitem__))

    def check_control_flow(self) -> None:
        kernel = self.kernel
        leader_only = self._leader_only_values()
        differing = varying_values(kernel, self.points_to) | leader_only
        branches = [block for block in self.flow.order if block in kernel.guards or block.terminator in differing]
        divergent = self.flow.controlled_by(branches) | kernel.leader_blocks
        for instruction in kernel.function.instructions():
            kind = kind_of(kernel.module, instruction)
            if instruction in kernel.regions or kind in (CallKind.BARRIER, CallKind.ASYNC_COPY, CallKind.ASYNC_WAIT):
                if instruction.block in divergent:
                    raise self._error(instruction, "a barrier or an item region stands in divergent control flow")
                if instruction in leader_only:
                    raise self._error(instruction, "items use a value that only the leader has computed")
            elif instruction.block not in kernel.leader_blocks and self.points_to.is_side_effect(instruction):
                raise self._error(instruction, "every item would repeat a side effect of group code")
            elif (
                instruction.block not in kernel.leader_blocks
                and instruction in leader_only
                and accesses_of(kernel.module, instruction)
            ):
                raise self._error(instruction, "items access memory with a value that only the leader has computed")

    def check_private_memory(self) -> None:
        kernel, points_to = self.kernel, self.points_to
        replicated = {variable for variable in kernel.variables if not is_per_item(variable)}
        for instruction in kernel.item_code:
            if not replicated.isdisjoint(points_to.written(instruction)):
                raise self._error(instruction, "an item writes its own copy of a group variable")
        for instruction in kernel.group_code:
            accesses = accesses_of(kernel.module, instruction)
            if instruction.opcode == "store" and holds_pointer(instruction.stored_value.type):
                stored = set(points_to.named(instruction.stored_value))
            elif kind_of(kernel.module, instruction) is CallKind.COPY:
                stored = {
                    held
                    for source in points_to.named(accesses[1].pointer)
                    if is_private(source)
                    for held in points_to.contents.get(source, ())
                }
            else:
                continue
            if any(map(is_private, stored)) and not all(map(is_private, points_to.written(instruction))):
                raise self._error(
                    instruction,
                    "the address of an item's private storage is stored where other items can load it",
                    "capture the object in the region's lambda instead of keeping its address in a shared variable",
                )

    def check_conflicts(self) -> None:
        accesses = SharedAccesses(self.kernel, self.points_to)
        steps: dict[Block, list[Step]] = {
            block: [step for i in block.instructions if (step := barrier_of(i) or accesses.of(i))]
            for block in self.flow.order
        }
        for conflict in unordered_conflicts(self.flow, steps):
            raise self._error(
                conflict.later.instruction, f"no barrier orders a conflict: {describe(self.kernel, conflict)}"
            )
