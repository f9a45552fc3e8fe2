"""Edits of one function's blocks and operands."""

from irpasses.ir.builder import Builder
from irpasses.ir.instructions import Block, Instruction
from irpasses.ir.module import Function
from irpasses.ir.pointers import is_alloca
from irpasses.ir.values import Aggregate, ConstantExpression, Local, Value, globals_in
from irpasses.ir.walks import blocks_until


def split_block(function: Function, first: Instruction, name: str = "") -> Block:
    """Move `first` and all after it to a new block, which the old one jumps to."""
    head, tail = first.block, Block(name)
    position = head.position(first)
    tail.set_instructions(head.instructions[position:])
    del head.instructions[position:]
    for successor in tail.successors:
        rename_predecessor(successor, head, tail)
    Builder(head).jump(tail)
    function.blocks.insert(function.blocks.index(head) + 1, tail)
    return tail


def split_edge(function: Function, source: Block, target: Block, name: str = "") -> Block:
    """Put a new block on all edges from `source` to `target`."""
    middle = Block(name)
    Builder(middle).jump(target)
    source.terminator.operands = [middle if operand is target else operand for operand in source.terminator.operands]
    for phi in target.phis:
        value = next(value for value, block in phi.incoming if block is source)
        phi.incoming = [*(pair for pair in phi.incoming if pair[1] is not source), (value, middle)]
    function.blocks.insert(function.blocks.index(target), middle)
    return middle


def prepend_entry(function: Function) -> Builder:
    """Start `function` with a new block, which takes over its variables. The builder is to end that block."""
    builder = Builder(Block())
    variables = [i for i in function.blocks[0] if is_alloca(i) and not any(isinstance(n, Local) for n in i.operands)]
    function.erase(variables)
    for variable in variables:
        variable.records = ()
        builder.insert(variable)
    function.blocks.insert(0, builder.block)
    return builder


def rename_predecessor(block: Block, old: Block, new: Block) -> None:
    for phi in block.phis:
        phi.operands = [new if operand is old else operand for operand in phi.operands]


def expand_constants(function: Function) -> None:
    """Turn constant expressions, and aggregates that hold addresses, into instructions at the function's entry."""
    builder = Builder.at_entry(function)
    expanded: dict[Value, Value] = {}

    def expand(value: Value) -> Value:
        if value in expanded:
            return expanded[value]
        result = value
        if isinstance(value, ConstantExpression):
            result = builder.emit(value.opcode, value.type, *map(expand, value.operands), flags=value.flags)
            result.element_type = value.element_type
        elif isinstance(value, Aggregate) and any(globals_in(value)):
            result = builder.join(value.type, map(expand, value.operands))
        expanded[value] = result
        return result

    for instruction in function.instructions():
        for position, operand in enumerate(instruction.operands):
            if isinstance(operand, ConstantExpression | Aggregate):
                instruction.operands[position] = expand(operand)


def drop_unreachable_blocks(function: Function) -> None:
    reached = set(blocks_until(function.blocks[0], ()))
    function.blocks = [block for block in function.blocks if block in reached]
    for phi in (phi for block in function.blocks for phi in block.phis):
        phi.incoming = [(value, block) for value, block in phi.incoming if block in reached]
