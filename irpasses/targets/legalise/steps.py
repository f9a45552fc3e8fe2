"""The steps from a lowered module to one that a back end can print, in order."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from irpasses.addrspace.inference import infer
from irpasses.ir import ArrayType, Function, Instruction, Module, PointerType, Space, StructType, Value
from irpasses.ir.barriers import BARRIER
from irpasses.ir.edit import define_phis, drop_unreachable_blocks, expand_constants
from irpasses.ir.pointers import GENERIC, accessed_type
from irpasses.ir.retype import renumber
from irpasses.ir.source import display_name
from irpasses.ir.symbols import remove_unused
from irpasses.ir.types import holds_pointer, space_of
from irpasses.targets.builtins.library import multiply_add
from irpasses.targets.builtins.lowering import lower_builtins
from irpasses.targets.builtins.rules import DeviceForm
from irpasses.targets.code import Code, Term, rewrite
from irpasses.targets.features import Features, Unsupported, mentioning, require_features
from irpasses.targets.flatten import flattened
from irpasses.targets.legalise.arrays import shape_memory
from irpasses.targets.legalise.atomics import lower_atomic
from irpasses.targets.legalise.copies import expand_copies
from irpasses.targets.legalise.halves import emulate_halves
from irpasses.targets.legalise.integers import access_bytewise, widen_integers
from irpasses.targets.legalise.joins import close_conditional_barriers
from irpasses.targets.legalise.long_integers import split_long_integers
from irpasses.targets.legalise.splitting import split_values
from irpasses.targets.legalise.tags import tag_pointers

Step = Callable[[Module, Function], object]


@contextmanager
def working_on_kernel(kernel: Function) -> Iterator[None]:
    try:
        yield
    except Unsupported as refusal:
        refusal.kernel = kernel.name
        raise


def for_each_kernel(module: Module, *steps: Step) -> None:
    for kernel in module.kernels():
        with working_on_kernel(kernel):
            for step in steps:
                step(module, kernel)


def each_instruction(rule: Callable[[Code, Instruction], Term | None]) -> Step:
    return lambda module, kernel: rewrite(module, kernel, rule)


def reduced_to_core(source: Module, form: DeviceForm, features: Features) -> Module:
    """A flat copy of `source` that uses only the core builtins, and only what the device has."""
    module = flattened(source)
    if not features.conditional_barriers:
        for_each_kernel(module, close_conditional_barriers)
    for_each_kernel(
        module,
        _drop_unreachable,
        _receive_global_pointers,
        partial(lower_builtins, form=form),
        lambda module, kernel: require_features(kernel, features),
        partial(_require_definitions, form=form),
        partial(_require_pointer_width, bits=features.address_bits or 0),
    )
    drop_unused(module)
    return module


def legalise(module: Module, form: DeviceForm, keep_halves: bool = False) -> None:
    """Leave only the types and operations that OpenCL C 1.2 has."""
    if not keep_halves:
        emulate_halves(module)
    for_each_kernel(module, expand_copies, lambda module, kernel: expand_constants(kernel), split_values)
    if form == "cl":
        _move_constants(module)
    infer(module, module.kernels())
    for_each_kernel(
        module,
        lambda module, kernel: expand_constants(kernel),
        tag_pointers,
        each_instruction(_store_as_number),
        each_instruction(partial(lower_atomic, form=form)),
        each_instruction(access_bytewise),
        split_long_integers,
        widen_integers,
        _contract,
        _define_phis_across_barriers,
        each_instruction(_drop_idle),
    )
    drop_unused(module)
    shape_memory(module)


def drop_unused(module: Module) -> None:
    remove_unused(module, [symbol.name for symbol in module.symbols() if symbol not in module.kernels()])


def _drop_unreachable(module: Module, kernel: Function) -> None:
    drop_unreachable_blocks(kernel)


def _receive_global_pointers(module: Module, kernel: Function) -> None:
    """What the host passes as a generic pointer is a global one."""
    for argument in kernel.arguments:
        if argument.type == GENERIC and "byval" not in argument.attributes:
            cast = Code(module, kernel, kernel.blocks[0].instructions[0]).builder.emit("addrspacecast", GENERIC)
            kernel.replace_uses({argument: cast})
            cast.operands, argument.type = [argument], PointerType(Space.GLOBAL)
        elif isinstance(argument.type, StructType | ArrayType):
            raise Unsupported(f"a parameter of type {argument.type} is passed directly", "pass it 'byval'")


def _require_definitions(module: Module, kernel: Function, form: DeviceForm) -> None:
    for name in dict.fromkeys(kernel.references()):
        variable, culprit = module.globals.get(name), mentioning(name)
        if variable is None or (form == "spirv" and name.startswith("__spirv_BuiltIn")):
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
        held = accessed_type(instruction)
        return instruction.opcode == "inttoptr" or (held is not None and holds_pointer(held))

    own = module.layout.index_type().bits
    if own < bits and any(map(squeezes_pointer, kernel.instructions())):
        cause = f"a pointer is kept in {own} bits of memory or in an integer, but the device's have {bits}"
        raise Unsupported(cause, "compile the source for spir64", squeezes_pointer)


def _move_constants(module: Module) -> None:
    """OpenCL C 1.2 has constants only in constant memory. Whatever could point to them becomes generic."""
    constants = [
        variable for variable in module.globals.values() if variable.space not in (Space.LOCAL, Space.CONSTANT)
    ]
    if not constants:
        return
    left = {variable.space for variable in constants}
    homes: dict[Value, int] = {v.ref: Space.CONSTANT if v in constants else v.space for v in module.globals.values()}
    for kernel in module.kernels():
        roots: list[Value] = [*kernel.arguments, *(i for i in kernel.instructions() if i.opcode == "alloca")]
        homes.update((root, space) for root in roots if (space := space_of(root.type)) is not None)
    renumber(module, lambda space: Space.GENERIC if space in left else space, homes)


def _store_as_number(code: Code, access: Instruction) -> Term | None:
    """Memory holds addresses as integers, which have one size on every device."""
    if access.opcode not in ("load", "store", "atomicrmw", "cmpxchg"):
        return None
    held = access.operands[0].type if access.opcode == "store" else access.type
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


def _contract(module: Module, kernel: Function) -> None:
    """Neither OpenCL C nor SPIR-V can allow contraction for one sum only, so fuse the sums that allow it."""
    users = kernel.users()

    def may_contract(value: Value, *opcodes: str) -> bool:
        return (
            isinstance(value, Instruction) and value.opcode in opcodes and bool({"contract", "fast"} & {*value.flags})
        )

    def fuse(code: Code, sum_: Instruction) -> Term | None:
        for side, product in enumerate(sum_.operands if may_contract(sum_, "fadd", "fsub") else ()):
            if may_contract(product, "fmul") and isinstance(product, Instruction) and len(users[product]) == 1:
                a, b, c = map(code.term, (*product.operands, sum_.operands[1 - side]))
                return (
                    multiply_add(a, b, c)
                    if sum_.opcode == "fadd"
                    else multiply_add(-a, b, c)
                    if side
                    else multiply_add(a, b, -c)
                )
        return None

    rewrite(module, kernel, fuse)


def _drop_idle(code: Code, instruction: Instruction) -> Term | None:
    """A variable of C has one value even if that is unspecified, so `freeze` has nothing to do."""
    operand = instruction.operands[0] if instruction.operands else None
    if operand and (
        instruction.opcode == "freeze" or (instruction.opcode == "bitcast" and operand.type == instruction.type)
    ):
        return code.term(operand)
    return None
