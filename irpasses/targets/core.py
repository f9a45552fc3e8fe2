"""The part that all back ends share."""

from functools import partial

from irpasses.hardware.target import Target
from irpasses.ir import ArrayType, Builder, Function, Instruction, Module, PointerType, Space, StructType
from irpasses.ir.edit import drop_unreachable_blocks
from irpasses.ir.pointers import GENERIC
from irpasses.ir.source import display_name
from irpasses.ir.types import holds_pointer
from irpasses.targets.builtins.lowering import lower_builtins
from irpasses.targets.builtins.rules import DeviceForm
from irpasses.targets.features import Unsupported, mentioning, require_features
from irpasses.targets.inlining import self_contained
from irpasses.targets.kernels import drop_unused, each_instruction, for_each_kernel
from irpasses.workarounds.pocl.control_flow import make_flow_plain
from irpasses.workarounds.wrapping import hide_rotation, hide_wrapping


def reduced_to_core(source: Module, form: DeviceForm, target: Target) -> Module:
    """A self-contained copy of `source` that uses only the core builtins, and only what the device has."""
    module = self_contained(source)
    for_each_kernel(
        module,
        lambda module, kernel: drop_unreachable_blocks(kernel),
        _receive_global_pointers,
        partial(lower_builtins, form=form),
        lambda module, kernel: require_features(kernel, target),
        partial(_require_definitions, form=form),
        partial(_require_pointer_width, bits=target.address_bits or 0),
    )
    if target.is_pocl:
        for_each_kernel(module, each_instruction(hide_wrapping))
        make_flow_plain(module)
    if target.may_be_intel and form != "ptx":
        for_each_kernel(module, each_instruction(hide_rotation))
    drop_unused(module)
    return module


def _receive_global_pointers(module: Module, kernel: Function) -> None:
    """What the host passes as a generic pointer is a global one."""
    for argument in kernel.arguments:
        if argument.type == GENERIC and "byval" not in argument.attributes:
            cast = Builder.at_entry(kernel).emit("addrspacecast", GENERIC, argument)
            kernel.replace_uses({argument: cast}, except_in=[cast])
            argument.type = PointerType(Space.GLOBAL)
        elif isinstance(argument.type, StructType | ArrayType):
            raise Unsupported(f"a parameter of type {argument.type} is passed directly", "pass it 'byval'")


def _require_definitions(module: Module, kernel: Function, form: DeviceForm) -> None:
    for variable in module.variables_of(kernel):
        name, culprit = variable.name, mentioning(variable.name)
        if form == "spirv" and name.startswith("__spirv_BuiltIn"):
            continue
        if variable.initializer is None:
            remedy = "use the SPIR-V form" if name.startswith("__spirv_") else "define it in this module"
            raise Unsupported(f"'{display_name(name)}' is neither defined nor a builtin of this form", remedy, culprit)
        if form == "cl" and variable.space not in (Space.LOCAL, Space.CONSTANT) and not variable.is_constant:
            cause = f"'{display_name(name)}' is a variable in global memory, which OpenCL C 1.2 lacks"
            raise Unsupported(cause, "pass a buffer, make it constant, or use the SPIR-V form", culprit)


def _require_pointer_width(module: Module, kernel: Function, bits: int) -> None:
    """Code for 32 bits runs on 64 as long as no address has to fit in 32 bits."""

    def squeezes_pointer(instruction: Instruction) -> bool:
        held = instruction.accessed_type
        return instruction.opcode == "inttoptr" or (held is not None and holds_pointer(held))

    own = module.layout.index_type().bits
    if own < bits and any(map(squeezes_pointer, kernel.instructions())):
        cause = f"a pointer is kept in {own} bits of memory or in an integer, but the device's have {bits}"
        raise Unsupported(cause, "compile the source for spir64", squeezes_pointer)
