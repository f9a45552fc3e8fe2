"""Turns a function for one item into one for several, which run in lockstep as its lanes.

The result holds the control flow twice. The first copy is the item's own, without masks, and serves while all lanes
agree at each branch. Where they do not, it hands over to a masked, linear copy of the section that the branch controls,
which hands back where the lanes meet again.
"""

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.graphs import nx
from irpasses.ir import I1, VOID, Argument, Attributes, Block, Builder, Function, Instruction, Module, Value
from irpasses.ir.code import Code, Term
from irpasses.ir.dead_code import erase_dead_pointers
from irpasses.ir.pointers import address_root, is_alloca
from irpasses.ir.values import Local
from irpasses.transforms.cloning import clone_blocks
from irpasses.tuning import interleaving
from irpasses.tuning.plan import Work
from irpasses.tuning.vectorize import masks
from irpasses.tuning.vectorize.if_conversion import convert_branches
from irpasses.tuning.vectorize.lanes import Lanes, Lockstep
from irpasses.tuning.vectorize.masks import FALSE, TRUE, Mask
from irpasses.tuning.vectorize.operations import OperationWidener
from irpasses.tuning.vectorize.shape import Shape, strided
from irpasses.tuning.vectorize.shapes import Section, Shapes

_CACHE_LINE = 64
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
    predicates = convert_branches(code, shapes, lockstep) if lockstep.packs else None
    if predicates is not None:
        shapes = Shapes(module, ControlFlow(code), lockstep.width, given)
    lanes = Lanes(item, wide, shapes, lockstep)
    lanes.predicates = predicates or {}
    work = _Widener(item, shapes.flow, lanes).run()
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
    def __init__(self, item: Function, flow: ControlFlow, lanes: Lanes) -> None:
        self.item = item
        self.flow = flow
        self.lanes = lanes
        self.shapes = shapes = lanes.shapes
        self.operations = OperationWidener(lanes)
        self.unmasked: dict[Block, Block] = {}
        """The copies of those blocks that all lanes can reach together."""
        self._pending: set[Block] = set()
        self.incoming = {phi: lanes.variable(lanes.part_types(phi)) for block in flow.order for phi in block.phis}
        self.masks = {block: lanes.variable(lanes.varying_types(I1)) for block in flow.order if block in shapes.masked}
        self.headers = {loop.entries[0]: loop for loop in flow.loops}
        on_data = [block for block in shapes.divergent if not shapes.follows_from_ids(block.terminator)]
        self.uneven = {b for loop in flow.loops if not loop.blocks.isdisjoint(shapes.divergent) for b in loop.blocks}
        # Such as a test of an id's bits, on which the lanes seldom agree.
        mixed = (
            b
            for b in shapes.divergent
            if b in self.uneven and not masks.has_scalar_test(lanes, b.terminator.operands[0])
        )
        self.unpredictable = flow.controlled_by([*on_data, *mixed])
        self.work = Work()

    def run(self) -> Work:
        lanes, sections, first = self.lanes, self.shapes.sections(), self._unmasked(self.flow.entry)
        start = self._guard(first) if self.shapes.assumed else first
        starts: dict[int, tuple[Block, Section]] = {}
        while self._pending:
            block = min(self._pending, key=self.flow.rank.__getitem__)
            self._pending.remove(block)
            lanes.enter(self.unmasked[block])
            self._body(block, None)
            if section := sections.get(block):
                self._divergent_branch(block, section, starts.setdefault(id(section), (Block("masked"), section))[0])
            else:
                self._uniform_terminator(block)
        for masked, section in starts.values():
            lanes.enter(masked)
            self._linearise(section.blocks, None)
            lanes.builder.jump(self.unmasked[section.exit]) if section.exit else lanes.builder.ret()
        lanes.seal(start)
        return self.work

    def _unmasked(self, block: Block) -> Block:
        if block not in self.unmasked:
            self.unmasked[block] = Block(block.name)
            self._pending.add(block)
        return self.unmasked[block]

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
                self.operations.widen(value, None)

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

    def _body(self, block: Block, mask: Mask | None) -> None:
        for phi in block.phis:
            self.lanes.define(phi, self.lanes.read(self.incoming[phi]))
        weight = self.flow.weight(block)
        for instruction in block.instructions[len(block.phis) : -1]:
            is_shared, is_access = self.operations.widen(instruction, mask), instruction.opcode in ("load", "store")
            if mask is None and self.shapes[instruction].is_varying and not self.lanes.is_deferred(instruction):
                self.work += Work(shared=weight) if is_shared else Work(repeated=weight * (1 if is_access else 2))
            if not is_shared and is_access:
                is_own = is_alloca(address_root(instruction.pointer))
                self.work += Work(scalarised=weight * (is_own if mask is None else block in self.unpredictable))
                is_masked = mask is not None and not self.shapes[instruction.pointer].is_uniform
                self.work += Work(looping=weight * (is_masked and block in self.uneven))

    def _hand_phis(self, source: Block, target: Block, mask: Mask | None) -> None:
        lanes = self.lanes
        for phi in target.phis:
            parts = lanes.as_parts_of(phi, next(value for value, block in phi.incoming if block is source))
            if mask is not None and self.shapes[phi].is_varying and target not in self.headers:
                parts = masks.select(lanes, mask, parts, lanes.read(self.incoming[phi]))
            lanes.write(self.incoming[phi], parts)

    def _uniform_terminator(self, block: Block) -> None:
        for target in dict.fromkeys(block.successors):
            self._hand_phis(block, target, None)
        operands = block.terminator.operands[-1:] if len(self.flow.graph[block]) == 1 else block.terminator.operands
        operands = [self._unmasked(op) if isinstance(op, Block) else self.lanes.first(op) for op in operands]
        self.lanes.builder.emit(block.terminator.opcode, VOID, *operands)

    def _divergent_branch(self, block: Block, section: Section, masked_copy: Block) -> None:
        lanes = self.lanes
        # Whichever way each lane goes, these are the values that it takes along.
        for target in block.successors:
            self._hand_phis(block, target, None)
        if section.exit:
            self._unmasked(section.exit)
        is_known_to_split = lanes.lockstep.is_partial and block is self.flow.entry
        is_large = lanes.packs and len(section.blocks.intersection(self.shapes.divergent)) > _MOST_HANDOVERS
        agreement = () if is_known_to_split or is_large else masks.agreement(lanes, block.terminator.condition)
        for agreed, target in zip(agreement, block.successors, strict=False):
            otherwise = Block()
            lanes.builder.branch(agreed, self._unmasked(target), otherwise)
            lanes.resume(otherwise)
        for member in (member for member in self.flow.order if member in section.blocks):
            lanes.write(self.masks[member], masks.constant_mask(lanes, FALSE))
        for target, mask in self._edges(block, masks.constant_mask(lanes, TRUE)):
            if target in section.blocks:
                lanes.write(self.masks[target], mask)
        lanes.builder.jump(masked_copy)

    def _edges(self, block: Block, mask: Mask) -> list[tuple[Block, Mask]]:
        if len(block.successors) < 2:
            return [(target, mask) for target in block.successors]
        lanes = self.lanes
        # A select, since the condition may be poison in a lane that does not run.
        taken = masks.select(
            lanes, mask, lanes.as_varying(block.terminator.condition), masks.constant_mask(lanes, FALSE)
        )
        return list(zip(block.successors, (taken, masks.combine(lanes, "xor", mask, taken)), strict=True))

    def _linearise(self, blocks: set[Block], loop: Loop | None) -> None:
        """Emit `blocks` one after another, each loop in one piece, and each block only if some lane has reached it."""
        inner = [
            self.headers[b]
            for b in self.flow.order
            if b in blocks and b in self.headers and self.headers[b] is not loop
        ]
        owner = {block: block for block in blocks} | {
            b: child.entries[0] for child in reversed(inner) for b in child.blocks
        }
        graph: nx.DiGraph[Block] = nx.DiGraph()
        graph.add_nodes_from(owner.values())
        edges = ((owner[block], owner[target]) for block in blocks for target in block.successors if target in blocks)
        graph.add_edges_from((a, b) for a, b in edges if a is not b and not (loop and b is loop.entries[0]))
        for block in nx.lexicographical_topological_sort(graph, key=self.flow.rank.__getitem__):
            if self.headers.get(block, loop) is loop:
                self._masked_block(block)
                continue
            lanes, again, done = self.lanes, Block("again"), Block()
            lanes.builder.jump(again)
            lanes.enter(again)
            self._linearise(self.headers[block].blocks, self.headers[block])
            lanes.builder.branch(masks.fold(lanes, "or", lanes.read(self.masks[block])), again, done)
            lanes.enter(done)

    def _masked_block(self, block: Block) -> None:
        lanes, body, following = self.lanes, Block(block.name), Block()
        mask = lanes.read(self.masks[block])
        lanes.write(self.masks[block], masks.constant_mask(lanes, FALSE))
        lanes.builder.branch(masks.fold(lanes, "or", mask), body, following)
        lanes.enter(body)
        self._body(block, mask)
        for target, edge in self._edges(block, mask):
            self._hand_phis(block, target, edge)
            if target in self.masks:
                lanes.write(self.masks[target], masks.combine(lanes, "or", lanes.read(self.masks[target]), edge))
        lanes.builder.jump(following)
        lanes.enter(following)
