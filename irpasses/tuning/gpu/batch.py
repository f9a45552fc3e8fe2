"""Lets several groups share a block of threads: a GPU starts blocks slowly, and holds only a few dozen on each unit."""

from irpasses.ir import I8, I32, ArrayType, Block, Builder, Function, Module, Space, Value, integer, undef
from irpasses.ir.edit import expand_constants, prepend_entry
from irpasses.ir.layout import round_up
from irpasses.ir.source import place_of
from irpasses.passes import Pass
from irpasses.spmd.barriers import BARRIER
from irpasses.spmd.geometry import Geometry, Query, emit_query, queries_to_calls, queries_to_loads, query_of
from irpasses.tuning.entry_attributes import read_entry, write_entry

WANTED_BATCH = "sycl-lower-wanted-batch"
"""On an entry point that `distribute-items` has made: how many groups are to share a block."""


class BatchGroups(Pass):
    """Let a GPU's entry point run several groups side by side in one block, each with its own local memory.

    body(group_id, local_id, @a)    =>    body(n * group_id + local_id / 32, local_id % 32, @a[local_id / 32])
    """

    name = "batch-groups"

    def apply(self, module: Module) -> None:
        for kernel in module.kernels():
            if batch := int(kernel.attributes.string(WANTED_BATCH) or 0):
                kernel.attributes.discard(f'"{WANTED_BATCH}"')
                entry = read_entry(kernel)
                rounds_up = self.options.target.threads_may_leave or BARRIER not in kernel.references()
                threads = entry.launch_size[0]
                _share_block(module, kernel, threads, batch, rounds_up)
                entry = entry._replace(launch_size=(threads * batch, 1, 1), batch=batch, rounds_up=rounds_up)
                write_entry(module, entry)
                self.remark(place_of(module, module.functions[entry.of]), f"{batch} groups share a block")


def _share_block(module: Module, kernel: Function, threads: int, batch: int, rounds_up: bool) -> None:
    queries_to_calls(module, kernel)
    expand_constants(kernel)
    asked, variables = {call: query_of(call) for call in kernel.calls()}, module.variables_of(kernel)
    body, builder, index_type = kernel.blocks[0], prepend_entry(kernel), module.layout.index_type()

    def query(kind: Geometry) -> Value:
        return emit_query(module, builder, kind, 0)

    def wide(value: Value) -> Value:
        return builder.resize(value, index_type)

    own = builder.resize(query(Geometry.LOCAL_ID), I32)
    place = builder.binary("lshr", own, threads.bit_length() - 1)
    skipped = wide(builder.resize(query(Geometry.GLOBAL_OFFSET), I8)) if rounds_up else integer(index_type, 0)
    group = builder.binary("add", builder.binary("mul", query(Geometry.GROUP_ID), batch, "nuw"), wide(place), "nuw")
    count = builder.binary("sub", builder.binary("mul", query(Geometry.GROUP_COUNT), batch), skipped)
    answers: dict[Query | None, Value] = {
        Query(Geometry.LOCAL_ID, 0): wide(builder.binary("and", own, threads - 1)),
        Query(Geometry.GROUP_ID, 0): group,
        Query(Geometry.GROUP_COUNT, 0): count,
    }
    replacements: dict[Value, Value] = {call: answers[what] for call, what in asked.items() if what in answers}
    starts = []
    for variable in (variable for variable in variables if variable.space == Space.LOCAL):
        size = round_up(module.layout.size_of(variable.value_type), int(variable.placement.get("align", 1)))
        variable.value_type = ArrayType(size * batch, I8)
        variable.initializer = undef(variable.value_type)
        starts.append(builder.gep(I8, variable.ref, wide(builder.binary("mul", place, size, "nuw", "nsw"))))
        replacements[variable.ref] = starts[-1]
    if rounds_up:
        kernel.blocks.append(Builder(Block("skipped")).ret().block)
        builder.branch(builder.icmp("ult", group, count), body, kernel.blocks[-1])
    else:
        builder.jump(body)
    kernel.replace_uses(replacements, except_in=starts)
    kernel.erase(call for call in asked if call in replacements)
    queries_to_loads(module, kernel)
