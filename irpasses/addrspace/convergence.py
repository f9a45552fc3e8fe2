"""Keeps optimisers from moving the calls that all items must make together."""

from collections import defaultdict

from irpasses.analysis.effects import MADE_BY_ALL, kind_of_builtin
from irpasses.ir import Function, Module
from irpasses.ir.walks import reachable
from irpasses.passes import Pass


class MarkConvergent(Pass):
    """Mark barriers, collectives and their callers `convergent`, so that no optimiser moves them into branches."""

    name = "mark-convergent"

    def apply(self, module: Module) -> None:
        for function in module.functions.values():
            if function.is_declaration and kind_of_builtin(function.name) in MADE_BY_ALL:
                function.attributes["convergent"] = ""
        marked = [function for function in module.functions.values() if "convergent" in function.attributes]
        callers: dict[str, list[Function]] = defaultdict(list)
        for function in module.definitions() if marked else ():
            for name in () if "convergent" in function.attributes else function.references():
                callers[name].append(function)
        for caller in reachable(marked, lambda callee: callers[callee.name])[len(marked) :]:
            caller.attributes["convergent"] = ""
            caller.attributes.discard("nosync")
