"""Generic pointers on a device without them: an address whose top three bits name its space.

Global addresses stay as they are, because the host may have stored some. Their top bits are all alike, which no tag is.
"""

from functools import partial

from irpasses.addrspace.pointer_spaces import PointsTo
from irpasses.ir import I64, VOID, Call, Constant, Function, GlobalRef, Instruction, Module, PointerType, Space, Value
from irpasses.ir.code import Code, Term, nothing, rewrite
from irpasses.ir.dead_code import erase_dead
from irpasses.ir.instructions import ADDRESS_OPERAND
from irpasses.ir.pointers import GENERIC, address_root
from irpasses.ir.types import space_of
from irpasses.spmd.overloads import passes_test, tested_space
from irpasses.targets.features import Unsupported, working_on

_SHIFT = 61
_TAGS: dict[int, int] = {Space.PRIVATE: 1, Space.LOCAL: 2, Space.CONSTANT: 3}


def tag_pointers(module: Module, kernel: Function) -> None:
    """Make generic pointers integers, and have each access through one branch on the spaces that it may be in.

    load %g    =>    if (%g >> 61 == LOCAL) load (local)(%g & mask) else load (global)%g
    """
    instructions = kernel.instructions()
    generic = {i: [operand.type == GENERIC for operand in i.operands] for i in instructions}
    if not any(map(any, generic.values())) and all(instruction.type != GENERIC for instruction in instructions):
        return
    facts = PointsTo(module, [kernel])
    entering = {space_of(i.source.type) for i in instructions if i.opcode == "addrspacecast" and i.type == GENERIC}
    anywhere = {Space.GLOBAL, *(space for space in entering if space is not None)}
    spaces = {
        instruction: anywhere if Space.GENERIC in (found := facts.spaces(instruction.pointer)) else found
        for instruction in instructions
        if (position := ADDRESS_OPERAND.get(instruction.opcode)) is not None and generic[instruction][position]
    }
    tests = {
        call: [space for space in Space if passes_test(space, tested, call)]
        for call in kernel.calls()
        if (tested := tested_space(module, call)) is not None
    }
    for instruction in instructions:
        instruction.type = I64 if instruction.type == GENERIC else instruction.type
        instruction.operands = [_as_number(operand) for operand in instruction.operands]

    def lower(code: Code, instruction: Instruction) -> Term | None:
        if instruction in spaces:
            results = _dispatch(code, instruction, sorted(spaces[instruction]) or [Space.GLOBAL])
            return results[0] if results else nothing(code)
        operands = list(map(code.term, instruction.operands))
        if isinstance(instruction, Call) and instruction in tests:
            first, *others = (_is_in(operands[0], space) for space in tests[instruction])
            address = (first | others[0] if others else first).select(operands[0], 0)
            return address if instruction.type == I64 else _untagged(address, space_of(instruction.type) or 0)
        match instruction.opcode, instruction.type == I64, any(generic.get(instruction, ())):
            case "addrspacecast", True, False:
                return _tagged(operands[0])
            case "addrspacecast", False, True:
                return _untagged(operands[0], space_of(instruction.type) or 0)
            case ("inttoptr", True, _) | ("ptrtoint" | "ptrtoaddr" | "bitcast", _, True):
                return operands[0].to(instruction.type)
            case "getelementptr", _, True:
                return _moved(code, instruction)
            case "call", _, True:
                raise Unsupported(
                    "a builtin is given a generic pointer", "cast it to its address space", working_on(GENERIC.__eq__)
                )
        return None

    rewrite(module, kernel, lower)
    erase_dead(kernel)


def _as_number(value: Value) -> Value:
    return Constant(I64, "0") if isinstance(value, Constant) and value.type == GENERIC else value


def _tagged(pointer: Term) -> Term:
    address, tag = pointer.cast("ptrtoint", I64), _TAGS.get(space_of(pointer.type) or 0)
    if tag is None:
        return address
    root = address_root(pointer.value)
    is_object = isinstance(root, GlobalRef) or (isinstance(root, Instruction) and root.opcode == "alloca")
    tagged = address + (tag << _SHIFT)  # with `or`, Intel's CPU runtime loses stores through the pointer
    if is_object or root in pointer.code.function.arguments:
        return tagged
    return pointer.test("eq", pointer.code.term(Constant(pointer.type, "null"))).select(0, tagged)


def _untagged(address: Term, space: int) -> Term:
    return (address & (1 << _SHIFT) - 1 if space in _TAGS else address).cast("inttoptr", PointerType(space))


def _is_in(address: Term, space: int) -> Term:
    tag = address >> _SHIFT
    return tag.test("eq", _TAGS[space]) if space in _TAGS else (tag - 1).test("uge", len(_TAGS))


def _moved(code: Code, step: Instruction) -> Term:
    assert step.element_type
    distance, scaled = code.module.layout.gep_offset(step.element_type, step.gep_indices)
    offsets = [code.term(index).to(I64, signed=True) * scale for index, scale in scaled]
    return sum(offsets, code.term(step.pointer) + distance if distance else code.term(step.pointer))


def _dispatch(code: Code, access: Instruction, spaces: list[int]) -> list[Term]:
    position = ADDRESS_OPERAND[access.opcode]
    operands = list(map(code.term, access.operands))
    if access.opcode != "load":
        spaces = [space for space in spaces if space != Space.CONSTANT] or [Space.GLOBAL]

    def access_in(space: int) -> list[Term]:
        result = code.repeat(access, access.type, *operands[:position], _untagged(operands[position], space))
        return [] if access.type == VOID else [result]

    if len(spaces) == 1:
        return access_in(spaces[0])
    tested = next(space for space in spaces if space in _TAGS)
    others = partial(_dispatch, code, access, [space for space in spaces if space != tested])
    return code.choose(_is_in(operands[position], tested), partial(access_in, tested), others)
