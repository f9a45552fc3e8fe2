"""Puts a check before each access, barrier and division of an SPMD kernel."""

import math
from functools import reduce

from irpasses.analysis.affine import AffineAnalysis
from irpasses.analysis.effects import is_volatile
from irpasses.checks.instrument import markers
from irpasses.checks.instrument.interface import MAX_SITES, VARIABLES_WORD, Instrumentation, Kind, Mode, Site, Watched
from irpasses.checks.instrument.targets import Targets
from irpasses.checks.variables import stored_size
from irpasses.ir import (
    I1,
    I64,
    VOID,
    Argument,
    Call,
    Function,
    Instruction,
    Module,
    PointerType,
    Space,
    Type,
    Value,
    int_value,
)
from irpasses.ir.code import Code, Term
from irpasses.ir.debug_info import VARIABLE
from irpasses.ir.edit import expand_constants, prepend_entry
from irpasses.ir.instructions import DIVISIONS
from irpasses.ir.intrinsics import erase_lifetime_markers, is_copy, is_fill
from irpasses.ir.pointers import GENERIC, address_root
from irpasses.ir.source import place_of
from irpasses.passes import Options
from irpasses.scopes.variables import attach_debug_variables
from irpasses.spmd.barriers import BARRIER
from irpasses.spmd.builtins import FAILURE
from irpasses.spmd.geometry import Geometry, emit_linear_local_id, emit_query
from irpasses.spmd.overloads import tested_space
from irpasses.targets.builtins.printing import PRINTF
from irpasses.targets.features import Unsupported
from irpasses.targets.inlining import required_size, strip_module
from irpasses.targets.kernels import KernelPass

_LARGEST_GRANULE = 16
_STEPS = ("getelementptr", "addrspacecast")
_ACQUIRING = {"acquire", "acq_rel", "seq_cst"}


class InstrumentKernel(KernelPass):
    """Mark each access, barrier and division of a checked kernel, and add an argument for the checks' state.

    store x, p    =>    access(state, site, variable, p - base, item, p, x); store x, p
    """

    name = "instrument-kernel"
    result: Instrumentation
    """Of the last kernel. A checked module has one."""

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return options.target.is_checked

    def apply_to(self, module: Module, kernel: Function) -> None:
        self.result = _Instrumenter(module, kernel).run()
        strip_module(module)


def _reveal_variables(kernel: Function) -> set[Value]:
    """Gives those that may be read before they are written."""
    roots = {call: address_root(call.arguments[0]) for call in markers.reveal(kernel, markers.UNWRITTEN)}
    for call, root in roots.items():
        if VARIABLE in call.metadata and isinstance(root, Instruction):
            root.metadata[VARIABLE] = call.metadata[VARIABLE]
    return set(roots.values())


class _Instrumenter:
    def __init__(self, module: Module, kernel: Function) -> None:
        self.module, self.kernel = module, kernel
        expand_constants(kernel)
        erase_lifetime_markers(kernel)
        attach_debug_variables(kernel)
        self._unwritten = _reveal_variables(kernel)
        self._body, self._users = kernel.instructions(), kernel.users()
        self._may_synchronise = any(i.opcode != "fence" and (i.ordering or is_volatile(i)) for i in self._body)
        self._sees_all_writes = not any(map(self._may_write_unseen, kernel.calls()))
        first = kernel.blocks[0]
        self._start = Code(module, kernel, prepend_entry(kernel).jump(first))
        self._state = Argument(PointerType(Space.GLOBAL), "checks")
        kernel.arguments.append(self._state)
        self._targets, self._affine = Targets(module, kernel, self._state), AffineAnalysis(module.layout)
        self._granules = dict.fromkeys(self._targets.variables, _LARGEST_GRANULE)
        self._item = self._start.term(emit_linear_local_id(module, self._start.builder)).to(I64)
        self._read: set[Value] = set()
        self._overloads: dict[Type, int] = {}
        self._sites: dict[Site | Instruction, tuple[int, Site]] = {}

    def run(self) -> Instrumentation:
        self._mark(self._start, markers.BEGIN, self._group_number())
        for instruction in self._body:
            self._instrument(Code(self.module, self.kernel, instruction), instruction)
        markers.reveal(self.kernel, *markers.IN_PORTABLE_IR)
        if len(self._sites) > MAX_SITES:
            raise Unsupported(f"over {MAX_SITES} places of a kernel cannot be checked", "split the kernel")
        variables = self._targets.variables
        for root, variable in variables.items():
            self._granules[root] *= variable.space in ("global", "local") or root in self._unwritten
        are_read, sites = (root in self._read for root in variables), (site for _, site in self._sites.values())
        return Instrumentation((*variables.values(),), (*self._granules.values(),), (*are_read,), (*sites,))

    def _may_write_unseen(self, call: Call) -> bool:
        is_known = is_copy(call) or is_fill(call) or call.callee in (PRINTF, FAILURE)
        takes_pointer = any("ptr" in argument.type.text for argument in call.arguments)
        return takes_pointer and not is_known and tested_space(self.module, call) is None

    def _group_number(self) -> Term:
        def query(kind: Geometry, dimension: int) -> Term:
            return self._start.term(emit_query(self.module, self._start.builder, kind, dimension)).to(I64)

        outermost = query(Geometry.GROUP_ID, 2)
        return reduce(lambda n, d: n * query(Geometry.GROUP_COUNT, d) + query(Geometry.GROUP_ID, d), (1, 0), outermost)

    def _site(self, instruction: Instruction, verb: str = "") -> int:
        """Each barrier has its own, as its items are counted."""
        site = Site(place_of(self.module, self.kernel, instruction), verb)
        return self._sites.setdefault(site if verb else instruction, (len(self._sites), site))[0]

    def _mark(self, code: Code, name: str, *arguments: Term | int) -> None:
        terms = [code.number(I64, int(own)) if isinstance(own, int) else own for own in arguments]
        if name == markers.ACCESS:
            name += f".{self._overloads.setdefault(terms[-1].type, len(self._overloads))}"
        code.call(name, VOID, code.term(self._state), *terms, attributes=("nounwind",))

    def _instrument(self, code: Code, instruction: Instruction) -> None:
        if instruction.opcode == "getelementptr":
            instruction.flags = ()  # or an address outside the variable would be poison
        elif instruction.accessed_type:
            self._plain_or_atomic(code, instruction)
        elif isinstance(instruction, Call) and (is_copy(instruction) or is_fill(instruction)):
            self._copy_or_fill(code, instruction)
        elif isinstance(instruction, Call) and instruction.callee == BARRIER:
            site, variables = self._site(instruction), len(self._targets.variables)
            count = VARIABLES_WORD + len(Watched._fields) * variables + site
            self._mark(code, markers.ARRIVE, count)
            items, fence = math.prod(required_size(self.module, self.kernel) or ()), int_value(instruction.arguments[2])
            after = Code.after(self.module, self.kernel, instruction)
            self._mark(after, markers.DEPART, count, site, self._item, items, fence or 0)
        elif isinstance(instruction, Call) and instruction.callee == markers.END_OF_ITEM:
            self._mark(code, markers.ADVANCE)
        elif instruction.opcode in DIVISIONS and not int_value(instruction.rhs):
            is_zero = (divisor := code.term(instruction.rhs)).test("eq", 0)
            self._forbid(code, reduce(Term.__or__, is_zero.lanes()), Kind.DIVISION, self._site(instruction, "divides"))
            instruction.rhs = is_zero.select(1, divisor).value  # it may be moved ahead of its check
        if self._may_synchronise and not _ACQUIRING.isdisjoint(instruction.ordering):
            self._mark(Code.after(self.module, self.kernel, instruction), markers.ACQUIRE)

    def _forbid(self, code: Code, condition: Term, kind: Kind, site: int, *details: Term | int) -> None:
        self._mark(code, markers.FORBID, condition, kind, site, self._item, *(details or (0, 0, 0)))

    def _plain_or_atomic(self, code: Code, access: Instruction) -> None:
        assert access.accessed_type
        mode = Mode.WRITES * (access.opcode != "load") | Mode.ATOMIC * bool(access.ordering)
        overwrites = access.opcode == "store" or (access.opcode == "atomicrmw" and access.predicate == "xchg")
        mode |= Mode.NEEDS_VALUE * (not overwrites and not self._only_passes_bits_on(access))
        size = code.number(I64, stored_size(self.module, access.accessed_type))
        value = code.term(access.stored_value) if access.opcode == "store" else code.number(I1, 0)
        align = access.align or self.module.layout.align_of(access.accessed_type)
        self._access(code, access.pointer, size, align, Mode(mode), value)

    def _only_passes_bits_on(self, load: Instruction) -> bool:
        """As the assignment of a bit-field or of a vector's lane does with the bits round it."""

        def is_stored_back(value: Instruction, is_merged: bool) -> bool:
            def passes_on(user: Instruction) -> bool:
                if user.opcode == "store":
                    return is_merged and user.pointer is load.pointer
                masks = user.opcode in ("and", "or") and (is_merged or int_value(user.rhs) is not None)
                return (masks or user.opcode in ("insertelement", "shufflevector")) and is_stored_back(user, True)

            return all(map(passes_on, self._users[value]))

        return load.opcode == "load" and is_stored_back(load, False)

    def _copy_or_fill(self, code: Code, call: Call) -> None:
        target, source, size = call.arguments[:3]
        length, aligns = code.term(size).to(I64), [int(said.get("align", 1)) for said in call.argument_attributes]
        if is_fill(call):
            return self._access(code, target, length, aligns[0], Mode.WRITES, code.term(source), step=0)
        # An object may be copied before it is written, but not into a result.
        is_result = all(self._targets.variables[root].space == "global" for root in self._targets.candidates(target))
        self._access(code, source, length, aligns[1], Mode(Mode.NEEDS_VALUE * is_result), code.number(I1, 0))
        generic = code.term(source).cast("addrspacecast", GENERIC)
        return self._access(code, target, length, aligns[0], Mode.WRITES, generic, step=-1)

    def _access(self, code: Code, pointer: Value, size: Term, align: int, mode: Mode, new: Term, step: int = 1) -> None:
        """A write stores `new`; or, for a `step` of 0, repeats that byte; or, for -1, copies from that address."""
        for root in self._targets.candidates(pointer):
            self._granules[root] = math.gcd(self._granules[root], align, int_value(size.value) or 1)
            if Mode.WRITES not in mode:
                self._read.add(root)
        verb = (
            "updates" if code.anchor.opcode in ("atomicrmw", "cmpxchg") else "writes" if mode & Mode.WRITES else "reads"
        )
        site, address = self._site(code.anchor, "atomically " * (Mode.ATOMIC in mode) + verb), code.term(pointer)
        variable, offset = self._targets.locate(address)
        for subscript in self._subscripts(pointer):
            index, extent = (code.term(argument).to(I64, signed=True) for argument in subscript.arguments)
            self._forbid(code, index.test("uge", extent), Kind.SUBSCRIPT, site, variable, index, extent)
        mode &= ~(Mode.NEEDS_VALUE * (not self._sees_all_writes))
        generic = address.cast("addrspacecast", GENERIC)
        self._mark(code, markers.ACCESS, site, mode, self._item, variable, offset, size, generic, step, new)

    def _subscripts(self, pointer: Value) -> list[Call]:
        """Those that lead to the element which `pointer` is in, outermost first, and after any other arithmetic."""
        found, whole = list[Call](), self._affine.of(pointer)
        while whole and whole.constant >= 0 and isinstance(pointer, Instruction) and pointer.opcode in _STEPS:
            here, before = self._affine.of(pointer), self._affine.of(pointer.operands[0])
            if not (here and before):
                break
            calls = [_subscript_in(term) for term, _ in here.plus(before, -1).terms]
            if not all(calls):
                break
            found, pointer = [*filter(None, calls), *found], pointer.operands[0]
        return found


def _subscript_in(term: object) -> Call | None:
    factors = term.operands if isinstance(term, Instruction) and term.opcode == "mul" else [term]
    return next((own for own in factors if isinstance(own, Call) and own.callee.startswith(markers.SUBSCRIPT)), None)
