"""Splits an SPMD kernel at its barriers, which gives it the flat form of a hierarchical one."""

from collections import defaultdict

from irpasses.analysis.flat import DIMENSIONS, FLAT, ITEM_BODY, ITEM_SCOPE, dimensions_of
from irpasses.ir import (
    I1,
    I8,
    I32,
    VOID,
    Argument,
    Attributes,
    Block,
    Builder,
    Function,
    Instruction,
    Module,
    Type,
    Value,
    integer,
    llvm,
)
from irpasses.ir.intrinsics import copy_memory, erase_lifetime_markers, is_copy, is_fill
from irpasses.ir.pointers import is_alloca
from irpasses.ir.text.tokens import byval_type
from irpasses.ir.types import scalar_of, shaped_like
from irpasses.ir.values import Local, is_undefined
from irpasses.ir.walks import reachable
from irpasses.passes import Pass
from irpasses.transforms.cloning import clone_blocks
from irpasses.tuning.loops.crossing import live_cuts, recompute, share_slots
from irpasses.tuning.loops.cuts import Cuts, is_barrier

_CANONICAL = ["sroa", "instcombine", "simplifycfg", "lower-switch", "loop-simplify"]


class FormRegions(Pass):
    """Split each kernel whose groups have several physical items at its barriers, into group code and regions.

    for (s = n; s; s /= 2) { t[l] += t[l + s]; barrier }    =>    for (s = n; s; s /= 2) { region(t, s); barrier }
    """

    name = "form-regions"

    def apply(self, module: Module) -> None:
        spmd = (kernel for kernel in module.kernels() if kernel.attributes.string(FLAT) is None)
        if names := [kernel.name for kernel in spmd if _dimensions(module, kernel)]:
            form_regions(module, names)


def form_regions(module: Module, kernels: list[str]) -> None:
    """The kernels have their helpers inlined, no debug info, and only the core builtins."""
    llvm.run_passes(module, _CANONICAL, kernels)
    formed = [f.name for name in kernels for f in _GroupCode(module, module.functions[name]).build()]
    llvm.run_passes(module, ["sroa", "simplifycfg"], formed)


def _dimensions(module: Module, kernel: Function) -> int:
    """Those in which a group may have several items."""
    node = kernel.metadata.get("reqd_work_group_size")
    if node is None:
        return dimensions_of(kernel)
    return max((number for number, extent in enumerate(module.metadata.numbers(node), 1) if extent > 1), default=0)


def _addresses_in(root: Value, users: dict[Value, list[Instruction]]) -> list[Value]:
    return reachable([root], lambda p: (user for user in users[p] if user.opcode in ("getelementptr", "addrspacecast")))


def _copy_written_arguments(module: Module, kernel: Function) -> None:
    """Each item has its own copy of an argument that is passed by value."""
    users = kernel.users()
    for argument in kernel.arguments:
        pointers = _addresses_in(argument, users) if (held := byval_type(module, argument)) else []
        others = (user for pointer in pointers for user in users[pointer] if user not in pointers)
        if held and not all(u.opcode == "load" or (is_copy(u) and u.operands[0] not in pointers) for u in others):
            builder = Builder.at_entry(kernel)
            align = max(module.layout.align_of(held), int(argument.attributes.get("align", 1)))
            kernel.replace_uses({argument: (copy := builder.alloca(held, align=align))})
            copy_memory(module, builder, copy, argument, module.layout.size_of(held))


def _stored_type(type_: Type) -> Type:
    return shaped_like(type_, I8) if scalar_of(type_) == I1 else type_


def _load(builder: Builder, type_: Type, slot: Value) -> Value:
    return builder.cast("trunc", builder.load(_stored_type(type_), slot), type_)


def _store(builder: Builder, value: Value, slot: Value) -> None:
    builder.store(builder.cast("zext", value, _stored_type(value.type)), slot)


class _GroupCode:
    """The kernel's new body: one block for each cut. Uniform values pass through slots, which SROA then removes."""

    def __init__(self, module: Module, kernel: Function) -> None:
        erase_lifetime_markers(kernel)
        kernel.erase(call for call in kernel.calls() if call.callee == "llvm.assume")
        _copy_written_arguments(module, kernel)
        self.module, self.kernel = module, kernel
        self.cuts = Cuts(module, kernel)
        recompute(self.cuts)
        self.live = live_cuts(self.cuts)
        self.sharing = share_slots(self.cuts, self.live)
        self.live_at: dict[Block, list[Instruction]] = defaultdict(list)
        for value, places in self.live.items():
            for cut in places:
                self.live_at[cut].append(value)
        self._computed_at: dict[Block, list[Instruction]] = defaultdict(list)
        remaining = set(kernel.instructions())
        for value, cut in self.cuts.group_values.items():
            self._computed_at[cut] += [value] * (value in remaining)
        self.own_variables = self._find_own_variables()
        self._blocks = {cut: Block(cut.name) for cut in self.cuts.regions}
        self._entry = Block()
        self._start = Builder(Builder(self._entry).jump(self._blocks[kernel.blocks[0]]))
        self._slots: dict[object, Instruction] = {}
        self._dispatchers: dict[Block, list[Block]] = {}

    def build(self) -> list[Function]:
        """The kernel and its regions."""
        bodies = [body for cut in self.cuts.regions if (body := self._emit(cut))]
        dispatching = [block for blocks in self._dispatchers.values() for block in blocks]
        self.kernel.blocks = [self._entry, *self._blocks.values(), *dispatching]
        self.kernel.attributes.set_string(FLAT)
        self.kernel.attributes.set_string(DIMENSIONS, str(_dimensions(self.module, self.kernel) or 1))
        return [self.kernel, *bodies]

    def _find_own_variables(self) -> set[Value]:
        """The variables that a single region uses, which runs once."""
        cuts, users = self.cuts, self.kernel.users()
        owners: dict[Block, set[Block]] = defaultdict(set)
        for cut, blocks in cuts.regions.items():
            for block in blocks:
                owners[block].add(cut)
        has_barriers, own = any(map(is_barrier, self.kernel.instructions())), set[Value]()
        for variable in filter(is_alloca, self.kernel.instructions()):
            pointers = set(_addresses_in(variable, users))
            uses = [user for pointer in pointers for user in users[pointer]]
            accesses = (u for u in uses if u not in pointers and not (is_copy(u) or is_fill(u)))
            escapes = any(u.opcode != "load" and (u.opcode != "store" or u.stored_value in pointers) for u in accesses)
            places = {cut for user in uses for cut in owners[user.block]}
            if not has_barriers or (not escapes and len(places) == 1 and not self._repeats(*places)):
                own.add(variable)
        return own

    def _repeats(self, cut: Block) -> bool:
        return cut in reachable(self.exits(cut), self.exits)

    def exits(self, cut: Block) -> list[Block]:
        regions = self.cuts.regions
        return [*dict.fromkeys(target for block in regions[cut] for target in block.successors if target in regions)]

    def slot(self, key: object, type_: Type, is_per_item: bool = False) -> Instruction:
        if key not in self._slots:
            slot = key.copy() if isinstance(key, Instruction) and is_alloca(key) else None
            self._slots[key] = self._start.insert(slot) if slot else self._start.alloca(_stored_type(type_))
            if is_per_item:
                self._slots[key].metadata[ITEM_SCOPE] = self.module.metadata.add_tuple()
        return self._slots[key]

    def pending(self, barrier: Block) -> Instruction:
        """The flag which says that some item waits at a barrier that is not common."""
        if ("pending", barrier) not in self._slots:
            _store(self._start, integer(I1, 0), self.slot(("pending", barrier), I1))
        return self._slots["pending", barrier]

    def read(self, builder: Builder, value: Value) -> Value:
        """A uniform value of the old body, in group code."""
        return _load(builder, value.type, self.slot(value, value.type)) if isinstance(value, Instruction) else value

    def _emit(self, cut: Block) -> Function | None:
        cuts, builder = self.cuts, Builder(self._blocks[cut])
        for barrier in filter(is_barrier, cut):
            builder.insert(barrier.copy())
        if cut in cuts.rejoins:
            _store(builder, integer(I1, 0), self.pending(cut))
        for value in self._computed_at[cut]:
            _store(builder, self._compute(builder, value), self.slot(value, value.type))
        if cut in cuts.branches or cut is cuts.exit:
            twin = cut.terminator.copy()
            twin.operands = [self._blocks[v] if isinstance(v, Block) else self.read(builder, v) for v in twin.operands]
            builder.insert(twin)
            return None
        body, exits = _Region(self, cut, builder).build(), self.exits(cut) or [cuts.exit]
        rejoin = next((cuts.rejoins[block] for block in (cut, *exits) if block in cuts.rejoins), None)
        builder.jump(self._dispatcher(rejoin) if rejoin else self._blocks[exits[0]])
        return body

    def _compute(self, builder: Builder, value: Instruction) -> Value:
        if value.opcode == "phi":
            return _load(builder, value.type, self.slot(("incoming", value), value.type))
        twin = value.copy()
        twin.operands = [self.read(builder, operand) for operand in value.operands]
        return builder.insert(twin)

    def _dispatcher(self, rejoin: Block) -> Block:
        """Goes to a barrier at which items wait, or else on to where all meet again."""
        if rejoin not in self._dispatchers:
            self._dispatchers[rejoin] = blocks = [Block("dispatch")]
            for barrier in (cut for cut in self.cuts.regions if self.cuts.rejoins.get(cut) is rejoin):
                builder = Builder(blocks[-1])
                blocks.append(Block())
                builder.branch(_load(builder, I1, self.pending(barrier)), self._blocks[barrier], blocks[-1])
            Builder(blocks[-1]).jump(self._blocks[rejoin])
        return self._dispatchers[rejoin][0]


class _Region:
    """Copies the blocks of one cut into a function. It reads slots only on entry, and writes them on leaving."""

    def __init__(self, group: _GroupCode, cut: Block, caller: Builder) -> None:
        self.group, self.cuts, self.cut, self.caller = group, group.cuts, cut, caller
        self._passed: dict[Value, Argument] = {}
        self._entry = Block()
        self._start = Builder(self._entry)
        self._twins: dict[Value, Value] = {}
        self._inputs: dict[Value, Value] = {}
        self._redefined: dict[Value, Value] = {}
        """A variable for each value that arrives, and that a loop in the region defines again."""
        self._group_stores: list[tuple[Value, Value]] = []

    def build(self) -> Function | None:
        group, blocks = self.group, self.cuts.regions[self.cut]
        copies = clone_blocks(blocks, self._twins)
        self._twins.clear()
        for block, copy in zip(blocks, copies, strict=True):
            kept = [(i, twin) for i, twin in zip(block, copy, strict=True) if self._stays(i)]
            copy.set_instructions(twin for _, twin in kept)
            self._twins.update([(block, copy), *kept])
        for value in group.live_at[self.cut]:
            if value in self._twins:
                self._redefined[value] = self._start.alloca(value.type)
                self._start.store(self._input(value), self._redefined[value])
        leaving = [stub for block in blocks for stub in self._connect(block)]
        body = [self._entry, *copies, *leaving, *self._enter(copies[0])]
        function = None
        if any(i.opcode != "ret" and (i.opcode != "br" or i.operands[1:]) for block in body for i in block):
            attributes = Attributes(nounwind="")
            attributes.set_string(ITEM_BODY)
            name, parameters = f"{group.kernel.name}.region", [*self._passed.values()]
            function = Function(name, VOID, parameters, keywords=["internal"], attributes=attributes)
            function.blocks = body
            self.caller.call(group.module.add_function(function), [*self._passed])
        for incoming, slot in self._group_stores:
            _store(self.caller, group.read(self.caller, incoming), slot)
        return function

    def _stays(self, instruction: Instruction) -> bool:
        if instruction.opcode == "phi" and instruction.block is self.cut:
            return False
        return not (is_alloca(instruction) or is_barrier(instruction) or instruction in self.cuts.group_values)

    def _parameter(self, value: Value) -> Argument:
        return self._passed.setdefault(value, Argument(value.type))

    def _item_slot(self, value: Value) -> Argument:
        return self._parameter(self.group.slot(self.group.sharing[value], value.type, is_per_item=True))

    def _state(self) -> Argument:
        """The number of the cut at which the item waits."""
        return self._parameter(self.group.slot("state", I32, is_per_item=True))

    def _number(self, cut: Block) -> Value:
        return integer(I32, [*self.cuts.regions].index(cut))

    def _input(self, value: Value) -> Value:
        if value not in self._inputs:
            if value in self.group.own_variables and isinstance(value, Instruction):
                self._inputs[value] = self._start.insert(value.copy())
            elif is_alloca(value):
                self._inputs[value] = self._parameter(self.group.slot(value, value.type, is_per_item=True))
            elif value in self.group.sharing:
                self._inputs[value] = _load(self._start, value.type, self._item_slot(value))
            else:
                self._inputs[value] = self._parameter(self.group.read(self.caller, value))
        return self._inputs[value]

    def _value(self, value: Value, user: Instruction) -> Value:
        """What stands for `value` just before `user`."""
        if value in self._redefined:
            return Builder(user).load(value.type, self._redefined[value])
        return (self._twins.get(value) or self._input(value)) if isinstance(value, Local) else value

    def _copy_of(self, block: Block) -> Block:
        twin = self._twins[block]
        assert isinstance(twin, Block)
        return twin

    def _connect(self, block: Block) -> list[Block]:
        """Give the copy of `block` its operands. Returns the blocks through which it leaves the region."""
        stubs = {target: self._leave(block, target) for target in block.successors if target in self.cuts.regions}
        for instruction in filter(self._stays, block):
            twin = self._twins[instruction]
            assert isinstance(twin, Instruction)
            if instruction.opcode == "phi":
                sources = ((value, self._copy_of(b)) for value, b in instruction.incoming if b in self._twins)
                twin.incoming = [(self._value(value, source.terminator), source) for value, source in sources]
            else:
                twin.operands = [
                    stubs[v] if isinstance(v, Block) and v in stubs else self._value(v, twin)
                    for v in instruction.operands
                ]
            if instruction in self._redefined:
                Builder.after(twin).store(twin, self._redefined[instruction])
            if instruction in self.group.live and instruction not in self.group.sharing:
                _store(Builder.after(twin), twin, self._parameter(self.group.slot(instruction, instruction.type)))
            if twin.opcode == "unreachable":
                twin.opcode = "ret"
        return [*stubs.values()]

    def _leave(self, source: Block, target: Block) -> Block:
        group, stub = self.group, Block()
        end = Builder(stub).ret()
        builder = Builder(end)
        arriving = {phi: next(v for v, block in phi.incoming if block is source) for phi in target.phis}
        for value in filter(group.sharing.__contains__, group.live_at[target]):
            new = arriving.get(value, value)
            is_in_place = new not in self._twins and group.sharing.get(new) is group.sharing[value]
            if not (is_in_place or is_undefined(new)):
                _store(builder, self._value(new, end), self._item_slot(value))
        is_dispatched = self.cut in self.cuts.rejoins or not self.cuts.rejoins.keys().isdisjoint(group.exits(self.cut))
        for phi in filter(self.cuts.group_values.__contains__, arriving):
            new, slot = arriving[phi], group.slot(("incoming", phi), phi.type)
            if new in self._twins or any(v != new for v, block in phi.incoming if block in self._twins):
                _store(builder, self._value(new, end), self._parameter(slot))
            else:
                self._group_stores.append((new, slot))
        if is_dispatched:
            builder.store(self._number(target), self._state())
        if target in self.cuts.rejoins:
            _store(builder, integer(I1, 1), self._parameter(group.pending(target)))
        return stub

    def _enter(self, first: Block) -> list[Block]:
        """Only the items that wait at a barrier which is not common go on from it."""
        if self.cut not in self.cuts.rejoins:
            self._start.jump(first)
            return []
        idle, state = Block("idle"), self._start.load(I32, self._state())
        self._start.branch(self._start.icmp("eq", state, self._number(self.cut)), first, idle)
        Builder(idle).ret()
        return [idle]
