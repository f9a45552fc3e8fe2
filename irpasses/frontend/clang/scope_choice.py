"""Lets the header's group algorithms be item regions in group code, and code with barriers elsewhere."""

from irpasses.analysis.calls import CallGraph
from irpasses.analysis.flat import GROUP_SCOPE
from irpasses.ir import Builder, Function, Module, integer
from irpasses.ir.edit import drop_unreachable_blocks
from irpasses.ir.symbols import redirect, remove_unused
from irpasses.passes import Pass
from irpasses.scopes.implicit_regions import callers_of
from irpasses.transforms.cloning import clone_function

_QUESTION = "__sycl_lower_in_group_code"


class ChooseScopes(Pass):
    """Answer each `__sycl_lower_in_group_code()`, in a copy of the function if both kinds of code call it.

    f() { if (in_group_code()) a(); else b(); }    =>    f() { a(); }    f.for_items() { b(); }
    """

    name = "choose-scopes"

    def apply(self, module: Module) -> None:
        if _QUESTION not in module.functions:
            return
        graph = CallGraph(module)
        reaching = graph.reaching([_QUESTION])
        asking = [function.name for function in module.definitions() if function.name in reaching]
        set_aside = {name for name in asking if callers_of(module, graph, module.functions[name])}
        roots = [kernel.name for kernel in module.kernels() if GROUP_SCOPE in kernel.metadata]
        of_groups = set(graph.reachable(roots, stop=set_aside.__contains__)) - set_aside
        item_code = [module.functions[name] for name in asking if name not in of_groups]
        of_items = set(graph.reachable(function.name for function in item_code))
        copies = {
            name: clone_function(module, module.functions[name], f"{name}.for_items")
            for name in asking
            if name in of_groups and name in of_items
        }
        for function in [*item_code, *copies.values()]:
            redirect(function, {name: copy.ref for name, copy in copies.items()})
        for function in module.mentioning([_QUESTION]):
            _answer(function, function.name in of_groups)
        remove_unused(module, [_QUESTION, *(f.name for f in module.definitions() if f.is_discardable)])


def _answer(function: Function, is_group_code: bool) -> None:
    """Spread-scopes must not see the regions of the other branch, so it goes at once."""
    questions = [call for call in function.calls() if call.callee == _QUESTION]
    for block in function.blocks:
        branch = block.terminator
        if branch.opcode == "br" and branch.operands[0] in questions:
            Builder(branch).jump(block.successors[not is_group_code])
            branch.erase()
    function.replace({call: integer(call.type, is_group_code) for call in questions})
    drop_unreachable_blocks(function)
