"""Moves a module from its target's numbering of address spaces to SPIR's, in which passes work, and on to any other."""

from collections.abc import Callable

from irpasses.addrspace.kernel_info import ARGUMENT_SPACES, describe_arguments
from irpasses.addrspace.maps import MAPS, AddressMap, map_name_of, spir_name_for
from irpasses.errors import LoweringError
from irpasses.ir import (
    Argument,
    Builder,
    Call,
    Function,
    GlobalVariable,
    Instruction,
    Module,
    PointerType,
    Space,
    Type,
    Value,
)
from irpasses.ir.intrinsics import copy_memory
from irpasses.ir.layout import DataLayout
from irpasses.ir.metadata import string_node
from irpasses.ir.names import unquote
from irpasses.ir.text.tokens import passed_type
from irpasses.ir.types import holds_pointer, space_of
from irpasses.ir.values import is_undefined
from irpasses.ir.walks import reachable
from irpasses.passes import Pass
from irpasses.spmd.overloads import call_overload, has_overloads, overload_name, spir_spelling
from irpasses.transforms.retype import named_structs, renumber

_ORIGIN = "sycl_lower.origin"
_CONVENTIONS = {"spir_func", *(target.kernel_convention for target in MAPS.values())}


class ToSpirSpaces(Pass):
    """Renumber the address spaces of another target's kernels as SPIR does."""

    name = "to-spir-spaces"

    def apply(self, module: Module) -> None:
        name = map_name_of(module)
        if module.kernels() and not MAPS[name].is_spir:
            origin = module.metadata.add_tuple(*map(string_node, (name, module.triple, module.datalayout)))
            module.metadata.named[_ORIGIN] = [origin]
            to_spir(module)


class ToTargetSpaces(Pass):
    """Renumber address spaces for the target of --address-map, or else for the one that the input was for."""

    name = "to-target-spaces"

    def apply(self, module: Module) -> None:
        origin = module.metadata.named.pop(_ORIGIN, None)
        if self.options.address_map:
            to_spir(module)
            from_spir(module, MAPS[self.options.address_map])
        elif origin:
            name, triple, datalayout = map(unquote, module.metadata.items(origin[0]))
            from_spir(module, MAPS[name]._replace(triple=triple, datalayout=datalayout))


def to_spir(module: Module) -> None:
    """Where the source's number says less than SPIR's, objects get their own space and pointers become generic."""
    source, target = MAPS[map_name_of(module)], MAPS[spir_name_for(module)]
    if source.is_spir:
        return
    _check_layout(module, source, target)
    homes: dict[Value, int] = {v.ref: _home_of(v, source) for v in module.globals.values()}
    for function in module.definitions():
        homes.update((i, Space.PRIVATE) for i in function.instructions() if i.opcode == "alloca")
    for kernel in module.kernels():
        homes.update(_argument_homes(module, kernel, source))
    renumber(module, source.space_at, homes)
    _retarget(module, target, _overload_names(module, None))


def from_spir(module: Module, target: AddressMap) -> None:
    source = MAPS[spir_name_for(module)]
    if DataLayout(target.datalayout).index_type() != module.layout.index_type():
        raise LoweringError(
            f"the input has {module.layout.index_type().bits}-bit pointers, unlike {target.triple}",
            "compile the source for a target with pointers of that width",
            module.source_filename,
        )
    _check_layout(module, source, target)
    for kernel in module.kernels():
        describe_arguments(module, kernel)
    names = _overload_names(module, None if target.is_spir else target.mangled)
    if target.numbers != source.numbers:
        renumber(module, lambda space: target.numbers[space] if space < len(Space) else space, {})
    if target.kernel_convention == "amdgpu_kernel":
        for kernel in module.kernels():
            for argument in (argument for argument in kernel.arguments if "byval" in argument.attributes):
                _pass_by_reference(module, kernel, argument)
    _retarget(module, target, names)


def _home_of(variable: GlobalVariable, source: AddressMap) -> int:
    space = source.space_at(variable.space)
    if space != Space.GENERIC:
        return space
    # On a flat target, only its missing initial value tells a local variable.
    is_local = variable.initializer is not None and is_undefined(variable.initializer) and not variable.is_constant
    return Space.LOCAL if is_local else Space.GLOBAL


def _argument_homes(module: Module, kernel: Function, source: AddressMap) -> dict[Value, int]:
    listed = module.metadata.numbers(kernel.metadata.get(ARGUMENT_SPACES, "!{}"))
    homes: dict[Value, int] = {}
    for position, argument in enumerate(kernel.arguments):
        number = space_of(argument.type)
        if "byref" in argument.attributes:
            _read_by_value(kernel, argument)
        elif "byval" in argument.attributes:
            homes[argument] = Space.PRIVATE
        elif number is not None and source.space_at(number) == Space.GENERIC:
            homes[argument] = listed[position] if position < len(listed) and listed[position] else Space.GLOBAL
    return homes


def _read_by_value(kernel: Function, argument: Argument) -> None:
    """AMD's kernels take structs by reference to constant memory; SPIR's take a private copy."""
    argument.attributes["byval"] = argument.attributes.pop("byref")
    for pointer in _addresses_within(kernel, argument):
        pointer.type = PointerType(MAPS["amdgcn"].numbers[Space.PRIVATE])


def _pass_by_reference(module: Module, kernel: Function, argument: Argument) -> None:
    argument.attributes["byref"] = argument.attributes.pop("byval")
    pointers, users = _addresses_within(kernel, argument), kernel.users()
    if not all(user in pointers or _only_reads(user, pointers) for pointer in pointers for user in users[pointer]):
        held, builder = passed_type(module, argument.attributes, "byref"), Builder.at_entry(kernel)
        copy = builder.alloca(held, align=max(module.layout.align_of(held), int(argument.attributes.get("align", 1))))
        copy.type, pointers = argument.type, [argument]
        kernel.replace_uses({argument: copy})
        copy_memory(module, builder, copy, argument, module.layout.size_of(held))
    for pointer in pointers:
        pointer.type = PointerType(MAPS["amdgcn"].numbers[Space.CONSTANT])


def _addresses_within(kernel: Function, argument: Argument) -> list[Value]:
    users = kernel.users()
    roots: list[Value] = [argument]
    return reachable(roots, lambda pointer: (user for user in users[pointer] if user.opcode == "getelementptr"))


def _only_reads(user: Instruction, pointers: list[Value]) -> bool:
    is_copy = isinstance(user, Call) and user.callee.startswith("llvm.memcpy")
    return user.opcode == "load" or (is_copy and user.operands[0] not in pointers)


def _check_layout(module: Module, source: AddressMap, target: AddressMap) -> None:
    """Sizes and offsets are fixed in the code by now, so a struct must not hold a pointer whose width changes."""
    new = DataLayout(target.datalayout)

    def changes_width(type_: Type) -> bool:
        if isinstance(type_, PointerType) and (space := source.space_at(type_.space)) < len(Space):
            return module.layout.index_type(type_.space) != new.index_type(target.numbers[space])
        return any(map(changes_width, type_.parts))

    for struct in filter(changes_width, filter(holds_pointer, named_structs(module))):
        raise LoweringError(
            f"{struct} holds a pointer whose width differs between {module.triple} and {target.triple}",
            "keep generic or global pointers in structs, or compile the source for the target that you need",
            module.source_filename,
        )


def _overload_names(module: Module, spelling: Callable[[int], str] | None) -> dict[Call, str]:
    """For a module in SPIR's numbering, the builtin that each call with pointers is to call. None spells as SPIR."""
    overloaded = {f.name for f in module.functions.values() if f.is_declaration and has_overloads(f.name)}
    return {
        call: overload_name(call, spelling or spir_spelling(call.callee))
        for function in module.definitions()
        for call in function.calls()
        if call.callee in overloaded and not call.callee.startswith("llvm.")
    }


def _retarget(module: Module, target: AddressMap, names: dict[Call, str]) -> None:
    module.triple, module.datalayout = target.triple, target.datalayout
    module.layout = DataLayout(target.datalayout)
    calls = [call for function in module.definitions() for call in function.calls()]
    intrinsics = [call for call in calls if call.callee.startswith("llvm.") and has_overloads(call.callee)]
    names = names | {call: overload_name(call, target.mangled) for call in intrinsics}
    # An old name may be that of another overload now, so all of them go first.
    old = {name: module.functions.pop(name) for name in {call.callee for call in names}}
    for call, name in names.items():
        call_overload(module, call, name, old[call.callee])
    for function in module.functions.values():
        if not function.name.startswith("llvm."):
            own = [target.kernel_convention] if function.is_kernel else ["spir_func"] * target.is_spir
            function.keywords = [word for word in function.keywords if word not in function.convention] + own
            function.attributes.discard('"target-cpu"', '"target-features"', '"tune-cpu"')
    for call in calls:
        if call.callee in module.functions:
            flags = tuple(flag for flag in call.flags if flag not in _CONVENTIONS and not flag.endswith("cc"))
            call.flags = flags + module.functions[call.callee].convention
