"""Finds out where generic pointers point, across calls."""

from collections.abc import Sequence

from irpasses.addrspace.narrow import narrow
from irpasses.addrspace.pointer_spaces import PointsTo
from irpasses.analysis.dpcpp import is_from_dpcpp
from irpasses.analysis.flat import is_lowered
from irpasses.ir import Builder, Call, Function, Module, PointerType, Space, Value, llvm
from irpasses.ir.pointers import GENERIC
from irpasses.ir.symbols import remove_unused
from irpasses.ir.types import holds_pointer
from irpasses.passes import Pass
from irpasses.transforms.cloning import clone_function

Signature = tuple[int | None, ...]
"""For each parameter, the named space that it changes to."""


class InferAddressSpaces(Pass):
    """Turn generic pointers into global, local and private ones, cloning functions for the spaces they are given.

    call @f(addrspacecast ptr addrspace(3) %p)    =>    call @f.local(ptr addrspace(3) %p)
    """

    name = "infer-address-spaces"

    def apply(self, module: Module) -> None:
        functions = [function for function in _ours_to_narrow(module) if _has_generic(function)]
        names = [function.name for function in functions]
        if spilling := [function.name for function in functions if _spills_pointers(function)]:
            llvm.run_passes(module, ["sroa"], spilling)
        infer(module, [module.functions[name] for name in names])


def _ours_to_narrow(module: Module) -> list[Function]:
    """DPC++ inlines and narrows its own kernels later, so of its modules we take only kernels that we lowered."""
    if not is_from_dpcpp(module):
        return module.definitions()
    defined = {function.name for function in module.definitions()}
    return [k for k in module.kernels() if is_lowered(k) or defined.isdisjoint(k.references())]


def _has_generic(function: Function) -> bool:
    if function.body_text is not None:
        return GENERIC.text in function.body_text
    return any(operand.type.text == GENERIC.text for user in function.instructions() for operand in user.operands)


def _spills_pointers(function: Function) -> bool:
    """Whether unoptimised code keeps generic pointers in variables of its own."""
    variables = (variable.element_type for variable in function.blocks[0] if variable.opcode == "alloca")
    spills = any(map(holds_pointer, filter(None, variables)))
    return spills and "optnone" not in function.attributes and not is_lowered(function)


def infer(module: Module, functions: Sequence[Function]) -> None:
    """Narrow the generic pointers of `functions`; other functions are neither read nor changed."""
    if not any(map(_has_generic, functions)):
        return
    specialiser = _Specialiser(module, functions)
    mentioned = {name for function in functions for name in function.references()}
    facts = PointsTo(module, functions)
    while specialiser.redirect_calls(facts):
        facts = PointsTo(module, specialiser.functions)
    for function in facts.closed:
        if function.return_type == GENERIC and (space := facts.space(function)) is not None:
            function.return_type = PointerType(space)
            function.result_attributes.discard("nonnull")
            _forget_returned(function, specialiser.functions)
    for function in specialiser.functions:
        narrow(module, function, facts)
    mentioned -= {name for function in specialiser.functions for name in function.references()}
    declarations = [f.name for f in module.functions.values() if f.is_declaration and f.name in mentioned]
    if declarations:
        remove_unused(module, declarations)


def _forget_returned(function: Function, callers: Sequence[Function]) -> None:
    """`returned` needs an argument of the result's type."""
    calls = [call for caller in callers for call in caller.calls() if call.callee == function.name]
    passed = (attributes for call in calls for attributes in call.argument_attributes)
    for attributes in [*(argument.attributes for argument in function.arguments), *passed]:
        attributes.discard("returned")


class _Specialiser:
    def __init__(self, module: Module, functions: Sequence[Function]) -> None:
        self.module = module
        self.functions = list(functions)
        self.origins: dict[Function, tuple[Function, Signature]] = {}
        self.clones: dict[tuple[Function, Signature], Function] = {}

    def redirect_calls(self, facts: PointsTo) -> bool:
        """Point each call at the clone that suits its arguments. False if all of them were already."""
        in_view = {function.name: function for function in self.functions}
        wanted = [
            (call, in_view[call.callee], signature)
            for function in self.functions
            for call in function.calls()
            if call.callee in in_view and (signature := self._signature(call, in_view[call.callee], facts))
        ]
        for call, callee, signature in wanted:
            self._pass_narrow(call, signature)
            call.callee = self._clone(callee, signature).name
        if wanted:
            remove_unused(self.module, [callee.name for _, callee, _ in wanted if callee.is_discardable])
            self.functions = [f for f in self.functions if self.module.functions.get(f.name) is f]
            self.clones = {key: clone for key, clone in self.clones.items() if clone in self.functions}
        return bool(wanted)

    def _signature(self, call: Call, callee: Function, facts: PointsTo) -> Signature:
        if callee.variadic or callee.linkage in ("weak", "linkonce") or len(call.arguments) != len(callee.arguments):
            return ()
        signature = tuple(
            facts.space(argument) if parameter.type == GENERIC and "byval" not in parameter.attributes else None
            for parameter, argument in zip(callee.arguments, call.arguments, strict=True)
        )
        return signature if set(signature) - {None} and not _calls_noduplicate(self.module, callee) else ()

    def _pass_narrow(self, call: Call, signature: Signature) -> None:
        for position, space in enumerate(signature):
            if space is not None:
                generic = call.operands[position]
                call.operands[position] = Builder(call).cast("addrspacecast", generic, PointerType(space))
                call.argument_attributes[position].discard("nonnull", "returned")

    def _clone(self, callee: Function, signature: Signature) -> Function:
        origin, earlier = self.origins.get(callee, (callee, signature))
        whole = tuple(old if new is None else new for old, new in zip(earlier, signature, strict=True))
        if (origin, whole) not in self.clones:
            suffix = "".join(f".{_name_of(space)}" for space in whole if space is not None)
            clone = clone_function(self.module, callee, origin.name + suffix)
            casts: dict[Value, Value] = {}
            for parameter, space in zip(clone.arguments, signature, strict=True):
                if space is not None:
                    casts[parameter] = Builder.at_entry(clone).emit("addrspacecast", GENERIC, parameter)
                    parameter.type = PointerType(space)
                    parameter.attributes.discard("nonnull", "returned")
            clone.replace_uses(casts, except_in=set(casts.values()))
            self.clones[origin, whole], self.origins[clone] = clone, (origin, whole)
            self.functions.append(clone)
        return self.clones[origin, whole]


def _name_of(space: int) -> str:
    return Space(space).name.lower() if space < len(Space) else f"as{space}"


def _calls_noduplicate(module: Module, function: Function) -> bool:
    return any(
        "noduplicate" in call.attributes
        or (call.callee in module.functions and "noduplicate" in module.functions[call.callee].attributes)
        for call in function.calls()
    )
