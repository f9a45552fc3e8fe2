"""The passes that leave only the types and operations that OpenCL C 1.2 has."""

from irpasses.addrspace.inference import infer
from irpasses.ir import I1, Function, Instruction, Module, PointerType, StructType
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.edit import expand_constants
from irpasses.ir.instructions import ADDRESS_OPERAND
from irpasses.passes import Options, Pass
from irpasses.targets.kernels import InstructionPass, KernelPass
from irpasses.targets.legalise.arrays import shape_memory
from irpasses.targets.legalise.atomics import lower_atomic
from irpasses.targets.legalise.constants import copy_tables, move_constants
from irpasses.targets.legalise.contraction import contract
from irpasses.targets.legalise.halves import emulate_halves
from irpasses.targets.legalise.integers import access_bytewise, widen_integers
from irpasses.targets.legalise.long_integers import split_long_integers
from irpasses.targets.legalise.splitting import split_values
from irpasses.targets.legalise.tags import tag_pointers
from irpasses.transforms.copies import expand_copies


class EmulateHalves(Pass):
    """Compute half precision in floats, for OpenCL C and for a device that lacks it."""

    name = "emulate-halves"

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return options.form == "cl" or not options.target.halves

    def apply(self, module: Module) -> None:
        emulate_halves(module)


class CopyTables(Pass):
    """Let each item fill in its own copy of a constant table of addresses."""

    name = "copy-tables"

    def apply(self, module: Module) -> None:
        copy_tables(module)


class ExpandCopies(KernelPass):
    """Turn `memcpy`, `memmove` and `memset` into loads and stores."""

    name = "expand-copies"

    def apply_to(self, module: Module, kernel: Function) -> None:
        expand_copies(module, kernel)


class SplitValues(KernelPass):
    """Take apart structs, arrays, and the vectors that OpenCL has no type for."""

    name = "split-values"

    def apply_to(self, module: Module, kernel: Function) -> None:
        expand_constants(kernel)
        split_values(module, kernel)


class MoveConstants(Pass):
    """Move constants to constant memory, the only place that OpenCL C 1.2 has for them."""

    name = "move-constants"

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return options.form != "spirv"

    def apply(self, module: Module) -> None:
        move_constants(module)


class NarrowPointers(Pass):
    """Give each generic pointer of a kernel its address space, where it has only one."""

    name = "narrow-pointers"

    def apply(self, module: Module) -> None:
        infer(module, module.kernels())
        for kernel in module.kernels():
            expand_constants(kernel)


class TagPointers(KernelPass):
    """Turn the remaining generic pointers into integers that name their address space."""

    name = "tag-pointers"

    def apply_to(self, module: Module, kernel: Function) -> None:
        tag_pointers(module, kernel)


class LowerAtomics(KernelPass):
    """Keep pointers in memory as integers, and call a builtin for each atomic operation."""

    name = "lower-atomics"

    def apply_to(self, module: Module, kernel: Function) -> None:
        rewrite(module, kernel, _store_as_number)
        rewrite(module, kernel, lambda code, atomic: lower_atomic(code, atomic, self.options.form))
        split_values(module, kernel)  # the pairs that `cmpxchg` gives


class LegaliseIntegers(KernelPass):
    """Compute integers of other widths in those of 8, 16, 32 and 64 bits."""

    name = "legalise-integers"

    def apply_to(self, module: Module, kernel: Function) -> None:
        rewrite(module, kernel, access_bytewise)
        split_long_integers(module, kernel)
        widen_integers(module, kernel)


class Contract(KernelPass):
    """Fuse the products and sums that may be contracted."""

    name = "contract"

    def apply_to(self, module: Module, kernel: Function) -> None:
        contract(module, kernel)


class DropIdleCasts(InstructionPass):
    """Drop `freeze` and casts to the same type. A variable of C has one value even if that is unspecified."""

    name = "drop-idle-casts"

    def replacement(self, code: Code, instruction: Instruction) -> Term | None:
        is_idle_cast = instruction.opcode == "bitcast" and instruction.source.type == instruction.type
        return code.term(instruction.source) if is_idle_cast or instruction.opcode == "freeze" else None


class ShapeMemory(Pass):
    """Make each variable an array of scalars, and each address one step through such an array."""

    name = "shape-memory"

    def apply(self, module: Module) -> None:
        shape_memory(module)


def _store_as_number(code: Code, access: Instruction) -> Term | None:
    """An integer has one size on every device, which a pointer has not."""
    held = access.accessed_type
    if not isinstance(held, PointerType):
        return None
    number, address = code.module.layout.index_type(), ADDRESS_OPERAND[access.opcode]
    operands = [code.term(value) for value in access.operands]
    operands = [term if n == address else term.cast("ptrtoint", number) for n, term in enumerate(operands)]
    if access.opcode == "store":
        return code.repeat(access, access.type, *operands)
    if access.opcode == "cmpxchg":
        pair = code.repeat(access, StructType((number, I1)), *operands)
        return code.join(access.type, [pair[0].cast("inttoptr", held), pair[1]])
    return code.repeat(access, number, *operands).cast("inttoptr", held)
