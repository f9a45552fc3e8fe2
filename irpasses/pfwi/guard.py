"""Guards the side effects of group code."""

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.effects import accesses_of
from irpasses.analysis.flat import IS_LEADER, FlatKernel, flat_kernels
from irpasses.analysis.graphs import nx
from irpasses.ir import I1, I8, Block, Builder, Call, Function, Instruction, Module, Value, undef
from irpasses.ir.edit import split_block, split_edge
from irpasses.ir.source import place_of
from irpasses.passes import Pass
from irpasses.pfwi.slicing import Slice
from irpasses.scopes.variables import add_local_variable

_MAY_TRAP = ("sdiv", "udiv", "srem", "urem")


class GuardSideEffects(Pass):
    """Let only the leader perform the side effects of group code, and the work that only feeds them.

    store 1, @count                =>    if (is_leader) store 1, @count
    n = atomic_add(p); region(n)   =>    if (is_leader) @slot = atomic_add(p); region(load @slot)
    """

    name = "guard-side-effects"

    def apply(self, module: Module) -> None:
        for kernel in flat_kernels(module):
            if not kernel.guards:
                flow = ControlFlow(kernel.function)
                by_all = self._broadcast(kernel, Slice(kernel, flow))
                _guard_sections(module, kernel.function, _leader_blocks(kernel, flow, by_all))

    def _broadcast(self, kernel: FlatKernel, split: Slice) -> set[Instruction]:
        """The leader stores each value where it arises, and all items load it where they use it."""
        slots: dict[Value, Value] = {}
        for user, position in sorted(split.broadcasts, key=lambda use: _place_in(split.flow, *use)):
            value, source = user.operands[position], user.operands[position + 1 : position + 2]
            assert isinstance(value, Instruction)
            stored = I8 if value.type == I1 else value.type
            if value not in slots:
                slots[value] = add_local_variable(kernel.module, "broadcast", stored).ref
                after = Builder.after(value)
                after.store(after.cast("zext", value, stored), slots[value])
                self.remark(
                    place_of(kernel.module, kernel.function, value), "the leader computes a value and broadcasts it"
                )
            builder = Builder(source[0].terminator if user.opcode == "phi" and isinstance(source[0], Block) else user)
            loaded = builder.load(stored, slots[value])
            user.operands[position] = received = builder.cast("trunc", loaded, value.type)
            assert isinstance(received, Instruction)
            split.by_all |= {loaded, received}
        for phi in (phi for block in kernel.function.blocks for phi in block.phis):
            from_block = {block: value for value, block in phi.incoming}  # edges from one switch must agree
            phi.incoming = [(from_block[block], block) for _, block in phi.incoming]
        return split.by_all


def _place_in(flow: ControlFlow, user: Instruction, position: int) -> tuple[int, int, int]:
    return flow.rank[user.block], user.block.instructions.index(user), position


def _leader_blocks(kernel: FlatKernel, flow: ControlFlow, by_all: set[Instruction]) -> list[Block]:
    """Rearrange the kernel so that what the leader alone does fills whole blocks, and list those."""
    function = kernel.function
    own_branches = [block for block in flow.order if len(flow.graph[block]) > 1 and block.terminator not in by_all]
    leader = flow.controlled_by(own_branches)
    deciding = set(own_branches)
    for block in flow.order:
        if block in leader:
            continue
        runs = _group_runs(kernel, block, by_all)
        if block in deciding:
            leader.add(split_block(function, block.terminator, "leader"))
        for run in reversed(runs):
            following = run[-1].block.instructions[run[-1].block.instructions.index(run[-1]) + 1]
            if following is not block.terminator or block not in deciding:
                split_block(function, following, "group")
            leader.add(split_block(function, run[0], "leader"))
    return [block for block in function.blocks if block in leader]


def _group_runs(kernel: FlatKernel, block: Block, by_all: set[Instruction]) -> list[list[Instruction]]:
    """Gather the leader's instructions of `block` into as few runs as their order allows."""
    runs: list[list[Instruction]] = []
    ordered: list[Instruction] = []
    pending: list[Instruction] = []

    def is_anchored(instruction: Instruction) -> bool:
        return instruction in kernel.regions or bool(accesses_of(kernel.module, instruction))

    for instruction in block.instructions:
        is_last = instruction is block.terminator
        if not (is_last or instruction in by_all or instruction.opcode == "phi"):
            pending.append(instruction)
            continue
        if is_last or is_anchored(instruction):
            # Arithmetic alone is harmless in the other items, and cheaper than a branch.
            if any(isinstance(i, Call) or is_anchored(i) or i.opcode in (*_MAY_TRAP, "fence") for i in pending):
                runs.append(pending)
            ordered, pending = ordered + pending, []
        ordered.append(instruction)
    block.set_instructions(ordered)
    return runs


def _guard_sections(module: Module, function: Function, leader_blocks: list[Block]) -> None:
    if not leader_blocks:
        return
    flow = ControlFlow(function)
    users = function.users()
    test = module.declare(IS_LEADER, I1, [], "nounwind", "willreturn", "memory(none)")
    is_leader = Builder.at_entry(function).call(test, name="is_leader")
    parts = [
        sorted(part, key=flow.rank.__getitem__)
        for part in nx.weakly_connected_components(flow.graph.subgraph(leader_blocks))
    ]
    for section in sorted(parts, key=lambda blocks: flow.rank[blocks[0]]):
        _guard(function, flow, users, section, is_leader)
    # The others skip a call that never returns. If they ran into `unreachable`, LLVM would drop the guard.
    for block in [block for layer in nx.bfs_layers(flow.graph, leader_blocks) for block in layer][len(leader_blocks) :]:
        if block.terminator.opcode == "unreachable":
            block.terminator.erase()
            Builder(block).ret()


def _guard(
    function: Function, flow: ControlFlow, users: dict[Value, list[Instruction]], section: list[Block], is_leader: Value
) -> None:
    """Let the other items skip `section`, whose blocks all lead on to one block or to none."""
    inside, join = set(section), Block("join")
    exits = [(block, target) for block in section for target in block.successors if target not in inside]
    function.blocks.insert(max(map(function.blocks.index, section)) + 1, join)
    skips = []
    for entry in section:
        for source in flow.predecessors(entry):
            if source not in inside:
                guard = source if len(source.successors) == 1 else split_edge(function, source, entry, "guard")
                guard.terminator.operands = [is_leader, entry, join]
                skips.append(guard)
    builder = Builder(join)
    if not exits:
        builder.ret()
        return
    target = exits[0][1]
    assert all(other is target for _, other in exits)
    for phi in target.phis:
        own = [(value, block) for value, block in phi.incoming if block in inside]
        merged = builder.phi(phi.type, *own, *((undef(phi.type), guard) for guard in skips), name=phi.name)
        phi.incoming = [*(pair for pair in phi.incoming if pair[1] not in inside), (merged, join)]
        for value, _ in own:
            users[value].append(merged)
    for value in [instruction for block in section for instruction in block.instructions]:
        later = [
            user
            for user in users.get(value, ())
            if user.block not in inside and user.block is not join and value in user.operands
        ]
        if later:
            carried = builder.phi(
                value.type,
                *((value, block) for block, _ in exits),
                *((undef(value.type), g) for g in skips),
                name=value.name,
            )
            users[carried] = later
            for user in later:
                user.operands = [carried if operand is value else operand for operand in user.operands]
    builder.jump(target)
    for block, _ in exits:
        block.terminator.operands = [join if operand is target else operand for operand in block.terminator.operands]
