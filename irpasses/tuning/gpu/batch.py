"""Lets one launched group do the work of several, where starting a group costs a GPU more than running it."""

from math import prod

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.effects import CallKind, accesses_of, kind_of
from irpasses.analysis.flat import is_lowered
from irpasses.ir import Block, Builder, Function, Module, Space, Value, integer
from irpasses.ir.edit import prepend_entry
from irpasses.ir.loop_hints import hint_unrolling
from irpasses.ir.pointers import address_root
from irpasses.ir.source import place_of
from irpasses.ir.types import space_of
from irpasses.passes import Pass
from irpasses.spmd.barriers import Fence, emit_barrier
from irpasses.spmd.entries import TunedEntry, entry_name
from irpasses.spmd.geometry import (
    Geometry,
    emit_query,
    is_geometry_symbol,
    opencl_order,
    queries_to_calls,
    queries_to_loads,
    query_of,
)
from irpasses.transforms.cloning import clone_function
from irpasses.tuning.entry_attributes import read_entries, write_entry

BATCH = 4
_BYTES_PER_START = 2048
"""What a large GPU's memory delivers in the time between the starts of two groups."""
_GROUPS_PER_UNIT = 64 * BATCH
"""Twice as many launched groups as a compute unit holds at once, so that the last round wastes little."""


class BatchGroups(Pass):
    """For a GPU, add an entry point whose groups each run several neighbouring groups in turn.

    body(group_id)    =>    for (k = 0; k < 4; ++k) { body(4 * group_id + k); barrier }
    """

    name = "batch-groups"

    def apply(self, module: Module) -> None:
        if self.options.device != "gpu" or not self.options.group_size or self.options.for_dpcpp:
            return
        size = opencl_order(self.options.group_size)
        tuned = read_entries(module)
        named = [k.name for k in module.kernels() if is_lowered(k) and k.name not in {entry.symbol for entry in tuned}]
        entries = {name: TunedEntry.untuned(name, size) for name in named}
        entries |= {entry.of: entry for entry in tuned if entry.group_size == size}
        for name, entry in entries.items():
            model = module.functions[entry.symbol]
            if self.options.tuned_kernel in (None, name) and entry.batch == 1 and _is_brief(module, model, entry):
                function = clone_function(module, model, entry_name(name, size, BATCH))
                _loop_over_groups(module, function)
                write_entry(module, entry._replace(symbol=function.name, batch=BATCH, groups_per_unit=_GROUPS_PER_UNIT))
                reason = "one takes longer to start than to run"
                self.remark(place_of(module, model), f"a further entry point runs {BATCH} groups in turn: {reason}")


def _is_brief(module: Module, kernel: Function, entry: TunedEntry) -> bool:
    # A callee that is not inlined could take any time, and could ask for the group's id itself.
    if any(kind_of(module, call) in (CallKind.UNKNOWN, CallKind.ITEM_QUERY) for call in kernel.calls()):
        return False
    flow = ControlFlow(kernel)
    accesses = (
        access
        for block in flow.order
        if not flow.controllers[block]
        for instruction in block.instructions
        for access in accesses_of(module, instruction)
        if space_of(access.pointer.type) == Space.GLOBAL
        and not is_geometry_symbol(getattr(address_root(access.pointer), "name", ""))
    )
    return not flow.loops and sum(access.size or 0 for access in accesses) * prod(entry.launch_size) < _BYTES_PER_START


def _loop_over_groups(module: Module, kernel: Function) -> None:
    queries_to_calls(module, kernel)
    first_block, head, latch, done = kernel.blocks[0], Block("groups"), Block("next"), Block("done")
    entry = prepend_entry(kernel).jump(head).block
    builder, index = Builder(head), module.layout.index_type()
    turn = builder.phi(index, name="turn")

    def query(kind: Geometry) -> Value:
        return emit_query(module, builder, kind, 0)

    group = builder.binary("add", builder.binary("mul", query(Geometry.GROUP_ID), BATCH, "nuw"), turn, "nuw")
    first = builder.binary("mul", group, query(Geometry.LOCAL_SIZE), "nuw")
    answers: dict[Geometry, Value] = {
        Geometry.GROUP_ID: group,
        Geometry.GROUP_COUNT: builder.binary("mul", query(Geometry.GROUP_COUNT), BATCH, "nuw"),
        Geometry.GLOBAL_SIZE: builder.binary("mul", query(Geometry.GLOBAL_SIZE), BATCH, "nuw"),
        Geometry.GLOBAL_ID: builder.binary("add", first, query(Geometry.LOCAL_ID), "nuw"),
    }
    builder.jump(first_block)
    asked = {
        call: q.kind for call in kernel.calls() if (q := query_of(call)) and q.dimension == 0 and q.kind in answers
    }
    kernel.replace({call: answers[kind] for call, kind in asked.items()})
    for block in kernel.blocks:
        if block.terminator.opcode == "ret":
            block.terminator.erase()
            Builder(block).jump(latch)
    builder = Builder(latch)
    emit_barrier(module, builder, Fence.LOCAL.value)  # the next group reuses the local memory
    following = builder.binary("add", turn, 1, "nuw")
    turn.incoming = [(integer(index, 0), entry), (following, latch)]
    hint_unrolling(module, [builder.branch(builder.icmp("ult", following, BATCH), head, done)], "disable")
    Builder(done).ret()
    kernel.blocks = [entry, head, *kernel.blocks[1:], latch, done]
    queries_to_loads(module, kernel)
