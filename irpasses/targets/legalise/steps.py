"""The steps from the core builtins to a module that a back end can print, in order."""

from functools import partial

from irpasses.addrspace.inference import infer
from irpasses.hardware.target import Target
from irpasses.ir import Builder, Function, Instruction, Module, PointerType, Space
from irpasses.ir.code import Code, Term
from irpasses.ir.edit import define_phis, expand_constants
from irpasses.ir.types import space_of
from irpasses.spmd.barriers import BARRIER
from irpasses.targets.builtins.rules import DeviceForm
from irpasses.targets.kernels import drop_unused, each_instruction, for_each_kernel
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
from irpasses.workarounds.intel_cpu.private_variables import keep_variables_apart


def legalise(module: Module, form: DeviceForm, target: Target) -> None:
    """Leave only the types and operations that OpenCL C 1.2 has."""
    if form == "cl" or not target.halves:
        emulate_halves(module)
    copy_tables(module)
    for_each_kernel(module, expand_copies, lambda module, kernel: expand_constants(kernel), split_values)
    if form == "cl":
        move_constants(module)
    infer(module, module.kernels())
    for_each_kernel(
        module,
        lambda module, kernel: expand_constants(kernel),
        *([keep_variables_apart] if target.may_be_intel else []),
        tag_pointers,
        *([_publish_local_addresses] if target.may_be_intel else []),
        each_instruction(_store_as_number),
        each_instruction(partial(lower_atomic, form=form)),
        each_instruction(access_bytewise),
        split_long_integers,
        widen_integers,
        contract,
        _define_phis_across_barriers,
        each_instruction(_drop_idle),
    )
    drop_unused(module)
    shape_memory(module)


def _publish_local_addresses(module: Module, kernel: Function) -> None:
    """Intel's runtime takes a local variable for unaliased if only addresses inside it become numbers."""
    casts = (instruction for instruction in kernel.instructions() if instruction.opcode == "ptrtoint")
    if all(space_of(cast.source.type) != Space.LOCAL for cast in casts):
        return
    builder, number = Builder.at_entry(kernel), module.layout.index_type()
    slot = builder.alloca(number, "published")
    for variable in module.variables_of(kernel):
        if variable.space == Space.LOCAL:
            builder.store(builder.cast("ptrtoint", variable.ref, number), slot).flags = ("volatile",)


def _store_as_number(code: Code, access: Instruction) -> Term | None:
    """Memory holds addresses as integers, which have one size on every device."""
    held = access.accessed_type
    if not isinstance(held, PointerType):
        return None
    number, address = code.module.layout.index_type(), 1 if access.opcode == "store" else 0
    operands = [code.term(value) for value in access.operands]
    operands = [term if n == address else term.cast("ptrtoint", number) for n, term in enumerate(operands)]
    if access.opcode == "store":
        return code.repeat(access, access.type, *operands)
    return code.repeat(access, number, *operands).cast("inttoptr", held)


def _define_phis_across_barriers(module: Module, kernel: Function) -> None:
    if BARRIER in kernel.references():
        define_phis(kernel)


def _drop_idle(code: Code, instruction: Instruction) -> Term | None:
    """A variable of C has one value even if that is unspecified, so `freeze` has nothing to do."""
    is_idle_cast = instruction.opcode == "bitcast" and instruction.source.type == instruction.type
    return code.term(instruction.source) if is_idle_cast or instruction.opcode == "freeze" else None
