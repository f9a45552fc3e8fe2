"""Decides which group variables the items must share, and moves those to local memory."""

from collections.abc import Iterable, Iterator

from irpasses.analysis.effects import CallKind, accesses_of, kind_of
from irpasses.analysis.flat import FlatKernel, flat_kernels, is_per_item
from irpasses.analysis.points_to import PointsTo, is_private
from irpasses.analysis.uniformity import varying_values
from irpasses.errors import LoweringError
from irpasses.ir import Builder, Call, Instruction, Module, PointerType, Space, Type, Value
from irpasses.ir.intrinsics import copy_memory
from irpasses.ir.pointers import allocated_type
from irpasses.ir.source import display_name, place_of
from irpasses.ir.text.tokens import passed_type
from irpasses.ir.types import space_of
from irpasses.passes import Pass
from irpasses.scopes.generic import generalise
from irpasses.scopes.library import holds_stream
from irpasses.scopes.variables import add_local_variable, name_and_place

MAX_REPLICATED_BYTES = 256
"""A larger variable goes to local memory even if items only read it: a copy for each would swamp private memory."""


class PromoteGroupVariables(Pass):
    """Move to local memory the group variables that items must share. Each item keeps a copy of the others.

    tile = alloca [64 x float]    =>    @tile = internal addrspace(3) global [64 x float] undef
    """

    name = "promote-group-variables"

    def apply(self, module: Module) -> None:
        for kernel in flat_kernels(module):
            points_to = PointsTo(kernel)
            reasons = shared_variables(kernel, points_to)
            for variable, reason in reasons.items():
                name, place = name_and_place(module, kernel.function, variable)
                subject = f"'{name}'" if name else f"a variable of type {variable.element_type}"
                size = module.layout.size_of(_type_of(kernel, variable))
                self.remark(place, f"{subject} ({size} bytes) goes to local memory: {reason}")
            _check_stored_pointers(kernel, points_to, set(reasons))
            _check_streams(kernel, points_to, reasons)
            move_to_local_memory(kernel, list(reasons))


def _check_stored_pointers(kernel: FlatKernel, points_to: PointsTo, promoted: set[Value]) -> None:
    """Our own loads of a private pointer become generic along with its stores; a callee's do not."""
    code = [*kernel.group_code, *kernel.item_code] if not promoted.isdisjoint(points_to.escaped) else []
    calls = [i for i in code if isinstance(i, Call) and kind_of(kernel.module, i) is CallKind.UNKNOWN]
    for store in (i for i in code if i.opcode == "store" and i.stored_value.type == PointerType()):
        if not promoted.isdisjoint(points_to.named(store.stored_value)):
            for call in calls:
                if not points_to.read(call).isdisjoint(points_to.written(store)):
                    raise _private_pointer(kernel, call)


def _check_streams(kernel: FlatKernel, points_to: PointsTo, reasons: dict[Instruction, str]) -> None:
    """In local memory, a copy of DPC++'s stream would hand the leader's buffer to all items."""
    holders = [variable for variable in reasons if holds_stream(_type_of(kernel, variable))]
    differing = _holding_item_values(kernel, points_to) if holders else set()
    for holder in filter(differing.__contains__, holders):
        raise LoweringError(
            f"a copy of a stream is in a variable that items must share, since {reasons[holder]}",
            "keep a reference to the stream there, or capture the stream itself",
            name_and_place(kernel.module, kernel.function, holder)[1],
        )


def _holding_item_values(kernel: FlatKernel, points_to: PointsTo) -> set[Value]:
    """The objects into which group code writes what differs from item to item."""
    writers = (value for value in varying_values(kernel, points_to) if isinstance(value, Instruction))
    return {storage for writer in writers for storage in points_to.written(writer)}


def _private_pointer(kernel: FlatKernel, call: Call) -> LoweringError:
    return LoweringError(
        f"a group variable in local memory is passed to '{display_name(call.callee)}' as a private pointer",
        "let the function take a generic pointer, or define it in this module",
        place_of(kernel.module, kernel.function, call),
    )


def _type_of(kernel: FlatKernel, variable: Instruction) -> Type:
    if not (type_ := allocated_type(variable)):
        raise LoweringError(
            "a group variable has a size that is not constant",
            "give it a constant size, or use a local_accessor",
            place_of(kernel.module, kernel.function, variable),
        )
    return type_


def seen_as_local(kernel: FlatKernel, points_to: PointsTo) -> Iterator[tuple[Value, str]]:
    """The objects whose address space the program can observe, each with the reason."""
    for instruction in [*kernel.group_code, *kernel.item_code]:
        kind = kind_of(kernel.module, instruction)
        is_cast = instruction.opcode == "addrspacecast" and space_of(instruction.type) == Space.LOCAL
        if is_cast or kind is CallKind.POINTER_CAST:
            yield from (
                (storage, "it is used as a local pointer") for storage in points_to.objects(instruction.operands[0])
            )
        for access in accesses_of(kernel.module, instruction):
            if access.is_atomic:
                yield from ((storage, "it is accessed atomically") for storage in points_to.objects(access.pointer))


def shared_variables(kernel: FlatKernel, points_to: PointsTo) -> dict[Instruction, str]:
    """The variables that must exist once for the group, each with the reason."""
    variables = [variable for variable in kernel.variables if not is_per_item(variable)]
    candidates: set[Value] = set(variables)
    reasons: dict[Value, str] = {}

    def share(objects: Iterable[Value], reason: str) -> None:
        for storage in candidates.intersection(objects):
            reasons.setdefault(storage, reason)

    for instruction in kernel.item_code:
        share(points_to.written(instruction), "items write it")
    for storage, reason in seen_as_local(kernel, points_to):
        share([storage], reason)
    share(points_to.escaped, "its address escapes")
    size_of = kernel.module.layout.size_of
    if large := {v for v in variables if size_of(_type_of(kernel, v)) > MAX_REPLICATED_BYTES}:
        # A closure that captures a stream by value, say, must keep each item's own.
        share(large - _holding_item_values(kernel, points_to), "it is too large to copy for each item")
    writes = [
        (points_to.written(i), points_to.is_side_effect(i)) for i in kernel.group_code if accesses_of(kernel.module, i)
    ]
    count = -1
    while count < (count := len(reasons)):
        for storage, held in points_to.contents.items():
            if storage in reasons or not is_private(storage):
                share(held, "its address is kept in shared memory")
        for written, is_side_effect in writes:
            if is_side_effect or not written.isdisjoint(reasons):
                share(written, "it is written through a pointer that may lead to shared memory")
    return {variable: reasons[variable] for variable in variables if variable in reasons}


def move_to_local_memory(kernel: FlatKernel, variables: list[Instruction]) -> None:
    if not variables:
        return
    module = kernel.module
    generalise(kernel)
    replacements: dict[Value, Value] = {}
    for variable in variables:
        name = name_and_place(module, kernel.function, variable)[0] or "shared"
        replacements[variable] = add_local_variable(module, name, _type_of(kernel, variable), variable.align).ref
    # Calls that ask for a private pointer still use the alloca itself.
    for call in kernel.function.calls():
        for position, argument in enumerate(call.arguments):
            if argument in replacements:
                builder = Builder(call)
                generic = builder.cast("addrspacecast", argument, PointerType(Space.GENERIC))
                call.operands[position] = builder.cast("addrspacecast", generic, argument.type)
    for instruction in kernel.function.instructions():
        instruction.records = tuple(record for record in instruction.records if record.value not in replacements)
    kernel.function.replace(replacements)
    _copy_for_private_parameters(FlatKernel(module, kernel.function))


def _copy_for_private_parameters(kernel: FlatKernel) -> None:
    """A callee that takes a private pointer cannot be handed local memory."""
    module, points_to = kernel.module, None
    for function in kernel.functions:
        for call in function.calls():
            for position, (argument, passing) in enumerate(zip(call.arguments, call.argument_attributes, strict=True)):
                if argument.type != PointerType() or not (
                    isinstance(argument, Instruction) and argument.opcode == "addrspacecast"
                ):
                    continue
                points_to = points_to or PointsTo(kernel)
                if not any(space_of(storage.type) == Space.LOCAL for storage in points_to.named(argument)):
                    continue
                how = next((key for key in ("byval", "sret") if key in passing), None)
                if not how:
                    raise _private_pointer(kernel, call)
                type_, shared = passed_type(module, passing, how), argument.operands[0]
                own = call.operands[position] = Builder.at_entry(function).alloca(
                    type_, align=int(passing.get("align", 0)) or None
                )
                if how == "byval":
                    copy_memory(module, Builder(call), own, shared, module.layout.size_of(type_))
                else:
                    copy_memory(module, Builder.after(call), shared, own, module.layout.size_of(type_))
