"""What the items of a group do together: barriers, copies and collectives."""

import math
import re
from functools import partial, reduce

from irpasses.ir import (
    I1,
    I8,
    I32,
    ArrayType,
    Call,
    Function,
    Instruction,
    IntType,
    Module,
    Space,
    Type,
    VectorType,
)
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import bits_of, is_float
from irpasses.ir.types import space_of
from irpasses.scopes.variables import add_local_variable
from irpasses.spmd.barriers import WORKGROUP_SCOPE, Fence, emit_barrier
from irpasses.spmd.geometry import Geometry, emit_linear_local_id, emit_query
from irpasses.spmd.mangling import parameters_of
from irpasses.targets.builtins.arithmetic import combine
from irpasses.targets.builtins.atomics import Ordering, fence, spirv_ordering
from irpasses.targets.builtins.rules import Site, Table

TABLE = Table()
LOCAL_MEMORY, GLOBAL_MEMORY, _IMAGE_MEMORY = Fence.LOCAL.value, Fence.GLOBAL.value, Fence.IMAGE.value
_GROUP, SUB_GROUP_SCOPE = WORKGROUP_SCOPE, 3
_RUN = 16
_BATCH = _RUN * _RUN
_BYTES = {"bool": 1, "char": 1, "short": 2, "half": 2, "_Float16": 2, "int": 4, "float": 4, "long": 8, "double": 8}
SPIRV_OPERATIONS = {"IAdd": "add", "FAdd": "fadd", "IMulKHR": "mul", "FMulKHR": "fmul", "BitwiseAndKHR": "and",
    "BitwiseOrKHR": "or", "BitwiseXorKHR": "xor", "LogicalAndKHR": "and", "LogicalOrKHR": "or",
    **{f"{kind}{name}": f"{kind}{name}".lower() for kind in "SUF" for name in ("Min", "Max")}}  # fmt: skip
SPIRV_KINDS = ("reduce", "scan_inclusive", "scan_exclusive")
_COLLECTIVE = re.compile(f"__spirv_Group({'|'.join(SPIRV_OPERATIONS)}|Any|All|Broadcast)")


def barrier(code: Code, memories: int = LOCAL_MEMORY | GLOBAL_MEMORY) -> Term:
    return code.term(emit_barrier(code.module, code.builder, memories))


def _barrier_with_fences(code: Code, memories: int, ordering: Ordering) -> Term:
    """A barrier orders memory within its group. A wider scope takes fences of its own."""
    wide = ordering if memories & GLOBAL_MEMORY and not ordering.is_within_group else Ordering()
    fence(code, wide)
    barrier(code, memories)
    return fence(code, wide)


def _on_sub_groups(site: Site) -> None:
    if site.form != "spirv":
        raise site.refuse("needs the device's own sub-groups", "use SPIR-V, or one of SYCL's group algorithms")


@TABLE.rule("__spirv_ControlBarrier")
def _spirv_barrier(site: Site) -> Term | None:
    if site.constant(0, _GROUP) == SUB_GROUP_SCOPE:
        _on_sub_groups(site)
        return None
    semantics = site.constant(2, -1)
    memories = semantics & (LOCAL_MEMORY | GLOBAL_MEMORY) | (GLOBAL_MEMORY if semantics & _IMAGE_MEMORY else 0)
    return _barrier_with_fences(site.code, memories, spirv_ordering(site.constant(1, 1), semantics))


@TABLE.rule("(?:work_group_)?barrier")
def _opencl_barrier(site: Site) -> Term:
    flags, is_wide = site.constant(0, -1), site.constant(1, 1) in (2, 3)
    memories = LOCAL_MEMORY * bool(flags & 1) | GLOBAL_MEMORY * bool(flags & 6)
    return _barrier_with_fences(site.code, memories, Ordering("acq_rel") if is_wide else Ordering())


def _query(code: Code, kind: Geometry, dimension: int) -> Term:
    return code.term(emit_query(code.module, code.builder, kind, dimension))


def linear_id(code: Code) -> Term:
    return code.term(emit_linear_local_id(code.module, code.builder))


def group_size(code: Code) -> Term:
    return reduce(Term.__mul__, (_query(code, Geometry.LOCAL_SIZE, dimension) for dimension in range(3)))


def _linear(code: Code, ids: list[Term], sizes: Geometry) -> Term:
    ids = [term.to(code.module.layout.index_type()) for term in ids]
    return reduce(lambda high, n: high * _query(code, sizes, n) + ids[n], reversed(range(len(ids) - 1)), ids[-1])


@TABLE.rule("get_global_linear_id|__spirv_BuiltInGlobalLinearId")
def _global_linear_id(site: Site) -> Term:
    code = site.code
    ids = [_query(code, Geometry.GLOBAL_ID, n) - _query(code, Geometry.GLOBAL_OFFSET, n) for n in range(3)]
    return _linear(code, ids, Geometry.GLOBAL_SIZE)


@TABLE.rule("get_enqueued_local_size")
def _enqueued_size(site: Site) -> Term:
    """Emitted programs are for OpenCL 1.2, in which all groups have one size."""
    one, dimension = site.code.number(site.type, 1), site.arguments[0]
    size = partial(_query, site.code, Geometry.LOCAL_SIZE)
    return reduce(lambda found, n: dimension.test("eq", n).select(size(n), found), range(3), one)


@TABLE.rule("get_work_dim")
def _work_dimensions(site: Site) -> None:
    """Every form has it."""


@TABLE.rule("__spirv_GroupAsyncCopy|async_work_group(?:_strided)?_copy")
def _copy(site: Site) -> Term:
    """The items share the copying at once; waiting for it is then a barrier."""
    code, first = site.code, int(site.match[0].startswith("__spirv"))
    target, source, count, *strides, event = site.arguments[first:]
    declared = parameters_of(site.call.callee)
    if not declared or declared[first].base.split()[-1] not in _BYTES:
        raise site.refuse("has no mangled name that tells its element type", "copy numbers or vectors of numbers")
    pointee = declared[first]
    scalar = IntType(8 * _BYTES[pointee.base.split()[-1]])
    element = VectorType(4 if pointee.lanes == 3 else pointee.lanes, scalar) if pointee.lanes > 1 else scalar
    if Space.GENERIC in (space_of(target.type), space_of(source.type)):
        raise site.refuse("is given a generic pointer", "pass one local and one global pointer")

    def copy_one(index: Term) -> list[Term]:
        far = index * strides[0] if strides else index
        read, written = (far, index) if space_of(target.type) == Space.LOCAL else (index, far)
        target.step(element, written).store(source.step(element, read).load(element))
        return []

    code.count(linear_id(code), count, group_size(code), copy_one)
    return event


@TABLE.rule("__spirv_GroupWaitEvents|wait_group_events")
def _wait(site: Site) -> Term:
    return barrier(site.code)


def scratch(code: Code, type_: Type) -> Term:
    name = f"collective.{type_}"
    if name not in code.module.globals:
        add_local_variable(code.module, name, ArrayType(_BATCH + _RUN, type_))
    return code.term(code.module.globals[name].ref)


def neutral(operation: str, type_: Type) -> float:
    half = 1 << bits_of(type_) - 1
    neutrals = {"mul": 1, "fmul": 1, "and": -1, "umin": -1, "smin": half - 1, "smax": -half}
    return {**neutrals, "fmin": math.inf, "fmax": -math.inf}.get(operation, 0)


def _fold(kind: str, operation: str, x: Term) -> Term:
    """A reduction or scan of a batch of items at a time: an item scans each run of slots, and the leader the runs."""
    if x.type == I1:
        return _fold(kind, operation, x.to(I8)).to(I1)
    code = x.code
    slots, item, size = scratch(code, x.type), linear_id(code), group_size(code)
    nothing = x.like(neutral(operation, x.type))

    def read(slot: Term) -> Term:
        return slots.step(x.type, slot).load(x.type)

    def write(slot: Term, value: Term) -> list[Term]:
        slots.step(x.type, slot).store(value)
        return []

    def accumulate(slot: Term, so_far: Term) -> list[Term]:
        write(slot, total := combine(operation, so_far, read(slot)))
        return [total]

    def offset_of_run(slot: Term) -> Term:
        return slot.op("udiv", _RUN) + _BATCH

    def up_to(slot: Term) -> list[Term]:
        return [combine(operation, read(offset_of_run(slot)), read(slot))]

    def batch(first: Term, carry: Term, result: Term) -> list[Term]:
        own, count = item - first, combine("umin", size - first, size.like(_BATCH))

        def end_of_run(start: Term) -> Term:
            return combine("umin", start + _RUN, count)

        def pass_run(start: Term, so_far: Term) -> list[Term]:
            write(offset_of_run(start), so_far)
            return [combine(operation, so_far, read(end_of_run(start) - 1))]

        code.choose(own.test("ult", count), lambda: write(own, x))
        barrier(code, LOCAL_MEMORY)
        code.count(item * _RUN, end_of_run(item * _RUN), 1, accumulate, nothing)
        barrier(code, LOCAL_MEMORY)
        code.count(item.like(0), item.test("eq", 0).select(count, 0), _RUN, pass_run, carry)
        barrier(code, LOCAL_MEMORY)
        (total,) = up_to(count - 1)
        if kind == "reduce":
            result = total
        else:
            last = own - int(kind == "scan_exclusive")
            before = own.test("eq", 0).select(carry, result)
            (result,) = code.choose(last.test("ult", count), lambda: up_to(last), lambda: [before])
        barrier(code, LOCAL_MEMORY)
        return [(first + _BATCH).test("ult", size), first + _BATCH, total, result]

    return code.loop([item.like(0), nothing, nothing], batch)[2]


def _broadcast(x: Term, ids: list[Term]) -> Term:
    code, slots = x.code, scratch(x.code, x.type)

    def show() -> list[Term]:
        slots.store(x)
        return []

    code.choose(linear_id(code).test("eq", _linear(code, ids, Geometry.LOCAL_SIZE)), show)
    barrier(code, LOCAL_MEMORY)
    result = slots.load(x.type)
    barrier(code, LOCAL_MEMORY)
    return result


@TABLE.rule(_COLLECTIVE.pattern)
def _spirv_collective(site: Site) -> Term | None:
    if site.constant(0, _GROUP) == SUB_GROUP_SCOPE:
        _on_sub_groups(site)
        return None
    if site.form == "spirv" and not site[1].endswith("KHR"):
        return None
    if site[1] == "Broadcast":
        return _broadcast(site.arguments[1], [lane for term in site.arguments[2:] for lane in term.lanes()])
    if site[1] in ("Any", "All"):
        return _fold("reduce", "or" if site[1] == "Any" else "and", site.arguments[1])
    return _fold(SPIRV_KINDS[site.constant(1, 0)], SPIRV_OPERATIONS[site[1]], site.arguments[2])


def expand_collectives(module: Module, kernel: Function) -> None:
    """Lower only the collectives of whole groups, as for a form that lacks them."""

    def expand(code: Code, call: Instruction) -> Term | None:
        if not isinstance(call, Call) or not (match := _COLLECTIVE.fullmatch(qualified_name(call.callee))):
            return None
        site = Site(code, call, match, "cl")
        return _spirv_collective(site) if site.constant(0, _GROUP) == _GROUP else None

    rewrite(module, kernel, expand)


@TABLE.rule("work_group_(?:(reduce|scan_inclusive|scan_exclusive)_(add|min|max)|(any|all)|broadcast)")
def _opencl_collective(site: Site) -> Term:
    x, *ids = site.arguments
    if site[3]:
        return _fold("reduce", "or" if site[3] == "any" else "and", x.test("ne", 0)).to(I32)
    if not site[1]:
        return _broadcast(x, ids)
    kind = "f" if is_float(x.type) else "" if site[2] == "add" else "u" if site.is_unsigned() else "s"
    return _fold(site[1], kind + site[2], x)


@TABLE.rule(
    r"(?:intel_)?sub_group_\w+|get_\w*sub_group\w+|__spirv_(?:Subgroup|GroupNonUniform|BuiltIn\w*[sS]ubgroup)\w*"
)
def _sub_group(site: Site) -> None:
    _on_sub_groups(site)
