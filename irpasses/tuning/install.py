"""Makes a kernel's coarsened variants reachable: as an entry point, or as the body of the kernel itself."""

from functools import reduce
from math import prod

from irpasses.analysis.flat import FlatKernel
from irpasses.ir import Attributes, Block, Builder, Function, Module, Value
from irpasses.ir.edit import prepend_entry
from irpasses.spmd.entries import TunedEntry
from irpasses.spmd.geometry import Geometry, emit_is_first_item, emit_query
from irpasses.tuning.entry_attributes import write_entry
from irpasses.tuning.schedule import Schedule
from irpasses.tuning.variant import Variant


def install(module: Module, kernel: Function, variants: list[Variant], schedule: Schedule) -> Function:
    """Returns the kernel that runs them."""
    plan, launched = variants[0].plan, kernel
    if plan.group_size and plan.launch_size:
        launched = module.functions[variants[0].name]
        entry = TunedEntry(launched.name, kernel.name, plan.group_size, plan.launch_size, schedule=str(schedule))
        entry = entry._replace(dropped_dimensions=plan.dropped_dimensions)
        write_entry(module, entry._replace(batch=schedule.batch, rounds_up=True) if schedule.batch else entry)
        if prod(plan.launch_size) > 1:
            _guard_entry(module, launched)
    else:
        _run_from_leader(FlatKernel(module, kernel), variants)
    launched.metadata["vec_type_hint"] = "!{<8 x float> undef, i32 0}"  # tells CPU runtimes not to vectorise it again
    return launched


def _guard_entry(module: Module, function: Function) -> None:
    """if (leader) the variant"""
    variant, done = function.blocks[0], Block("done")
    builder = prepend_entry(function)
    builder.branch(emit_is_first_item(module, builder, 1), variant, done)
    Builder(done).ret()
    function.blocks.append(done)


def _run_from_leader(kernel: FlatKernel, variants: list[Variant]) -> None:
    """if (the group exceeds the arrays) the SPMD code; else if (leader) { the first variant that fits the size }"""
    module, function, capacity = kernel.module, kernel.function, variants[-1].plan.capacity
    spmd, done = function.blocks[:], Block("done")
    builder = prepend_entry(function) if capacity else Builder(Block())
    blocks = [builder.block]
    sizes: list[Value] = [emit_query(module, builder, Geometry.LOCAL_SIZE, d) for d in range(kernel.dimensions)]

    def go_on_if(condition: Value, otherwise: Block) -> Builder:
        blocks.append(Block())
        builder.branch(condition, blocks[-1], otherwise)
        return Builder(blocks[-1])

    if capacity:
        items = reduce(lambda left, right: builder.binary("mul", left, right), sizes)
        builder = go_on_if(builder.icmp("ule", items, capacity), spmd[0])
    # One test for each dimension is the form from which Intel's runtime learns to run the leader only.
    for dimension in range(kernel.dimensions):
        builder = go_on_if(builder.icmp("eq", emit_query(module, builder, Geometry.LOCAL_ID, dimension), 0), done)
    for variant in variants:
        following = Block()
        for size, expected in zip(sizes, variant.plan.group_size or (), strict=False):
            builder = go_on_if(builder.icmp("eq", size, expected), following)
        builder.call(_as_helper(module, module.functions[variant.name]), function.arguments)
        builder.jump(done)
        blocks.append(following)
        builder = Builder(following)
    builder.jump(done)
    Builder(done).ret()
    function.blocks = [*blocks, done, *(spmd if capacity else ())]


def _as_helper(module: Module, function: Function) -> Function:
    function.keywords, function.metadata = ["internal"], {}
    function.attributes = Attributes((key, rest) for key, rest in function.attributes.items() if "sycl" not in key)
    for own in FlatKernel(module, function).functions:
        own.attributes["alwaysinline"] = ""
    return function
