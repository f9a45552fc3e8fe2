"""The vectorisers of CPU drivers misjudge the stride of an id that is masked, shifted right, divided or narrowed.

Intel's takes `int(id / 8 + 1)` for `id + 1`, and PoCL's loads `a[3 * id & 255]` as if it never wrapped. So instead of
listing what they get wrong, we let them see only what they must: sums, products and casts of 32 bits or more.
"""

from irpasses.analysis.affine import RESIZES, AffineAnalysis
from irpasses.hardware.target import CpuDriver
from irpasses.ir import Builder, Function, Instruction, IntType, Module, int_value
from irpasses.ir.instructions import BINARY
from irpasses.ir.walks import reachable
from irpasses.spmd.geometry import emit_hidden_false, query_of
from irpasses.workarounds.workaround import KernelWorkaround

_KEEP_STRIDE = ("add", "sub", "mul", "shl", "phi", "select", "freeze", "zext", "sext")


class HideIdArithmetic(KernelWorkaround):
    """Make an id opaque before it is masked, shifted right, divided or narrowed, which leaves it no stride anyway.

    (3 * id) & 255    =>    (3 * id ^ -never) & 255
    """

    name = "hide-id-arithmetic"
    needed_by = ((CpuDriver.INTEL, "2025.3"), (CpuDriver.POCL, "3.0 and 7.1"))

    def apply_to(self, module: Module, kernel: Function) -> None:
        users, affine = kernel.users(), AffineAnalysis(module.layout)
        ids: list[Instruction] = [call for call in kernel.calls() if (q := query_of(call)) and q.differs_by_item]
        strided = reachable(ids, lambda value: (user for user in users[value] if _keeps_stride(affine, user)))
        cuts = [(value, user) for value in strided for user in users[value] if _cuts(affine, user)]
        if not cuts:
            return
        never = emit_hidden_false(module, Builder.at_entry(kernel))
        for value, cut in cuts:
            builder = Builder(cut)
            zero = builder.resize(never, value.type, signed=True)  # in every bit, as the cut may drop the lowest
            cut.operands[0] = builder.binary("xor", value, zero)


def _keeps_stride(affine: AffineAnalysis, user: Instruction) -> bool:
    if not isinstance(user.type, IntType):
        return False
    if user.opcode in ("or", "xor"):
        return int_value(user.rhs) is not None or "disjoint" in user.flags
    return user.opcode in _KEEP_STRIDE or _is_wide_cast(affine, user)


def _is_wide_cast(affine: AffineAnalysis, user: Instruction) -> bool:
    """In each way that LLVM spells a cast to `int` or `unsigned` and back, the result perhaps scaled."""
    assert isinstance(user.type, IntType)
    if user.opcode == "trunc":
        return user.type.bits >= 32
    number = int_value(user.rhs) if user.opcode in ("and", "ashr") and user.type.bits == 64 else None
    if number is None or number <= 0:
        return False
    if user.opcode == "and":
        return number // (number & -number) == 0xFFFFFFFF
    form = affine.of(user.lhs)
    return number <= 32 and form is not None and all(n % (1 << 32) == 0 for _, n in (*form.terms, (1, form.constant)))


def _cuts(affine: AffineAnalysis, user: Instruction) -> bool:
    """With an operand that is not constant, a driver knows nothing of the result."""
    if not isinstance(user.type, IntType) or _keeps_stride(affine, user):
        return False
    return user.opcode in RESIZES or (user.opcode in BINARY and int_value(user.rhs) is not None)
