"""Widens a whole group's code, whose work-item loops are scalar, for several groups."""

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.flat import FlatKernel
from irpasses.hardware.target import Target
from irpasses.ir import VOID, Argument, Attributes, Block, Builder, Call, Function, Instruction, Module, Value, llvm
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.dead_code import erase_dead_pointers
from irpasses.ir.intrinsics import erase_lifetime_markers
from irpasses.ir.pointers import is_alloca
from irpasses.spmd.geometry import Geometry, Query, emit_query, query_of
from irpasses.transforms.copies import expand_copy, usual_element
from irpasses.transforms.inlining import mark_for_inlining
from irpasses.tuning.batching.variables import choose_offsets, make_private, split_misaligned
from irpasses.tuning.interleaving import element_size
from irpasses.tuning.loops.tiling import WORD
from irpasses.tuning.plan import Work
from irpasses.tuning.vectorize.lanes import Lockstep
from irpasses.tuning.vectorize.scalarise import scalarise
from irpasses.tuning.vectorize.shape import strided
from irpasses.tuning.vectorize.widen import can_widen, widen

_TIDYING = ["sroa", "instcombine", "simplifycfg", "gvn", "instcombine", *llvm.CANONICAL_LOOPS]


def run_in_lockstep(module: Module, name: str, batch: int, target: Target, must_gain: bool) -> Work | None:
    """Let the entry point `name` run `batch` groups along x. Their variables are interleaved, element by element.

    t[f(l)] = a[group][l]    =>    t[f(l)][0:16] = a[16 * group : 16][l]

    None if that fails, which leaves the entry point useless. With `must_gain`, it fails unless all are interleaved.
    """
    for body in FlatKernel(module, module.functions[name]).regions.values():
        mark_for_inlining(body)
    llvm.run_passes(module, ["always-inline"])
    group_name = _outline_group(module, module.functions[name], batch)
    llvm.run_passes(module, _TIDYING, [group_name])
    group = module.functions[group_name]
    if not can_widen(ControlFlow(group)):
        return None
    scalarise(module, group, usual_element(module, [group]))
    choose_offsets(module, group)
    rewrite(module, group, split_misaligned)
    erase_dead_pointers(group)
    variables = (variable for variable in group.blocks[0] if is_alloca(variable))
    if must_gain and not all(element_size(module, [(group, variable)]) for variable in variables):
        return None
    wide, work = widen(module, group, Lockstep(batch, {group.arguments[-1]: strided(1, batch, batch)}, target))
    mark_for_inlining(wide)
    next(call for call in module.functions[name].calls() if call.callee == group_name).callee = wide.name
    return work


def _expand_move(code: Code, call: Instruction) -> Term | None:
    """A call is made for one lane after another, and a spare lane would move the bytes again."""
    return expand_copy(code, call, WORD) if isinstance(call, Call) and call.callee.startswith("llvm.memmove") else None


def _outline_group(module: Module, entry: Function, batch: int) -> str:
    """entry(a) { body }    =>    entry(a) { group(a, count, batch * group_id) }, which has the variables."""
    index_type = module.layout.index_type()
    count, id_ = Argument(index_type, "count"), Argument(index_type, "id")
    own = [Argument(argument.type, argument.name) for argument in entry.arguments]
    attributes = Attributes(nounwind="")
    group = Function(f"{entry.name}.group", VOID, [*own, count, id_], keywords=["internal"], attributes=attributes)
    group.blocks, entry.blocks = entry.blocks, [Block()]
    module.add_function(group)
    erase_lifetime_markers(group)
    make_private(module, group)
    rewrite(module, group, _expand_move)
    code = Code.at_entry(module, group)
    # Spare lanes repeat the last group, so none needs a mask.
    clamped = code.intrinsic("umin", code.term(id_), code.term(count) - 1).value
    answers: dict[Query | None, Value] = {Query(Geometry.GROUP_ID, 0): clamped, Query(Geometry.GROUP_COUNT, 0): count}
    replacements: dict[Value, Value] = dict(zip(entry.arguments, own, strict=True))
    replacements |= {call: answers[query] for call in group.calls() if (query := query_of(call)) in answers}
    group.replace_uses(replacements)

    code = Code(module, entry, Builder(entry.blocks[0]).ret())
    first, launched, spare = (
        code.term(emit_query(module, code.builder, kind, 0))
        for kind in (Geometry.GROUP_ID, Geometry.GROUP_COUNT, Geometry.GLOBAL_OFFSET)
    )
    code.builder.call(group, [*entry.arguments, (launched * batch - spare).value, (first * batch).value])
    return group.name
