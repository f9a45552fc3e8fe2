"""Edits that many passes need."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from irpasses.ir.builder import Builder
from irpasses.ir.instructions import Block, Call, Instruction
from irpasses.ir.metadata import Metadata, references, renumbered
from irpasses.ir.module import SYMBOL, Function, Module
from irpasses.ir.names import spell, unquote
from irpasses.ir.types import I1, VOID, space_of
from irpasses.ir.values import (
    Aggregate,
    Argument,
    Attributes,
    ConstantExpression,
    GlobalRef,
    Value,
    globals_in,
    integer,
    is_undefined,
    undef,
    zero,
)

_LOCAL_SCOPES = ("DISubprogram", "DILexicalBlock", "DILexicalBlockFile")
_TIED_TO_SCOPE = (*_LOCAL_SCOPES, "DILocation", "DILocalVariable", "DILabel", "DIAssignID", "DIImportedEntity", "")
_SAME_OBJECT = ("getelementptr", "addrspacecast", "bitcast")
_PURE = frozenset({"alloca", "getelementptr", "addrspacecast", "bitcast", "phi", "select", "icmp", "ptrtoint"})


def split_block(function: Function, first: Instruction, name: str = "") -> Block:
    """Move `first` and all after it to a new block, which the old one jumps to."""
    head, tail = first.block, Block(name)
    position = head.instructions.index(first)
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


def rename_predecessor(block: Block, old: Block, new: Block) -> None:
    for phi in block.phis:
        phi.operands = [new if operand is old else operand for operand in phi.operands]


def clone_blocks(blocks: Sequence[Block], mapping: dict[Value, Value]) -> list[Block]:
    """Copies of `blocks` that use `mapping`'s values for its keys. `mapping` learns each copied value."""
    copies = []
    for block in blocks:
        twin = Block(block.name)
        twin.set_instructions(instruction.copy() for instruction in block.instructions)
        mapping[block] = twin
        mapping.update(zip(block.instructions, twin.instructions, strict=True))
        copies.append(twin)
    for twin in copies:
        for instruction in twin.instructions:
            instruction.operands = [mapping.get(operand, operand) for operand in instruction.operands]
            if instruction.records:
                instruction.records = tuple(
                    record._replace(value=record.value and mapping.get(record.value, record.value))
                    for record in instruction.records
                )
    return copies


def clone_function(module: Module, function: Function, name: str) -> Function:
    """Add an internal copy of `function`, with debug scopes of its own. An unparsed body stays unparsed."""
    twin = replace(
        function,
        name=name,
        arguments=[Argument(argument.type, argument.name, argument.attributes) for argument in function.arguments],
        attributes=Attributes(function.attributes),
        result_attributes=Attributes(function.result_attributes),
        placement=Attributes(function.placement),
        metadata=dict(function.metadata),
    )
    twin.make_internal()
    if function.body_text is None:
        twin.blocks = clone_blocks(function.blocks, dict(zip(function.arguments, twin.arguments, strict=True)))
    if "dbg" in twin.metadata:
        _clone_debug_scopes(module.metadata, twin)
    return module.add_function(twin)


def _clone_debug_scopes(metadata: Metadata, function: Function) -> None:
    """A subprogram belongs to one function, so copy it and every node that leads to it."""
    subprogram = function.metadata["dbg"]
    mapping = {subprogram: metadata.reserve()}
    visited = {subprogram}

    def visit(node: str) -> None:
        if node not in visited and metadata.kind(node) in _TIED_TO_SCOPE:
            visited.add(node)
            if metadata.kind(node) == "DISubprogram":
                return
            parts = references(metadata.nodes[node])
            for part in parts:
                visit(part)
            if any(part in mapping for part in parts):
                mapping[node] = metadata.reserve()

    def renumber(text: str) -> str:
        for node in references(text):
            visit(node)
        return renumbered(text, mapping)

    if function.body_text is not None:
        function.body_text = renumber(function.body_text)
    else:
        for instruction in function.instructions():
            instruction.metadata = {kind: renumber(node) for kind, node in instruction.metadata.items()}
            instruction.records = tuple(r._replace(rest=tuple(map(renumber, r.rest))) for r in instruction.records)
    renumber(metadata.nodes[subprogram])
    for old, new in mapping.items():
        metadata.nodes[new] = renumbered(metadata.nodes[old], mapping)
    function.metadata["dbg"] = mapping[subprogram]


def substitute_globals(value: Value, replacements: Mapping[str, Value]) -> Value:
    """`value` with the globals of these names replaced, inside constants too."""
    if isinstance(value, GlobalRef):
        return replacements.get(value.name, value)
    if isinstance(value, Aggregate | ConstantExpression):
        return replace(value, operands=tuple(substitute_globals(part, replacements) for part in value.operands))
    return value


def redirect(function: Function, targets: Mapping[str, GlobalRef]) -> None:
    """Make `function` mention `targets` in place of the symbols they are listed under. Does not parse the body."""
    if function.body_text is None:
        for instruction in function.instructions():
            instruction.operands = [substitute_globals(operand, targets) for operand in instruction.operands]
    else:
        function.body_text = SYMBOL.sub(
            lambda match: str(targets.get(unquote(match[1] or ""), match[0])), function.body_text
        )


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
            result = undef(value.type)
            for index, part in enumerate(map(expand, value.operands)):
                result = builder.insert_member(result, part, index)
        expanded[value] = result
        return result

    for instruction in function.instructions():
        for position, operand in enumerate(instruction.operands):
            if isinstance(operand, ConstantExpression | Aggregate):
                instruction.operands[position] = expand(operand)


def address_root(pointer: Value) -> Value:
    """What `pointer` derives from by offsets and casts alone."""
    while isinstance(pointer, Instruction | ConstantExpression) and pointer.opcode in _SAME_OBJECT:
        pointer = pointer.operands[0]
    return pointer


def define_phis(kernel: Function) -> None:
    """PoCL loses a value that crosses a barrier if other items, such as those that skip a guard, leave it undefined."""
    for phi in (phi for block in kernel.blocks for phi in block.phis):
        phi.incoming = [(zero(phi.type) if is_undefined(value) else value, block) for value, block in phi.incoming]


def erase_dead_pointers(function: Function) -> None:
    """Erase allocas and address arithmetic that nothing uses."""
    live = [instruction for instruction in function.instructions() if instruction.opcode not in _PURE]
    seen = set(live)
    for instruction in live:
        fresh = [op for op in dict.fromkeys(instruction.operands) if isinstance(op, Instruction) and op not in seen]
        seen.update(fresh)
        live += fresh
    function.erase(instruction for instruction in function.instructions() if instruction not in seen)


def remove_unused(module: Module, candidates: Iterable[str]) -> None:
    """Delete those of `candidates` that no other symbol leads to."""
    doomed = set(candidates)
    symbols = {symbol.name: symbol for symbol in module.symbols()}
    elsewhere = [*module.verbatim, *(text for text in module.metadata.nodes.values() if "@" in text)]
    doomed -= {unquote(name) for text in elsewhere for name in SYMBOL.findall(text)}
    live = [name for name in symbols if name not in doomed]
    for name in live:
        revived = doomed.intersection(symbols[name].references())
        doomed -= revived
        live += revived
    for name in doomed:
        module.functions.pop(name, None)
        module.globals.pop(name, None)
    unused_comdats = {f"${spell(name)}" for name in doomed}
    unused_comdats -= {symbol.placement.get("comdat", "")[1:-1] for symbol in module.symbols()}
    module.verbatim = [line for line in module.verbatim if line.rpartition(" = comdat")[0] not in unused_comdats]


def copy_memory(module: Module, builder: Builder, target: Value, source: Value, size: Value | int) -> Call:
    """Emit an `llvm.memcpy`."""
    length = integer(module.layout.index_type(), size) if isinstance(size, int) else size
    name = f"llvm.memcpy.p{space_of(target.type)}.p{space_of(source.type)}.{length.type}"
    memcpy = module.declare(name, VOID, [target.type, source.type, length.type, I1])
    return builder.call(memcpy, [target, source, length, integer(I1, 0)])


def hint_unrolling(module: Module, back_edges: Sequence[Instruction], how: Literal["disable", "full"] | int) -> None:
    """Tell optimisers how to unroll the loop that these branches close, unless the user has said something else."""
    metadata = module.metadata
    hints = [hint for branch in back_edges for hint in metadata.items(branch.metadata.get("llvm.loop", ""))[1:]]
    if not any("llvm.loop.unroll" in metadata.nodes.get(hint, hint) for hint in hints):
        node = metadata.reserve()
        hint = f'count", i32 {how}' if isinstance(how, int) else f'{how}"'
        items = [node, *dict.fromkeys(hints), f'!{{!"llvm.loop.unroll.{hint}}}']
        metadata.nodes[node] = "distinct !{" + ", ".join(items) + "}"
        for branch in back_edges:
            branch.metadata["llvm.loop"] = node
