"""Sub-groups, and the collectives of groups, where a device has warps with shuffles. A sub-group is then a warp."""

from collections.abc import Callable

from irpasses.ir import I1, I32, I64, IntType
from irpasses.ir.code import Code, Term, nothing
from irpasses.ir.numbers import bits_of
from irpasses.spmd.warps import WARP, emit_shuffle, emit_warp_barrier
from irpasses.targets.builtins import groups
from irpasses.targets.builtins.arithmetic import combine
from irpasses.targets.builtins.groups import SPIRV_KINDS, SPIRV_OPERATIONS, SUB_GROUP_SCOPE
from irpasses.targets.builtins.rules import Site, Table

TABLE = Table()
_SOURCES: dict[str, Callable[[Term, Term], Term]] = {
    "": lambda lane, given: given,
    "Xor": Term.__xor__,
    "Up": Term.__sub__,
    "Down": Term.__add__,
}


def answer(code: Code, query: str) -> Term:
    """A warp's items have neighbouring linear ids. Only the last warp may be partial."""
    item, items = groups.linear_id(code).to(I32), groups.group_size(code).to(I32)
    match query:
        case "lane":
            return item & WARP - 1
        case "id":
            return item.op("udiv", WARP)
        case "count":
            return (items + (WARP - 1)).op("udiv", WARP)
        case "size":
            return combine("umin", items - (item & -WARP), code.int32(WARP))
    return code.int32(WARP)


def _shuffle(x: Term, source: Term) -> Term:
    """Each lane of `x` as the item `source` has it, 32 bits at a time."""
    code, bits = x.code, bits_of(x.type)

    def word(value: Term) -> Term:
        return code.term(emit_shuffle(code.module, code.builder, value.to(I32).value, source.to(I32).value, WARP))

    def number(value: Term) -> Term:
        raw = value.encoding()
        moved = word(raw).to(I64) | word(raw >> 32).to(I64) << 32 if bits > 32 else word(raw).to(IntType(bits))
        return moved.cast("bitcast", value.type)

    return code.by_lane(number, x)


def _fold(kind: str, operation: str, x: Term, is_of_group: bool) -> Term:
    """A scan of each warp by shuffles. For a group, the warps' totals then pass through local memory."""
    if x.type == I1:
        return _fold(kind, operation, x.to(I32), is_of_group).to(I1)
    code = x.code
    lane, last, neutral = answer(code, "lane"), answer(code, "size") - 1, x.like(groups.neutral(operation, x.type))
    for step in (1 << power for power in range(WARP.bit_length() - 1)):
        x = lane.test("uge", step).select(combine(operation, _shuffle(x, lane - step), x), x)
    own = lane.test("eq", 0).select(neutral, _shuffle(x, lane - 1)) if kind == "scan_exclusive" else x
    if not is_of_group:
        return _shuffle(x, last) if kind == "reduce" else own
    totals, warp = groups.scratch(code, x.type), answer(code, "id")

    def show() -> list[Term]:
        totals.step(x.type, warp).store(x)
        return []

    def add(index: Term, so_far: Term) -> list[Term]:
        return [combine(operation, so_far, totals.step(x.type, index).load(x.type))]

    code.choose(lane.test("eq", last), show)
    groups.barrier(code, groups.LOCAL_MEMORY)
    (others,) = code.count(warp.like(0), answer(code, "count") if kind == "reduce" else warp, 1, add, neutral)
    groups.barrier(code, groups.LOCAL_MEMORY)
    return others if kind == "reduce" else combine(operation, others, own)


@TABLE.rule(f"__spirv_Group({'|'.join(SPIRV_OPERATIONS)}|Any|All)")
def _collective(site: Site) -> Term:
    is_of_group = site.constant(0, 0) != SUB_GROUP_SCOPE
    if site[1] in ("Any", "All"):
        return _fold("reduce", "or" if site[1] == "Any" else "and", site.arguments[1], is_of_group)
    return _fold(SPIRV_KINDS[site.constant(1, 0)], SPIRV_OPERATIONS[site[1]], site.arguments[2], is_of_group)


@TABLE.rule("__spirv_Group(?:(?:NonUniform)?Broadcast|NonUniformShuffle(Xor|Up|Down)?)")
def _exchange(site: Site) -> Term | None:
    if site.constant(0, 0) != SUB_GROUP_SCOPE:
        return None
    _, x, given = site.arguments
    return _shuffle(x, _SOURCES[site[1]](answer(site.code, "lane"), given.to(I32)))


@TABLE.rule("__spirv_ControlBarrier|(sub_group_barrier)")
def _barrier(site: Site) -> Term | None:
    if not site[1] and site.constant(0, 0) != SUB_GROUP_SCOPE:
        return None
    emit_warp_barrier(site.code.module, site.code.builder)
    return nothing(site.code)
