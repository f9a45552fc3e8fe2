"""Copies of blocks and functions."""

from collections.abc import Sequence
from dataclasses import replace

from irpasses.ir.instructions import Block
from irpasses.ir.metadata import Metadata, references, renumbered
from irpasses.ir.module import Function, Module
from irpasses.ir.values import Argument, Attributes, Value

_LOCAL_SCOPES = ("DISubprogram", "DILexicalBlock", "DILexicalBlockFile")

_TIED_TO_SCOPE = (*_LOCAL_SCOPES, "DILocation", "DILocalVariable", "DILabel", "DIAssignID", "DIImportedEntity", "")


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
