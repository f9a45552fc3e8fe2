"""The passes that all back ends share, which leave only the core builtins, and only what the device has."""

from irpasses.ir import ArrayType, Builder, Function, Instruction, Module, PointerType, Space, StructType
from irpasses.ir.edit import drop_unreachable_blocks
from irpasses.ir.pointers import GENERIC
from irpasses.ir.source import display_name
from irpasses.ir.types import holds_pointer
from irpasses.passes import Form
from irpasses.targets.builtins.lowering import lower_builtins
from irpasses.targets.features import Unsupported, mentioning, require_features
from irpasses.targets.kernels import KernelPass


class LowerBuiltins(KernelPass):
    """Reduce the builtins of SYCL, SPIR-V, OpenCL C and LLVM to the few that a back end knows."""

    name = "lower-builtins"

    def apply_to(self, module: Module, kernel: Function) -> None:
        drop_unreachable_blocks(kernel)
        _receive_global_pointers(module, kernel)
        lower_builtins(module, kernel, self.options.form)


class CheckFeatures(KernelPass):
    """Refuse a kernel that needs what the device or the form lacks."""

    name = "check-features"

    def apply_to(self, module: Module, kernel: Function) -> None:
        require_features(kernel, self.options.target)
        _require_definitions(module, kernel, self.options.form)
        _require_pointer_width(module, kernel, self.options.target.address_bits or 0)


def _receive_global_pointers(module: Module, kernel: Function) -> None:
    """What the host passes as a generic pointer is a global one."""
    for argument in kernel.arguments:
        if argument.type == GENERIC and "byval" not in argument.attributes:
            cast = Builder.at_entry(kernel).emit("addrspacecast", GENERIC, argument)
            kernel.replace_uses({argument: cast}, except_in=[cast])
            argument.type = PointerType(Space.GLOBAL)
        elif isinstance(argument.type, StructType | ArrayType):
            raise Unsupported(f"a parameter of type {argument.type} is passed directly", "pass it 'byval'")


def _require_definitions(module: Module, kernel: Function, form: Form) -> None:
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
