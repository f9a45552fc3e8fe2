"""Refuses the calls of group code that the leader cannot make alone."""

from irpasses.analysis.calls import CallGraph
from irpasses.analysis.effects import MADE_BY_ALL, CallKind, kind_of, kind_of_builtin
from irpasses.analysis.flat import FlatKernel, flat_kernels
from irpasses.analysis.points_to import PointsTo, is_private
from irpasses.errors import LoweringError, NeedsLinking
from irpasses.ir import Call, Instruction, Module
from irpasses.ir.source import display_name, place_of
from irpasses.ir.walks import reachable
from irpasses.passes import Pass
from irpasses.scopes import library


class RefuseHiddenRegions(Pass):
    """Refuse group code that hands a `group` or a `private_memory` to a function whose body is not in view."""

    name = "refuse-hidden-regions"

    def apply(self, module: Module) -> None:
        for kernel in flat_kernels(module):
            calls = [i for i in kernel.group_code if isinstance(i, Call) and kind_of(module, i) is CallKind.UNKNOWN]
            _check_leader_calls(kernel, calls)
            points_to = PointsTo(kernel) if calls else None
            for call in calls:
                callee = module.functions.get(call.callee)
                if points_to and (not callee or callee.is_declaration) and _hands_group_state(points_to, call):
                    name = f"'{display_name(call.callee)}'" if callee else "an indirect call"
                    raise NeedsLinking(
                        f"group code hands a group or a private_memory to {name}, whose body is not in view "
                        "and may open an item region",
                        NeedsLinking.REMEDY,
                        place_of(module, kernel.function, call),
                    )


def _check_leader_calls(kernel: FlatKernel, calls: list[Call]) -> None:
    """The leader alone makes these calls, so it would wait for ever in one that needs the other items."""
    module = kernel.module
    defined = [call for call in calls if (callee := module.functions.get(call.callee)) and not callee.is_declaration]
    if not defined:
        return
    builtins = [function.name for function in module.functions.values() if function.is_declaration]
    waiting = CallGraph(module).reaching(name for name in builtins if kind_of_builtin(name) in MADE_BY_ALL)
    for call in defined:
        if call.callee in waiting:
            raise LoweringError(
                f"group code calls '{display_name(call.callee)}', which holds a barrier or a collective "
                "and cannot be inlined",
                "make it neither recursive nor variadic, or move the barrier or collective to its caller",
                place_of(module, kernel.function, call),
            )


def _hands_group_state(points_to: PointsTo, call: Call) -> bool:
    handed = (storage for argument in call.arguments for storage in points_to.named(argument))
    reached = reachable(handed, lambda storage: filter(is_private, points_to.contents.get(storage, ())))
    types = [storage.element_type for storage in reached if isinstance(storage, Instruction) and storage.element_type]
    return library.takes_group_state(call.callee) or any(map(library.holds_group_state, types))
