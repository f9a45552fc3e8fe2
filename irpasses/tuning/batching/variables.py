"""Brings a group's variables into a form that can be interleaved."""

from irpasses.analysis.graphs import nx
from irpasses.ir import I8, ArrayType, Block, Builder, Function, Instruction, IntType, Module, Space, Value
from irpasses.ir.code import Code, Term, nothing
from irpasses.ir.edit import expand_constants
from irpasses.ir.layout import round_up
from irpasses.ir.pointers import address_root, chosen_roots, is_alloca
from irpasses.tuning.addresses import split_address
from irpasses.tuning.vectorize.shapes import padded_size


def make_private(module: Module, group: Function) -> None:
    """Give the function its own copy of each local variable."""
    expand_constants(group)
    builder, copies = Builder.at_entry(group), dict[Value, Value]()
    for variable in (variable for variable in module.variables_of(group) if variable.space == Space.LOCAL):
        align = max(int(variable.placement.get("align", 1)), module.layout.align_of(variable.value_type))
        alloca = builder.alloca(variable.value_type, align=align)
        copies[variable.ref] = builder.cast("addrspacecast", alloca, variable.ref.type)
    group.replace_uses(copies)


def split_misaligned(code: Code, access: Instruction) -> Term | None:
    """A struct's copy is often one integer.    load i64, align 4    =>    load i32 | load i32 << 32"""
    type_, align = access.accessed_type, access.align or 1
    if access.opcode not in ("load", "store") or not isinstance(type_, IntType) or type_.bits not in (16, 32, 64):
        return None
    if 8 * align >= type_.bits or not is_alloca(address_root(access.pointer)):
        return None
    part, pointer = IntType(8 * align), code.term(access.pointer)
    places = {part.bits * n: pointer.step(part, n) for n in range(type_.bits // part.bits)}
    if access.opcode == "load":
        first, *others = (place.load(part, align).to(type_) << shift for shift, place in places.items())
        return sum(others, first)
    for shift, place in places.items():
        place.store((code.term(access.stored_value) >> shift).to(part), align)
    return nothing(code)


def choose_offsets(module: Module, group: Function) -> None:
    """Join the variables that a pointer moves between.    select c, a, b    =>    ab + select c, 0, 64"""
    choices = {i: roots for i in group.instructions() if (roots := chosen_roots(i)) and all(map(is_alloca, roots))}
    graph: nx.Graph[Value] = nx.Graph((choice, root) for choice, roots in choices.items() for root in roots)
    for members in nx.connected_components(graph):
        whole = _join(module, group, [variable for variable in group.blocks[0] if variable in members])
        _replace_choices(module, group, [choice for choice in choices if choice in members], whole)


def _join(module: Module, group: Function, variables: list[Instruction]) -> Value:
    align, starts = max(variable.align or 1 for variable in variables), [0]
    for variable in variables:
        starts.append(round_up(starts[-1] + padded_size(module, variable), align))
    builder = Builder(group.blocks[0].instructions[0])
    whole = builder.alloca(ArrayType(starts[-1], I8), align=align)
    group.replace({variable: builder.gep(I8, whole, start) for variable, start in zip(variables, starts, strict=False)})
    return whole


def _replace_choices(module: Module, group: Function, choices: list[Instruction], whole: Value) -> None:
    index_type = module.layout.index_type()
    offsets: dict[Value, Instruction] = {c: Builder(c).emit(c.opcode, index_type) for c in choices}

    def offset_of(pointer: Value, before: Instruction) -> Value:
        code, (base, constant, scaled) = Code(module, group, before), split_address(module.layout, pointer)
        start = code.number(index_type, constant) if base is whole else code.term(offsets[base]) + constant
        return sum((code.term(index).to(index_type, signed=True) * scale for index, scale in scaled), start).value

    for choice in choices:
        if choice.opcode == "phi":
            by_block: dict[Block, Value] = {b: offset_of(value, b.terminator) for value, b in choice.incoming}
            offsets[choice].incoming = [(by_block[block], block) for _, block in choice.incoming]
        else:
            arms = (offset_of(arm, offsets[choice]) for arm in (choice.true_value, choice.false_value))
            offsets[choice].operands = [choice.condition, *arms]
    pointers: dict[Value, Value] = {}
    for choice in choices:
        builder = Builder.after(choice)
        pointers[choice] = builder.cast(
            "addrspacecast", builder.gep(I8, whole, offsets[choice], inbounds=False), choice.type
        )
    group.replace(pointers)
