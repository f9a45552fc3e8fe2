"""What the OpenCL back end reads from, and adds to, a lowered kernel."""

from irpasses.analysis.program_variables import program_variables_of
from irpasses.hardware.target import Target
from irpasses.ir import Argument, Builder, Call, Function, GlobalRef, IntType, Module, Space, Value
from irpasses.ir.metadata import string_node
from irpasses.ir.pointers import address_root, is_alloca
from irpasses.ir.text.reader import parse
from irpasses.ir.types import space_of
from irpasses.passes import Form
from irpasses.runtime.backends.opencl.executable import Needs
from irpasses.runtime.compiling import reflection
from irpasses.runtime.errors import LaunchError
from irpasses.targets.cpu_collectives import has_sub_groups_of_one
from irpasses.targets.failures import FAILING

_OFFSET_ROW = {
    "kernel_arg_addr_space": "i32 0",
    "kernel_arg_access_qual": string_node("none"),
    "kernel_arg_type": string_node("long"),
    "kernel_arg_base_type": string_node("long"),
    "kernel_arg_type_qual": string_node(""),
}


def needs_of(module: Module, kernel: Function, form: Form, target: Target) -> Needs:
    alignments = [1]
    for function in reflection.functions_of(module, kernel):
        for instruction in function.instructions():
            if instruction.accessed_type and _may_be_argument(instruction.pointer):
                alignments.append(instruction.align or module.layout.align_of(instruction.accessed_type))
            elif isinstance(instruction, Call):
                passed = zip(instruction.arguments, instruction.argument_attributes, strict=True)
                alignments += (int(said.get("align", 1)) for value, said in passed if _may_be_argument(value))
    may_fail = any(name in FAILING for own in reflection.functions_of(module, kernel) for name in own.references())
    sub_group_size = int(has_sub_groups_of_one(kernel, target)) if form == "spirv" else target.sub_group_size
    return Needs(reflection.private_bytes(module, kernel), max(alignments), may_fail, sub_group_size)


def _may_be_argument(pointer: Value) -> bool:
    root = address_root(pointer)
    is_variable = isinstance(root, GlobalRef) or is_alloca(root)
    return not is_variable and space_of(pointer.type) in (Space.GLOBAL, Space.CONSTANT, Space.GENERIC)


def with_offsets(ir: str, symbol: str) -> Module:
    """The kernel takes a count of bytes to add to each global pointer, after its other arguments.

    OpenCL passes only whole buffers, and a sub-buffer must start at a multiple of about 128 bytes.
    """
    module = parse(ir)
    kernel = module.functions[symbol]
    if names := program_variables_of(module, kernel):  # new code would have new ones
        cause = f"'{symbol}' uses the program-scope variable '{names[0]}', so no array may start inside a buffer"
        raise LaunchError(cause, "pass a copy of each slice, or of each array that overlaps another")
    slots = reflection.slots_of(module, kernel)
    pointers = [argument for argument, slot in zip(kernel.arguments, slots, strict=True) if slot.kind == "global"]
    offsets, builder = [Argument(IntType(64)) for _ in pointers], Builder.at_entry(kernel)
    moved = [builder.gep(IntType(8), *pair, inbounds=False) for pair in zip(pointers, offsets, strict=True)]
    kernel.replace_uses(dict(zip(pointers, moved, strict=True)), except_in=moved)
    kernel.arguments += offsets
    for kind in [kind for kind in kernel.metadata if kind.startswith("kernel_arg_")]:
        column = module.metadata.items(kernel.metadata.pop(kind))
        if kind in _OFFSET_ROW:
            kernel.metadata[kind] = module.metadata.add_tuple(*column, *[_OFFSET_ROW[kind]] * len(offsets))
    return module
