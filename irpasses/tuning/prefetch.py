"""Prefetches for the groups that a thread runs next. Tiles have too many rows for a CPU to find the pattern itself."""

from irpasses.analysis.affine import Affine, AffineAnalysis, Resized
from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.flat import ENTRY_OF
from irpasses.ir import (
    I8,
    I64,
    VOID,
    Argument,
    Builder,
    Call,
    Function,
    Instruction,
    Module,
    Space,
    Value,
    VectorType,
    int_value,
)
from irpasses.ir.code import Code, Term
from irpasses.ir.pointers import address_root
from irpasses.ir.types import space_of
from irpasses.passes import Options, Pass
from irpasses.spmd.geometry import Geometry, Query, emit_query, query_of
from irpasses.tuning.addresses import split_address
from irpasses.tuning.schedule import Schedule
from irpasses.tuning.vectorize.shapes import SPECULATABLE, is_extremum

CACHE_LINE = 64
_GROUPS_AHEAD = 4
_ADDRESS_ARITHMETIC = SPECULATABLE | {"getelementptr", "addrspacecast", "select", "icmp"}
_FARTHEST = 256 << 10
"""In bytes: half of a small second-level cache."""
_DEEPEST = 16


class PrefetchGroups(Pass):
    """For a native target, prefetch what a later group will access.

    load a[16 * group]    =>    prefetch a[16 * (group + 4)]; load a[16 * group]
    """

    name = "prefetch-groups"

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return options.target.is_native and Schedule.parse(options.schedule).prefetch != 0

    def apply(self, module: Module) -> None:
        distance = Schedule.parse(self.options.schedule).prefetch or _GROUPS_AHEAD
        for kernel in module.kernels():
            if kernel.attributes.string(ENTRY_OF):
                _prefetch(module, kernel, distance)


def _prefetch(module: Module, kernel: Function, distance: int) -> None:
    flow, affine = ControlFlow(kernel), AffineAnalysis(module.layout)
    unbounded = [loop for loop in flow.loops if not _has_constant_bound(loop)]
    later_ids = _later_ids(module, kernel, distance)
    has_rows = len(later_ids) > 1
    has_phases = has_rows or any(v.space == Space.LOCAL for v in module.variables_of(kernel))
    for block in flow.order:
        ahead, lines, loops = _Ahead(later_ids), set(), [loop for loop in unbounded if block in loop.blocks]
        for access in block if has_phases or loops else ():  # the CPU follows a plain stream by itself
            if not (found := _vector_access(access)):
                continue
            (pointer, type_), code = found, Code(module, kernel, access)
            base, constant, scaled = split_address(module.layout, pointer)
            starts = range(constant, constant + module.layout.size_of(type_), CACHE_LINE)
            fresh = [start for start in starts if (base, scaled, start // CACHE_LINE) not in lines]
            if not fresh or not all(_walks_a_row(affine.of(pointer), loop) for loop in loops):
                continue
            if (later := ahead.of(code.builder, pointer)) is not pointer:
                target = _if_near(code.term(later), code.term(pointer)) if loops else code.term(later)
                for start in fresh:
                    lines.add((base, scaled, start // CACHE_LINE))
                    _emit(code, target, start - constant, has_rows)


def _later_ids(module: Module, kernel: Function, distance: int) -> dict[Query | None, Value]:
    """Groups run with x fastest, so after the end of a row comes the start of the next."""
    code, along_x, along_y = Code.at_entry(module, kernel), Query(Geometry.GROUP_ID, 0), Query(Geometry.GROUP_ID, 1)
    has_rows = along_y in map(query_of, kernel.calls())

    def ask(query: Query) -> Term:
        return code.term(emit_query(module, code.builder, *query))

    x = ask(along_x) + distance
    if not has_rows:
        return {along_x: x.value}
    count = ask(Query(Geometry.GROUP_COUNT, 0))
    wraps = x.test("uge", count)
    return {along_x: wraps.select(x - count, x).value, along_y: (ask(along_y) + wraps.to(x.type)).value}


def _walks_a_row(address: Affine | None, loop: Loop) -> bool:
    """Whether `loop` moves the address by constant steps. A column of any length would leave the cache unused."""

    def is_steady(term: object) -> bool:
        if isinstance(term, Resized):
            return _walks_a_row(term.source, loop)
        return not isinstance(term, Instruction) or term.block not in loop.blocks or term.opcode == "phi"

    return address is not None and all(is_steady(term) for term, _ in address.terms)


def _if_near(later: Term, now: Term) -> Term:
    """A long row would leave the cache unused too."""
    distance = later.cast("ptrtoint", I64) - now.cast("ptrtoint", I64)
    step = distance.test("ult", _FARTHEST).select(distance, 0)
    return now.code.term(now.code.builder.gep(I8, now.value, step.value, inbounds=False))


def _has_constant_bound(loop: Loop) -> bool:
    tests = (block.terminator.condition for block in loop.exiting)
    return any(isinstance(t, Instruction) and t.opcode == "icmp" and int_value(t.rhs) is not None for t in tests)


def _vector_access(access: Instruction) -> tuple[Value, VectorType] | None:
    """The pointer and the type of one to global memory."""
    if isinstance(access, Call) and access.callee.startswith(("llvm.masked.load.", "llvm.masked.store.")):
        pointer, type_ = (
            (access.arguments[1], access.arguments[0].type)
            if access.type == VOID
            else (access.arguments[0], access.type)
        )
    elif access.opcode in ("load", "store"):
        pointer, type_ = access.pointer, access.accessed_type or VOID
    else:
        return None
    root = address_root(pointer)
    is_global = isinstance(root, Argument) and space_of(root.type) != Space.LOCAL
    return (pointer, type_) if is_global and isinstance(type_, VectorType) else None


def _emit(code: Code, pointer: Term, offset: int, has_rows: bool) -> None:
    """The rows of a tile could evict each other from the first-level cache, so they stop at the second."""
    line = code.term(code.builder.gep(I8, pointer.value, offset, inbounds=False))
    for_reading, locality, of_data = map(code.int32, (0, 2 if has_rows else 3, 1))
    code.call(f"llvm.prefetch.p{space_of(line.type)}", VOID, line, for_reading, locality, of_data)


class _Ahead:
    """Recomputes values for a later group, taking whatever is loaded to stay the same."""

    def __init__(self, ids: dict[Query | None, Value]) -> None:
        self._ids = ids
        self._known: dict[Value, Value] = {}

    def of(self, builder: Builder, value: Value, depth: int = _DEEPEST) -> Value:
        if not isinstance(value, Instruction) or not depth:
            return value
        if value not in self._known:
            self._known[value] = self._recompute(builder, value, depth - 1)
        return self._known[value]

    def _recompute(self, builder: Builder, value: Instruction, depth: int) -> Value:
        if later := self._ids.get(query_of(value)):
            return later
        if value.opcode not in _ADDRESS_ARITHMETIC and not is_extremum(value):
            return value
        operands = [self.of(builder, operand, depth) for operand in value.operands]
        if operands == value.operands:
            return value
        twin = value.copy()
        twin.opcode = "add" if "disjoint" in value.flags else value.opcode
        twin.operands, twin.flags = operands, (value.predicate,) if value.opcode == "icmp" else ()
        return builder.insert(twin)
