"""Propagates group scope to callers, and refuses nested, recursive and indirectly called regions."""

from irpasses.analysis.calls import CallGraph
from irpasses.analysis.dpcpp import is_exported
from irpasses.analysis.flat import DIMENSIONS, GROUP_SCOPE, ITEM_SCOPE, REGION
from irpasses.errors import LoweringError, NeedsLinking
from irpasses.ir import Call, Function, Module
from irpasses.ir.source import display_name, place_of
from irpasses.ir.symbols import remove_unused
from irpasses.ir.values import globals_in
from irpasses.passes import Pass
from irpasses.scopes import library


class SpreadScopes(Pass):
    """Mark as group code every function and kernel that leads to group code or to an item region.

    kernel -> helper -> parallel_for_work_item    =>    kernel and helper get !work_group_scope
    """

    name = "spread-scopes"

    def apply(self, module: Module) -> None:
        regions = [function.name for function in module.functions.values() if REGION in function.metadata]
        marked = [function.name for function in module.definitions() if GROUP_SCOPE in function.metadata]
        if not regions and not marked:
            return
        graph = CallGraph(module)
        reaching_region = graph.reaching(regions)
        openers = [function for function in module.functions.values() if function.name in reaching_region]
        _check_variables(module, reaching_region)
        recursive = graph.recursive()
        for function in openers:
            _check_opener(module, function, reaching_region, recursive)
        self._drop_exported(module, graph, openers)
        reaching_group_code = graph.reaching(marked)
        for kernel in module.kernels():
            if kernel.name in reaching_region | reaching_group_code and not _is_nd_range_kernel(kernel):
                kernel.metadata.setdefault(GROUP_SCOPE, "!{}")
                dimensions = max(map(library.group_dimensions, graph.reachable([kernel.name])))
                if kernel.attributes.string(DIMENSIONS) is None:
                    kernel.attributes.set_string(DIMENSIONS, str(dimensions or 3))
        for function in openers:
            if REGION not in function.metadata:
                function.metadata.setdefault(GROUP_SCOPE, "!{}")

    def _drop_exported(self, module: Module, graph: CallGraph, openers: list[Function]) -> None:
        """Lowering inlines these functions into kernels, so a caller in another file would find nothing to call."""
        used = set(graph.reachable(kernel.name for kernel in module.kernels()))
        for function in openers:
            is_for_others = function.name not in used or is_exported(function)
            is_plain = not (function.is_kernel or function.is_discardable or REGION in function.metadata)
            if is_for_others and is_plain and not self.options.whole_program:
                raise NeedsLinking(
                    f"'{display_name(function.name)}' opens an item region and may be called from another file",
                    NeedsLinking.REMEDY,
                    place_of(module, function),
                )
        remove_unused(module, [function.name for function in openers if function.name not in used])


def _is_nd_range_kernel(kernel: Function) -> bool:
    """Whether the kernel is handed an `nd_item` or an `item`."""
    return GROUP_SCOPE not in kernel.metadata and (
        kernel.attributes.string(DIMENSIONS) is not None
        or any(library.builds_kernel_parameter(n) and not library.group_dimensions(n) for n in kernel.references())
    )


def _indirect(name: str, place: str) -> LoweringError:
    return LoweringError(
        f"the address of '{display_name(name)}' is taken, so an indirect call could reach an item region",
        "call it directly, or through a template or a lambda, not through a function pointer or a virtual function",
        place,
    )


def _check_variables(module: Module, reaching_region: set[str]) -> None:
    for variable in module.globals.values():
        if variable.name in reaching_region and not variable.name.startswith("llvm."):
            name = next(name for name in variable.references() if name in reaching_region)
            raise _indirect(name, place_of(module, module.functions.get(name)))


def _check_opener(module: Module, function: Function, reaching_region: set[str], recursive: set[str]) -> None:
    name = display_name(function.name)
    if function.is_declaration:
        raise LoweringError(
            f"'{name}' opens an item region but has no body",
            "give IR that defines it",
            place_of(module, function),
        )
    if reaching_region.isdisjoint(function.references()):
        return
    for instruction in function.instructions() if function.may_take_address(reaching_region) else ():
        for operand in instruction.operands[:-1] if isinstance(instruction, Call) else instruction.operands:
            for ref in globals_in(operand):
                if ref.name in reaching_region:
                    raise _indirect(ref.name, place_of(module, function, instruction))
    if REGION in function.metadata or ITEM_SCOPE in function.metadata:
        raise LoweringError(
            "an item region is nested inside another item region",
            "close the outer parallel_for_work_item before opening the next, or use a plain loop",
            _innermost_place(module, function, reaching_region),
        )
    if function.name in recursive:
        raise LoweringError(
            f"recursion through '{name}' reaches an item region",
            "turn the recursion into a loop",
            _place_of_call(module, function, reaching_region),
        )
    if function.is_kernel and _is_nd_range_kernel(function):
        raise LoweringError(
            "parallel_for_work_item is used in a kernel that is not hierarchical",
            "launch the kernel with parallel_for_work_group",
            _place_of_call(module, function, reaching_region),
        )


def _place_of_call(module: Module, function: Function, callees: set[str]) -> str:
    return place_of(module, function, next(call for call in function.calls() if call.callee in callees))


def _innermost_place(module: Module, function: Function, reaching_region: set[str]) -> str:
    """Where item code, starting from `function`, opens the inner region."""
    seen = {function.name}
    while True:
        call = next(call for call in function.calls() if call.callee in reaching_region)
        callee = module.functions[call.callee]
        if REGION in callee.metadata or callee.name in seen:
            return place_of(module, function, call)
        seen.add(callee.name)
        function = callee
