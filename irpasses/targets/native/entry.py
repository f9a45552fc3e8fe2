"""Turns a kernel whose groups have one physical item into an entry point, as `interface` describes it."""

from irpasses.hardware.target import Target
from irpasses.ir import (
    I1,
    I8,
    I32,
    I64,
    VOID,
    Argument,
    Attributes,
    Block,
    Builder,
    Call,
    Constant,
    Function,
    Instruction,
    Module,
    PointerType,
    Space,
    Value,
    integer,
)
from irpasses.ir.code import Code, Term, nothing, rewrite
from irpasses.ir.edit import drop_unreachable_blocks, prepend_entry, split_block
from irpasses.ir.intrinsics import LIFETIME, copy_memory
from irpasses.ir.literals import string_at
from irpasses.ir.loop_hints import force_unrolling
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import DOUBLE, is_float
from irpasses.ir.pointers import is_alloca
from irpasses.ir.text.tokens import byval_type
from irpasses.ir.types import space_of
from irpasses.spmd.barriers import BARRIER
from irpasses.spmd.builtins import FAILURE
from irpasses.spmd.geometry import Geometry, query_of
from irpasses.spmd.overloads import tested_space
from irpasses.targets.builtins.printing import PRINTF
from irpasses.targets.native.interface import (
    FAILURE_BITS,
    HEADER_BYTES,
    LOCAL_ARGUMENT_ALIGNMENT,
    Entry,
    Header,
)
from irpasses.targets.native.storage import place_variables

_POINTER = PointerType()
_CANCEL_DISABLE = 1


def make_entry(module: Module, kernel: Function, target: Target, symbol: str) -> Entry:
    """kernel(arguments)    =>    symbol(frame, scratch, first, end) { return kernel(arguments in frame, ...) }

    The kernel keeps its parameters, for their `noalias`, and holds the loop over the groups.
    """
    own = list(kernel.arguments)
    sizes = tuple(_bytes_of(module, argument) for argument in own)
    calls = kernel.calls()
    tests_spaces = any(tested_space(module, call) is not None for call in calls)
    loop = _GroupLoop(module, kernel)
    for argument in own:
        _copy_if_passed_by_value(module, kernel, argument, loop.start)
    scratch = place_variables(module, kernel, uses_stack=not tests_spaces)
    loop.finish(scratch.first_local)

    entry = module.add_function(Function(symbol, I64, [Argument(a.type) for a in loop.parameters]))
    entry.blocks = [Block()]
    end = Builder(entry.blocks[0]).ret()
    code, offset = Code(module, entry, end), HEADER_BYTES
    frame, memory = map(code.term, entry.arguments[:2])
    passed = []
    for argument, size in zip(own, sizes, strict=True):
        passed.append(_receive(argument, frame.plus_bytes(offset), memory))
        offset += size
    passed += (memory.plus_bytes(code.number(I64, n)).cast("addrspacecast", a.type) for a, n in scratch.offsets.items())
    kernel.arguments += loop.parameters
    kernel.keywords, kernel.metadata, kernel.return_type = ["internal"], {}, I64
    for argument in own:
        argument.attributes.discard("byval")
    end.operands = [code.builder.call(kernel, [*(term.value for term in passed), *entry.arguments])]
    for function in (kernel, entry):
        function.attributes = Attributes(nounwind="", noinline="")
        function.attributes.set_string("probe-stack", "inline-asm")
        for key in ("prefer-vector-width", "min-legal-vector-width"):
            function.attributes.set_string(key, str(8 * target.vector_bytes))
    return Entry(entry.name, sizes, scratch.size, any(call.callee == PRINTF for call in calls), tuple(loop.failures))


def _bytes_of(module: Module, argument: Argument) -> int:
    return module.layout.size_of(byval_type(module, argument) or argument.type)


def _receive(argument: Argument, place: Term, scratch: Term) -> Term:
    if "byval" in argument.attributes:
        argument.attributes.discard("align")
        return place.cast("addrspacecast", argument.type)
    if space_of(argument.type) == Space.LOCAL:
        argument.attributes.update(noalias="", align=f" {LOCAL_ARGUMENT_ALIGNMENT}")
        return scratch.plus_bytes(place.load(I64, 1)).cast("addrspacecast", argument.type)
    return place.load(I8, 1).test("ne", 0) if argument.type == I1 else place.load(argument.type, 1)


def _copy_if_passed_by_value(module: Module, kernel: Function, argument: Argument, start: Instruction) -> None:
    """The frame is packed and shared, and a group may write its copy."""
    if held := byval_type(module, argument):
        align = max(module.layout.align_of(held), int(argument.attributes.get("align", 1)))
        copy, builder = Builder.at_entry(kernel).alloca(held, align=align), Builder(start)
        kernel.replace_uses({argument: builder.cast("addrspacecast", copy, argument.type)})
        copy_memory(module, builder, copy, argument, module.layout.size_of(held))
        argument.attributes["noalias"] = ""


class _GroupLoop:
    """Puts the kernel's body in a loop over groups, and answers what it asks about the launch."""

    def __init__(self, module: Module, kernel: Function) -> None:
        self.module, self.kernel = module, kernel
        self.parameters = [Argument(_POINTER, "frame"), Argument(_POINTER, "scratch"), Argument(I64), Argument(I64)]
        self.failures: list[str] = []
        body, self._head = kernel.blocks[0], Block("group")
        self._entry = prepend_entry(kernel).jump(self._head)
        self.start = Builder(self._head).jump(body)
        """What stands before it runs once for each group."""
        kernel.blocks.insert(1, self._head)

    def finish(self, first_local: int) -> None:
        module, kernel = self.module, self.kernel
        code = Code(module, kernel, self._entry)
        frame, _, first, end = map(code.term, self.parameters)
        self._header = {name: frame.step(I64, n).load(I64, 1).value for n, name in enumerate(Header._fields)}
        self._first_local = first_local
        width, height = (code.term(self._header[name]) for name in ("groups_x", "groups_y"))
        row = first.op("udiv", width)
        initial = (first, first.op("urem", width), row.op("urem", height), row.op("udiv", height))
        builder = Builder(self._head.instructions[0])
        self._number, *self._ids = phis = [builder.phi(I64, (term.value, self._entry.block)) for term in initial]

        latch, done = Block("next.group"), Block("done")
        for last in (block.terminator for block in kernel.blocks if block.terminator.opcode == "ret"):
            last.opcode, last.operands = "br", [latch]
        kernel.blocks += latch, done
        Builder(done).ret(integer(I64, 0))
        code = Code(module, kernel, Builder(latch).jump(done))
        number, x, y, z = map(code.term, phis)
        ends_row = (x + 1).test("eq", width)
        ends_plane = ends_row & (y + 1).test("eq", height)
        following = (number + 1, ends_row.select(0, x + 1), ends_plane.select(0, y + ends_row.to(I64)))
        for phi, term in zip(phis, (*following, z + ends_plane.to(I64)), strict=True):
            phi.operands += term.value, latch
        code.anchor.operands = [following[0].test("ne", end).value, self._head, done]
        force_unrolling(module, [code.anchor], "disable")
        for variable in filter(is_alloca, kernel.blocks[0]):  # so that a group's last stores to it are dead
            for word, place in (("start", self._head.first_non_phi), ("end", code.anchor)):
                Builder(place).call(module.declare(f"{LIFETIME}{word}.p0", VOID, [_POINTER]), [variable])
        rewrite(module, kernel, self._answer)
        drop_unreachable_blocks(kernel)

    def _answer(self, code: Code, call: Instruction) -> Term | None:
        if not isinstance(call, Call):
            return None
        if query := query_of(call):
            return code.term(self._geometry(*query)).to(call.type)
        if call.callee == BARRIER:
            return nothing(code)
        if call.callee == PRINTF:
            return self._print(code, call)
        if call.callee == FAILURE:
            return self._fail(code, call)
        if qualified_name(call.callee) == "get_work_dim":
            return code.term(self._header["dimensions"]).to(call.type)
        space = tested_space(self.module, call)
        return None if space is None else self._test_space(code, call, space)

    def _geometry(self, kind: Geometry, dimension: int) -> Value:
        if kind in (Geometry.GROUP_ID, Geometry.GLOBAL_ID):
            return self._ids[dimension]
        if kind in (Geometry.GROUP_COUNT, Geometry.GLOBAL_SIZE):
            return self._header[f"groups_{'xyz'[dimension]}"]
        if (kind, dimension) == (Geometry.GLOBAL_OFFSET, 0):
            return self._header["offset_x"]
        return integer(I64, kind is Geometry.LOCAL_SIZE)

    def _print(self, code: Code, call: Call) -> Term:
        """Ctrl-C cancels threads, which must not happen inside the C library."""
        state = code.variable(I32)
        code.call("pthread_setcancelstate", I32, code.int32(_CANCEL_DISABLE), state)
        fprintf = self.module.declare("fprintf", I32, [I64, call.arguments[0].type], "nobuiltin")
        fprintf.variadic = True
        values = [term.to(DOUBLE) if is_float(term.type) else term for term in map(code.term, call.arguments)]
        count = code.builder.call(fprintf, [self._header["output"], *(term.value for term in values)])
        code.call("pthread_setcancelstate", I32, state.load(I32), state)
        return code.term(count).op("ashr", 31)  # OpenCL's gives 0 or -1

    def _fail(self, code: Code, call: Call) -> Term:
        message = (string_at(self.module, call.arguments[0]) or b"an assertion failed").decode(errors="replace")
        self.failures += [message] * (message not in self.failures)
        result = code.term(self._number) << FAILURE_BITS | self.failures.index(message) + 1
        block = call.block
        split_block(self.kernel, call)
        block.terminator.opcode, block.terminator.operands = "ret", [result.value]
        return nothing(code)

    def _test_space(self, code: Code, call: Call, space: int) -> Term:
        """All variables of such a kernel are in the scratch memory, so an address tells its space."""
        pointer = code.term(call.arguments[0])
        offset = pointer.cast("ptrtoint", I64) - code.term(self.parameters[1]).cast("ptrtoint", I64)
        is_ours, is_private = (
            offset.test("ult", n) for n in (code.term(self._header["scratch_bytes"]), self._first_local)
        )
        passes = {Space.GLOBAL: ~is_ours, Space.LOCAL: is_ours & ~is_private, Space.PRIVATE: is_private}[Space(space)]
        return passes.select(pointer.cast("addrspacecast", call.type), code.term(Constant(call.type, "null")))
