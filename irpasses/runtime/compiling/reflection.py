"""Reads signatures from a lowered module, whichever front end made it."""

from collections.abc import Iterator

from irpasses.analysis.flat import DIMENSIONS, ENTRY_OF, SOURCE_NAME, is_lowered
from irpasses.analysis.program_variables import program_variables_of
from irpasses.frontend.clang import naming
from irpasses.frontend.clang.arguments import SOURCE_ARGUMENTS, element_fields, ir_number_name
from irpasses.frontend.clang.array_uses import NEEDS_CONTIGUOUS
from irpasses.frontend.clang.wrappers import SOURCE_DIMENSIONS
from irpasses.ir import Argument, ArrayType, Function, Module, PointerType, Space, StructType, Type
from irpasses.ir.names import unquote
from irpasses.ir.pointers import allocated_type, is_alloca
from irpasses.ir.text.tokens import byval_type, passed_type
from irpasses.ir.types import is_image
from irpasses.ir.walks import reachable
from irpasses.runtime.signature import NUMBER_TYPE, Signature, Slot
from irpasses.spmd.fields import Field
from irpasses.spmd.geometry import opencl_order
from irpasses.targets.builtins.images import image_kind, texel_type


def signatures(module: Module) -> tuple[Signature, ...]:
    return tuple(_signature(module, kernel) for kernel in module.kernels() if not kernel.attributes.string(ENTRY_OF))


def _signature(module: Module, kernel: Function) -> Signature:
    name = kernel.attributes.string(SOURCE_NAME) or naming.source_name(kernel.name)
    last = naming.split_outside_brackets(name, "::")[-1]
    names = (*naming.short_names(name), name, last, last.partition("<")[0])
    inferred = kernel.attributes.string(DIMENSIONS)  # 3 also stands for "not known"
    dimensions = kernel.attributes.string(SOURCE_DIMENSIONS) or (inferred if inferred != "3" else None)
    required = module.metadata.numbers(kernel.metadata.get("reqd_work_group_size", ""))
    return Signature(
        kernel.name,
        tuple(dict.fromkeys(names)),
        slots_of(module, kernel),
        int(dimensions) if dimensions else None,
        is_lowered(kernel),
        opencl_order(tuple(reversed(required))) if required else (),
        _local_bytes(module, kernel),
        private_bytes(module, kernel),
        program_variables_of(module, kernel),
    )


def functions_of(module: Module, kernel: Function) -> list[Function]:
    """`kernel`, and the functions with a body that it reaches."""
    defined = {function.name: function for function in module.definitions()}
    return reachable([kernel], lambda function: (defined[name] for name in function.references() if name in defined))


def private_bytes(module: Module, kernel: Function) -> int:
    """Of the variables that one item has, as if all lived at once."""
    code = (instruction for function in functions_of(module, kernel) for instruction in function.instructions())
    return sum(map(module.layout.size_of, filter(None, map(allocated_type, filter(is_alloca, code)))))


def _local_bytes(module: Module, kernel: Function) -> int:
    used = {own.name: own for function in functions_of(module, kernel) for own in module.variables_of(function)}
    return sum(module.layout.size_of(own.value_type) for own in used.values() if own.space == Space.LOCAL)


def slots_of(module: Module, kernel: Function) -> tuple[Slot, ...]:
    return tuple(_slot(module, kernel, position, argument) for position, argument in enumerate(kernel.arguments))


def _slot(module: Module, kernel: Function, position: int, argument: Argument) -> Slot:
    def described(kind: str) -> str:
        column = module.metadata.items(kernel.metadata.get(kind, ""))
        return unquote(column[position]) if position < len(column) else ""

    own_name = argument.name.removeprefix("_arg_") if argument.name.isidentifier() else ""  # DPC++ adds the prefix
    path = described("kernel_arg_name") or own_name or f"arg{position}"
    spelled = [described(kind).removesuffix("*") for kind in ("kernel_arg_type", "kernel_arg_base_type")]
    slot = Slot(path, "number", next(filter(NUMBER_TYPE.fullmatch, spelled), ""))
    if ours := described(SOURCE_ARGUMENTS):
        name, size, special_class = module.metadata.items(ours)[:3]
        slot = slot._replace(type=unquote(name), size=int(size.split()[1]), special_class=unquote(special_class))
        needs_contiguous = argument.attributes.string(NEEDS_CONTIGUOUS) is not None
        slot = slot._replace(fields=element_fields(module, ours), needs_contiguous=needs_contiguous)
    type_ = argument.type
    if "spirv.Sampler" in type_.text or "sampler_t" in spelled:
        return slot._replace(kind="sampler")
    if is_image(type_):
        shape, access = image_kind(type_)
        texel = slot.type or (_texel_type(kernel, argument) if shape == "image2d" else "")
        return slot._replace(kind="image", type=texel, is_const=access == "ro")
    if "Image" in type_.text or spelled[0].startswith(("image1d", "image2d", "image3d")):
        return slot._replace(kind="image", is_const=described("kernel_arg_access_qual") == "read_only")
    by_reference = passed_type(module, argument.attributes, "byref") if "byref" in argument.attributes else None
    if whole := byval_type(module, argument) or by_reference:
        fields = tuple(_numbers_in(module, whole, 0))
        return slot._replace(kind="struct", size=module.layout.size_of(whole), fields=fields)
    if isinstance(type_, PointerType):
        is_const = "const" in described("kernel_arg_type_qual") or type_.space == Space.CONSTANT
        is_const = is_const or not {"readonly", "readnone"}.isdisjoint(argument.attributes)
        return slot._replace(kind="local" if type_.space == Space.LOCAL else "global", is_const=is_const)
    name = "bool" if type_.text == "i1" else ir_number_name(type_)
    return slot if slot.type else slot._replace(kind="number" if name else "unknown", type=name, knows_sign=False)


def _texel_type(kernel: Function, image: Argument) -> str:
    """What the kernel reads or writes in `image`, if that is plain to see."""
    users = kernel.users()
    sampled = [user for user in users[image] if "SampledImage" in user.type.text]
    found = {texel_type(user) for handle in (image, *sampled) for user in users[handle]} - {""}
    return found.pop() if len(found) == 1 else ""


def _numbers_in(module: Module, type_: Type, offset: int) -> Iterator[Field]:
    if isinstance(type_, StructType | ArrayType):
        for member, start in module.layout.members(type_):
            yield from _numbers_in(module, member, offset + start)
    else:
        yield Field(f"@{offset}", ir_number_name(type_), offset, module.layout.size_of(type_))
