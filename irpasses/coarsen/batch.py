"""Lets one launched group do the work of several, where starting a group costs a GPU more than running it."""

import os
from math import prod

from irpasses.analysis.conflicts import Fence
from irpasses.analysis.effects import CallKind, emit_barrier, kind_of
from irpasses.analysis.flat import LOWERED
from irpasses.coarsen.entries import Entry
from irpasses.coarsen.plan import WARP, opencl_order
from irpasses.ir import Block, Builder, Function, Module, Value, integer
from irpasses.ir.edit import clone_function, hint_unrolling
from irpasses.ir.geometry import Geometry, emit_query, queries_to_calls, queries_to_loads, query_of
from irpasses.ir.source import place_of
from irpasses.passes import Pass

BATCH = int(os.environ.get("XB", 4))
_LARGEST_LAUNCH = 2 * WARP
_GROUPS_PER_UNIT = 64 * BATCH
"""Twice as many launched groups as a compute unit holds at once, so that the last round wastes little."""


class BatchGroups(Pass):
    """For a GPU, add an entry point whose groups each run several neighbouring groups in turn.

    body(group_id)    =>    for (k = 0; k < 4; ++k) { body(4 * group_id + k); barrier }
    """

    name = "batch-groups"

    def apply(self, module: Module) -> None:
        if self.options.device != "gpu" or not self.options.group_size:
            return
        size = opencl_order(self.options.group_size)
        entries = {entry.of: (kernel, entry) for kernel in module.kernels() if (entry := Entry.read(kernel))}
        for kernel in module.kernels():
            if kernel.attributes.string(LOWERED) is None or self.options.tuned_kernel not in (None, kernel.name):
                continue
            model, entry = entries.get(kernel.name, (kernel, Entry(kernel.name, size, size)))
            if (
                not Entry.read(kernel)
                and entry.batch == 1
                and prod(entry.launch_size) <= _LARGEST_LAUNCH
                and _can_batch(module, model)
            ):
                batched = clone_function(module, model, entry._replace(batch=BATCH).symbol)
                _loop_over_groups(module, batched)
                entry._replace(batch=BATCH, groups_per_unit=_GROUPS_PER_UNIT).write(module, batched, kernel)
                self.remark(
                    place_of(module, kernel),
                    f"a further entry point runs {BATCH} groups in turn: groups this small take longer to start than to run",
                )


def _can_batch(module: Module, kernel: Function) -> bool:
    """A callee that is not inlined could ask for the group's id itself."""
    return all(kind_of(module, call) not in (CallKind.UNKNOWN, CallKind.ITEM_QUERY) for call in kernel.calls())


def _loop_over_groups(module: Module, kernel: Function) -> None:
    queries_to_calls(module, kernel)
    entry, head, latch, done = Block(), Block("groups"), Block("next"), Block("done")
    builder = Builder(entry)
    for variable in [instruction for instruction in kernel.blocks[0] if instruction.opcode == "alloca"]:
        variable.erase()
        builder.insert(variable)
    builder.jump(head)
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
    builder.jump(kernel.blocks[0])
    asked = {
        call: q.kind for call in kernel.calls() if (q := query_of(call)) and q.dimension == 0 and q.kind in answers
    }
    kernel.replace_uses({call: answers[kind] for call, kind in asked.items()})
    kernel.erase(asked)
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
    kernel.blocks = [entry, head, *kernel.blocks, latch, done]
    queries_to_loads(module, kernel)
