"""The form in which most passes see a hierarchical kernel: one function of group code, and one call per region."""

from collections.abc import Iterator
from functools import cached_property

from irpasses.ir import Argument, Block, Call, Function, Instruction, Module, Value
from irpasses.ir.walks import blocks_until

GROUP_SCOPE, ITEM_SCOPE, REGION = "work_group_scope", "work_item_scope", "parallel_for_work_item"
"""The metadata that marks scopes."""
DIMENSIONS = "sycl-lower-dimensions"
SOURCE_NAME = "sycl-lower-name"
"""Every kernel of our header has it."""
LOWERED = "sycl-lowered"
ENTRY_OF = "sycl-lower-entry-of"
FLAT = "sycl-flat"
ITEM_BODY = "sycl-item-body"
"""The attribute of a function that holds what one physical item does in one region. It has a single call."""
IS_LEADER = "sycl.is_leader"
BEING_FINISHED = "sycl-being-finished"
"""The attribute of a kernel between `inline-regions` and `finish-kernels`."""
HAS_STREAM = "sycl-has-stream"
"""The attribute of a kernel that holds the code of DPC++'s stream."""
WAS_OPTNONE = "sycl-was-optnone"
"""The attribute of a kernel that came as `optnone`, while our passes optimise it."""


def group_kernels(module: Module) -> list[Function]:
    return [kernel for kernel in module.kernels() if GROUP_SCOPE in kernel.metadata]


def flat_kernels(module: Module) -> Iterator["FlatKernel"]:
    return (FlatKernel(module, kernel) for kernel in module.kernels() if kernel.attributes.string(FLAT) is not None)


def is_lowered(kernel: Function) -> bool:
    return kernel.attributes.string(LOWERED) is not None


def dimensions_of(kernel: Function) -> int:
    return int(kernel.attributes.string(DIMENSIONS) or 3)


def is_per_item(storage: Value) -> bool:
    """Whether `storage` is group code's alloca for something that each item has its own value of."""
    return isinstance(storage, Instruction) and ITEM_SCOPE in storage.metadata


class FlatKernel:
    """A snapshot of a kernel and its regions."""

    def __init__(self, module: Module, function: Function) -> None:
        self.module = module
        self.function = function
        self.dimensions = dimensions_of(function)
        self.regions: dict[Instruction, Function] = {}
        self.actual: dict[Value, Value] = {}
        """What group code passes for each parameter of a region."""
        for call in function.calls():
            body = module.functions.get(call.callee)
            if body and body.attributes.string(ITEM_BODY) is not None:
                self.regions[call] = body
                self.actual.update(zip(body.arguments, call.arguments, strict=True))

    @cached_property
    def group_code(self) -> list[Instruction]:
        """Without the calls of regions."""
        return [instruction for instruction in self.function.instructions() if instruction not in self.regions]

    @cached_property
    def item_code(self) -> list[Instruction]:
        return [instruction for body in self.regions.values() for instruction in body.instructions()]

    @property
    def functions(self) -> list[Function]:
        return [self.function, *self.regions.values()]

    @property
    def variables(self) -> list[Instruction]:
        return [instruction for instruction in self.group_code if instruction.opcode == "alloca"]

    def resolve(self, value: Value) -> Value:
        return self.actual.get(value, value) if isinstance(value, Argument) else value

    @cached_property
    def guards(self) -> dict[Block, list[Block]]:
        """Each block that ends in `br is_leader, section, join`, with the blocks of that section."""
        guards = {}
        for block in self.function.blocks:
            condition = next(iter(block.terminator.operands), None)
            if isinstance(condition, Call) and condition.callee == IS_LEADER:
                first, join = block.successors
                guards[block] = blocks_until(first, [join])
        return guards

    @cached_property
    def leader_blocks(self) -> set[Block]:
        return {block for section in self.guards.values() for block in section}
