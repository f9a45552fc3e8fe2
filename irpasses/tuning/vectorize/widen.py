"""Turns a function for one item into one for several, which run in lockstep as its lanes.

The result has the item's own control flow, without masks, which serves while all lanes agree at each branch. Where they
do not, or seldom would, it hands over to a masked copy of the branch's section, which hands back where they meet again.
"""

from irpasses.analysis.cfg import ControlFlow
from irpasses.ir import I1, VOID, Argument, Attributes, Block, Builder, Function, Instruction, Module, Value
from irpasses.ir.code import Code, Term
from irpasses.ir.dead_code import erase_dead_pointers
from irpasses.ir.pointers import is_alloca
from irpasses.ir.values import Local
from irpasses.transforms.cloning import clone_blocks
from irpasses.tuning import interleaving
from irpasses.tuning.plan import Work
from irpasses.tuning.vectorize import masks
from irpasses.tuning.vectorize.blocks import BlockWidener
from irpasses.tuning.vectorize.lanes import Lanes, Lockstep
from irpasses.tuning.vectorize.masked_copies import MaskedCopy
from irpasses.tuning.vectorize.masks import TRUE
from irpasses.tuning.vectorize.sections import Section, shared_sections
from irpasses.tuning.vectorize.shape import Shape, strided
from irpasses.tuning.vectorize.shapes import Shapes

_CACHE_LINE = 64
_LONGEST_MASKED_LOOP = 40
_MOST_COPIES = 3
"""Masked ones, of a block inside several sections."""
_MOST_HANDOVERS = 64
"""Each sets all masks of its section. A section with more divergent branches has only its masked copy."""


def can_widen(flow: ControlFlow) -> bool:
    allocas = [instruction for block in flow.order for instruction in block.instructions if is_alloca(instruction)]
    are_static = all(a.block is flow.entry and not any(isinstance(n, Local) for n in a.operands) for a in allocas)
    return are_static and all(len(loop.entries) == 1 for loop in flow.loops)


def widen(module: Module, item: Function, lockstep: Lockstep) -> tuple[Function, Work]:
    """Add the function that runs `item` for several lanes. Its arguments are the first lane's."""
    arguments = [Argument(argument.type, argument.name) for argument in item.arguments]
    wide = Function(f"{item.name}.wide", VOID, arguments, keywords=["internal"], attributes=Attributes(item.attributes))
    code, given = item, dict(lockstep.arguments)
    if lockstep.packs:  # on a copy with the same parameters, since `item` still serves single items
        code = Function(item.name, VOID, item.arguments)
        code.blocks = clone_blocks(item.blocks, {})
        given |= _interleave_variables(module, code, lockstep.width)
    shapes = Shapes(module, ControlFlow(code), lockstep.width, given)
    work = _Widener(item, Lanes(item, wide, shapes, lockstep)).run()
    return module.add_function(wide), work


def _interleave_variables(module: Module, copy: Function, width: int) -> dict[Value, Shape]:
    """Gives the shapes of those for which that is possible."""
    shapes: dict[Value, Shape] = {}
    for variable in filter(is_alloca, copy.blocks[0]):
        if size := interleaving.element_size(module, [(copy, variable)]):
            moved = Builder(variable).insert(variable.copy())
            moved.align = max(min(size * width, _CACHE_LINE), variable.align or 1)
            interleaving.interleave(module, copy, variable, moved, size, width)
            shapes[moved] = strided(size, width)
    if shapes:
        erase_dead_pointers(copy)
    return shapes


class _Widener:
    def __init__(self, item: Function, lanes: Lanes) -> None:
        self.item, self.lanes, self.shapes, self.flow = item, lanes, lanes.shapes, lanes.shapes.flow
        self.blocks = BlockWidener(lanes)
        # Rows hold vector code, which has its masked copies already.
        self.sections = shared_sections(self.flow, self.shapes.divergent, _MOST_COPIES if lanes.packs else 1)
        self.unmasked: dict[Block, Block] = {}
        """The copies of those blocks that all lanes can reach together."""
        self._pending: set[Block] = set()
        self._copies: dict[Section, MaskedCopy] = {}

    def run(self) -> Work:
        lanes, first = self.lanes, self._unmasked(self.flow.entry)
        start = self._guard(first) if self.shapes.assumed else first
        while self._pending:
            block = min(self._pending, key=self.flow.rank.__getitem__)
            self._pending.remove(block)
            lanes.enter(self.unmasked[block])
            self.blocks.body(block, None)
            # Whichever way each lane goes, these are the values that it takes along.
            for target in dict.fromkeys(block.successors):
                self.blocks.hand_phis(block, target, None)
            if block in self.sections:
                self._divergent_branch(block)
            elif copy := self._masked_loop_after(block):
                self._hand_over(block, copy)
            else:
                self._uniform_terminator(block)
        for copy in self._copies.values():
            copy.finish()
        lanes.seal(start)
        return self.blocks.work

    def _unmasked(self, block: Block) -> Block:
        if block not in self.unmasked:
            self.unmasked[block] = Block(block.name)
            self._pending.add(block)
        return self.unmasked[block]

    def _masked(self, branch: Block) -> MaskedCopy:
        if (section := self.sections[branch]) not in self._copies:
            self._copies[section] = MaskedCopy(self.blocks, section, section.exit and self._unmasked(section.exit))
        return self._copies[section]

    def _guard(self, first: Block) -> Block:
        """Where an overflow lies between the lanes of an index, the items run one by one."""
        lanes, guard, one_by_one = self.lanes, Block("guard"), Block("overflow")
        lanes.enter(guard)
        computed: set[Value] = set()

        def compute(value: Value) -> None:
            if isinstance(value, Instruction) and value not in computed:
                computed.add(value)
                for operand in value.operands:
                    compute(operand)
                self.blocks.operations.widen(value, None)

        holds: Value = TRUE
        for value in dict.fromkeys(self.shapes.assumed):
            compute(value)
            offsets = self.shapes[value].offsets or ()
            lowest, highest = (lanes.lane(value, offsets.index(end(offsets))) for end in (min, max))
            in_order = lanes.builder.emit("freeze", I1, lanes.builder.icmp("slt", lowest, highest))
            holds = lanes.builder.binary("and", holds, in_order)
        lanes.builder.branch(holds, first, one_by_one)
        lanes.enter(one_by_one)
        self._call_in_turn(Code(lanes.module, lanes.function, lanes.builder.ret()))
        return guard

    def _call_in_turn(self, code: Code) -> None:
        lanes = self.lanes
        steps = [self.shapes[parameter].stride or 0 for parameter in self.item.arguments]

        def call(lane: Term) -> list[Term]:
            pairs = zip(lanes.function.arguments, steps, strict=True)
            code.builder.call(self.item, [(lane * step + code.term(a)).value if step else a for a, step in pairs])
            return []

        none = code.number(lanes.module.layout.index_type(), 0)
        code.count(none, none.like(lanes.width), 1, call)

    def _uniform_terminator(self, block: Block) -> None:
        operands = block.terminator.operands[-1:] if len(self.flow.graph[block]) == 1 else block.terminator.operands
        operands = [self._unmasked(op) if isinstance(op, Block) else self.lanes.first(op) for op in operands]
        self.lanes.builder.emit(block.terminator.opcode, VOID, *operands)

    def _divergent_branch(self, block: Block) -> None:
        lanes, section = self.lanes, self.sections[block]
        is_known_to_split = lanes.lockstep.is_partial and block is self.flow.entry
        is_large = lanes.packs and len(section.blocks.intersection(self.sections)) > _MOST_HANDOVERS
        if not (is_known_to_split or is_large or self._is_better_masked(block)):
            agreement = masks.agreement(lanes, block.terminator.condition)
            for agreed, target in zip(agreement, block.successors, strict=True):
                otherwise = Block()
                lanes.builder.branch(agreed, self._unmasked(target), otherwise)
                lanes.resume(otherwise)
        self._hand_over(block, self._masked(block))

    def _is_better_masked(self, branch: Block) -> bool:
        """Whether asking if the lanes agree would cost more than it could save. It may emit the masked copy."""
        blocks = self.shapes.divergent[branch].blocks
        if not self.lanes.packs or branch not in self.blocks.on_data:
            return False
        # Lanes often agree for many rounds of a loop, and pay for the question only in the last.
        is_long_loop = branch in blocks and sum(len(block.instructions) for block in blocks) > _LONGEST_MASKED_LOOP
        return not (is_long_loop or self._masked(branch).pays_for_masks)

    def _masked_loop_after(self, block: Block) -> MaskedCopy | None:
        """The copy that runs all rounds of the loop that `block` leads into, if its data ends it."""
        loop = self.blocks.headers.get(block.successors[0]) if len(block.successors) == 1 else None
        ends = loop.exiting if loop and block not in loop.blocks else []
        branch = next((end for end in ends if end in self.blocks.on_data), None)
        if branch and block.successors[0] in self.sections[branch].blocks and self._is_better_masked(branch):
            return self._masked(branch)
        return None

    def _hand_over(self, block: Block, copy: MaskedCopy) -> None:
        copy.enter_from(block, masks.edges(self.lanes, block, masks.constant_mask(self.lanes, TRUE)))
