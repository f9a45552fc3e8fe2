"""Splits an item's own short vectors and small copies into scalars, each of which can then fill a vector of lanes."""

from functools import partial

from irpasses.analysis.cfg import ControlFlow
from irpasses.ir import Aggregate, Builder, Call, Constant, Function, Instruction, Module, Value, VectorType, int_value
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.dead_code import erase_dead
from irpasses.ir.intrinsics import is_copy, is_fill
from irpasses.ir.numbers import constant_members, lanes_of
from irpasses.ir.types import scalar_of
from irpasses.ir.values import undef
from irpasses.transforms.copies import expand_copy
from irpasses.tuning.vectorize.lanewise import LANEWISE, call_with_lanes

_LONGEST_COPY = 64


def scalarise(module: Module, item: Function, unit: int) -> None:
    """v = load <2 x float>; w = v + v    =>    x = load float; y = load float; x + x; y + y"""
    changed = rewrite(module, item, partial(_expand_small_copy, unit=unit))
    if any(isinstance(value.type, VectorType) for i in item.instructions() for value in (i, *i.operands)):
        _Scalariser(module, item).run()
    elif not changed:
        return
    erase_dead(item)


def _expand_small_copy(code: Code, call: Instruction, unit: int) -> Term | None:
    if not (isinstance(call, Call) and (is_copy(call) or is_fill(call))):
        return None
    return expand_copy(code, call, unit) if 0 < (int_value(call.arguments[2]) or 0) <= _LONGEST_COPY else None


class _Scalariser:
    def __init__(self, module: Module, item: Function) -> None:
        self.module = module
        self.item = item
        self._members: dict[Value, list[Value]] = {}

    def run(self) -> None:
        replacements: dict[Value, Value] = {}
        phis = [phi for block in self.item.blocks for phi in block.phis if isinstance(phi.type, VectorType)]
        for phi in phis:
            self._members[phi] = [Builder(phi).phi(scalar_of(phi.type)) for _ in range(lanes_of(phi.type))]
            replacements[phi] = Builder.after(phi).join(phi.type, self._members[phi])
        originals = set(self.item.instructions()) - {*replacements.values()}
        for instruction in [i for block in ControlFlow(self.item).order for i in block.instructions if i in originals]:
            builder = Builder(instruction)
            if (members := self._split(builder, instruction)) is None:
                continue
            if isinstance(instruction.type, VectorType):
                self._members[instruction] = members
                replacements[instruction] = builder.join(instruction.type, members)
            else:
                replacements[instruction] = members[0]
        for phi in phis:
            incoming = {block: self._of(Builder(block.terminator), value) for value, block in phi.incoming}
            for lane, member in enumerate(self._members[phi]):
                assert isinstance(member, Instruction)
                member.incoming = [(incoming[block][lane], block) for _, block in phi.incoming]
        self.item.replace(replacements)

    def _of(self, builder: Builder, value: Value, count: int = 1) -> list[Value]:
        """Its members, or `count` times a scalar."""
        if not isinstance(value.type, VectorType):
            return [value] * count
        if isinstance(value, Aggregate | Constant):
            return constant_members(value)
        return self._members.get(value) or [builder.extract_member(value, lane) for lane in range(value.type.count)]

    def _split(self, builder: Builder, instruction: Instruction) -> list[Value] | None:
        opcode, type_ = instruction.opcode, instruction.type
        if opcode in ("load", "store"):
            return self._split_access(builder, instruction)
        if opcode in ("extractelement", "insertelement"):
            lane = int_value(instruction.lane)
            if lane is None or lane not in range(lanes_of(instruction.aggregate.type)):
                return None
            members = self._of(builder, instruction.aggregate)
            if opcode == "extractelement":
                return [members[lane]]
            return [*members[:lane], instruction.inserted, *members[lane + 1 :]]
        if not isinstance(type_, VectorType):
            return None
        if opcode == "shufflevector":
            left, right, order = (self._of(builder, operand) for operand in instruction.operands)
            lanes = map(int_value, order)
            return [undef(type_.element) if lane is None else [*left, *right][lane] for lane in lanes]
        inputs = instruction.arguments if isinstance(instruction, Call) else instruction.operands
        if not (opcode in LANEWISE or opcode == "call") or (opcode == "bitcast" and not _keeps_lanes(instruction)):
            return None
        results: list[Value] = []
        for operands in zip(*(self._of(builder, value, type_.count) for value in inputs), strict=True):
            if isinstance(instruction, Call):
                twin = call_with_lanes(self.module, builder, instruction, list(operands), 1)
                if not twin:
                    return None
                results.append(twin)
            else:
                results.append(builder.emit(opcode, type_.element, *operands, flags=instruction.flags))
        return results or None

    def _split_access(self, builder: Builder, access: Instruction) -> list[Value] | None:
        type_, layout = access.accessed_type, self.module.layout
        if not isinstance(type_, VectorType) or access.flags or layout.bits_of(type_.element) not in (8, 16, 32, 64):
            return None
        align = min(access.align or 1, layout.size_of(type_.element))
        addresses = [builder.gep(type_.element, access.pointer, lane, inbounds=False) for lane in range(type_.count)]
        if access.opcode == "load":
            return [builder.load(type_.element, address, align) for address in addresses]
        pairs = zip(self._of(builder, access.stored_value), addresses, strict=True)
        return [builder.store(member, address, align) for member, address in pairs]


def _keeps_lanes(cast: Instruction) -> bool:
    return lanes_of(cast.source.type) == lanes_of(cast.type)
