"""What each instruction does to memory, and which items must take part in it."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from irpasses.ir import Call, Instruction, Module, PointerType, Value, int_value
from irpasses.ir.names import qualified_name
from irpasses.spmd.barriers import WORKGROUP_SCOPE
from irpasses.spmd.builtins import WITH_SECOND_RESULT
from irpasses.spmd.geometry import query_of

_ORDERING_BITS = 0x1E  # SPIR-V memory semantics: acquire, release, both, sequentially consistent


class CallKind(Enum):
    PURE = auto()
    HINT = auto()
    """Tells the optimiser something, and may be dropped."""
    POINTER_CAST = auto()
    """Returns its argument, or null if that lies in another address space."""
    SAME_POINTER = auto()
    COPY = auto()
    READS_ARGUMENTS = auto()
    WRITES_ARGUMENTS = auto()
    ATOMIC = auto()
    OUTPUT = auto()
    FENCE = auto()
    BARRIER = auto()
    ASYNC_COPY = auto()
    ASYNC_WAIT = auto()
    COLLECTIVE = auto()
    ITEM_QUERY = auto()
    """Touches no memory, but its result may differ between items."""
    UNKNOWN = auto()


MADE_BY_ALL = (CallKind.BARRIER, CallKind.COLLECTIVE, CallKind.ASYNC_COPY, CallKind.ASYNC_WAIT)
"""An item that makes such a call waits for the others to make it."""

_MATHS = (
    "a?(sin|cos|tan)h?|atan2|cbrt|ceil|copysign|erfc?|exp(2|10|m1)?|fabs|fdim|floor|fma|fmax|fmin|fmod|hypot|ilogb|"
    "ldexp|log(2|10|1p|b)?|mad|nextafter|pow|remainder|rint|round|r?sqrt|scalbn|[lt]gamma|trunc|abs|min|max|clamp"
)
# The first pattern that matches the name of a function without a body gives its kind.
_KINDS = [
    (r"llvm\.(assume|lifetime|invariant|experimental\.noalias|var\.annotation|donothing).*", CallKind.HINT),
    (r"llvm\.prefetch.*|__spirv_ocl_prefetch|__itt_offload_\w+", CallKind.HINT),
    (r"sycl\.(region_|written_by_items|kept_whole).*", CallKind.HINT),
    (r"llvm\.mem(cpy|move).*", CallKind.COPY),
    (r"llvm\.memset.*|llvm\.fpbuiltin\.sincos.*", CallKind.WRITES_ARGUMENTS),
    (r"llvm\.(ptr\.annotation|ptrmask|launder|strip).*|sycl\.private_slot.*", CallKind.SAME_POINTER),
    (r"__spirv_GenericCastToPtr\w*|(__)?to_(global|local|private)", CallKind.POINTER_CAST),
    (r"__spirv_GenericPtrMemSemantics|get_fence", CallKind.POINTER_CAST),
    (r"sycl\.check\.(subscript|divisor).*", CallKind.PURE),
    (r"sycl\.check\.unwritten\..*", CallKind.SAME_POINTER),
    (r"(__spirv_ocl_)?printf|sycl\.failure|sycl\.check\..*", CallKind.OUTPUT),
    (r"__spirv_Atomic\w+", CallKind.ATOMIC),
    (r"__spirv_MemoryBarrier|(read_|write_)?mem_fence|atomic_work_item_fence", CallKind.FENCE),
    (r"__spirv_ControlBarrier|(work_group_)?barrier", CallKind.BARRIER),
    (r"__spirv_GroupAsyncCopy|async_work_group_(strided_)?copy", CallKind.ASYNC_COPY),
    (r"__spirv_GroupWaitEvents|wait_group_events", CallKind.ASYNC_WAIT),
    (r"__spirv_(BuiltIn\w+|ReadClock\w*)", CallKind.ITEM_QUERY),
    (r"__spirv_(Subgroup(Local)?(Invocation)?Id|(Num)?Subgroups?(Max)?(Size)?)", CallKind.ITEM_QUERY),
    (r"sycl\.is_leader|get_\w*sub_group\w*|get_global_linear_id|llvm\.read\w+counter", CallKind.ITEM_QUERY),
    (r"__spirv_(Group|Subgroup|ControlBarrier|\w*Matrix)\w*|(work|sub|intel_sub)_group_\w+", CallKind.COLLECTIVE),
    (r"__spirv_ocl_vload\w*|__sycl_getScalar\w*SpecConstantValue", CallKind.READS_ARGUMENTS),
    (rf"__spirv_ocl_(vstore\w*|{'|'.join(WITH_SECOND_RESULT)})", CallKind.WRITES_ARGUMENTS),
    (r"__spirv_ocl_\w+|llvm\.fpbuiltin\..*|__spirv_(Sat|[FSU])?Convert\w*|__spirv_F(Ord|Unord)\w+", CallKind.PURE),
    (r"__spirv_(Is\w+|Dot|Any|All|Bit\w+|SignBitSet|Ordered|Unordered|LessOrGreater)", CallKind.PURE),
    (r"__spirv_SpecConstant\w*", CallKind.PURE),
    (rf"(native_|half_)?({_MATHS})f?|get_work_dim", CallKind.PURE),
]  # fmt: skip


@lru_cache(maxsize=1 << 12)
def kind_of_builtin(symbol: str) -> CallKind:
    name = qualified_name(symbol)
    return next((kind for pattern, kind in _KINDS if re.fullmatch(pattern, name)), CallKind.UNKNOWN)


def kind_of(module: Module, instruction: Instruction) -> CallKind | None:
    """None if `instruction` is not a call."""
    if not isinstance(instruction, Call):
        return None
    callee = module.functions.get(instruction.callee)
    if query_of(instruction):
        return CallKind.PURE
    if not callee or not callee.is_declaration:
        return CallKind.UNKNOWN
    kind = kind_of_builtin(callee.name)
    # Any other function that touches no memory might still ask for the item's id.
    if kind is CallKind.UNKNOWN and callee.name.startswith("llvm.") and callee.attributes.get("memory") == "(none)":
        is_target_specific = callee.name.startswith(("llvm.nvvm", "llvm.amdgcn", "llvm.spv", "llvm.genx"))
        return CallKind.ITEM_QUERY if is_target_specific else CallKind.PURE
    return kind


def is_group_barrier(module: Module, instruction: Instruction) -> bool:
    """Whether this is a barrier that orders memory within the work-group, and no further."""
    if not isinstance(instruction, Call) or kind_of(module, instruction) is not CallKind.BARRIER:
        return False
    scopes = instruction.arguments[:2] if "__spirv_" in instruction.callee else []
    return all(int_value(scope) == WORKGROUP_SCOPE for scope in scopes)


class Access(NamedTuple):
    pointer: Value
    reads: bool
    writes: bool
    size: int | None = None
    is_atomic: bool = False


def accesses_of(module: Module, instruction: Instruction) -> list[Access]:
    """What `instruction` does through its pointer operands. See also `orders_all_memory`."""
    operands, size_of = instruction.operands, module.layout.size_of
    match instruction.opcode:
        case "load":
            return [Access(instruction.pointer, True, False, size_of(instruction.type), bool(instruction.ordering))]
        case "store":
            return [
                Access(
                    instruction.pointer, False, True, size_of(instruction.stored_value.type), bool(instruction.ordering)
                )
            ]
        case "atomicrmw" | "cmpxchg":
            return [Access(instruction.pointer, True, True, size_of(instruction.stored_value.type), True)]
    if not isinstance(instruction, Call):
        return []
    pointers = [argument for argument in instruction.arguments if isinstance(argument.type, PointerType)]
    match kind_of(module, instruction):
        case CallKind.COPY:
            size = int_value(operands[2])
            return [Access(pointers[0], False, True, size), Access(pointers[1], True, False, size)]
        case CallKind.ASYNC_COPY:
            return [Access(pointers[0], False, True), Access(pointers[1], True, False)]
        case CallKind.ATOMIC:
            return [Access(pointers[0], True, "AtomicLoad" not in instruction.callee, None, True)]
        case CallKind.READS_ARGUMENTS | CallKind.OUTPUT | CallKind.ASYNC_WAIT:
            return [Access(pointer, True, False) for pointer in pointers]
        case CallKind.WRITES_ARGUMENTS:
            return [Access(pointer, False, True) for pointer in pointers]
        case CallKind.UNKNOWN | CallKind.COLLECTIVE:
            passing = zip(instruction.arguments, instruction.argument_attributes, strict=True)
            return [Access(value, True, "byval" not in how) for value, how in passing if value in pointers]
    return []


def is_volatile(instruction: Instruction) -> bool:
    if isinstance(instruction, Call):
        return instruction.callee.startswith("llvm.mem") and int_value(instruction.arguments[-1]) == 1
    return "volatile" in instruction.flags


def orders_all_memory(module: Module, instruction: Instruction) -> bool:
    """Whether `instruction` may touch, or publish, memory that its operands do not name."""
    kind = kind_of(module, instruction)
    if kind is CallKind.ATOMIC:
        assert isinstance(instruction, Call)
        semantics = instruction.operands[2 : 4 if "CompareExchange" in instruction.callee else 3]
        return any(bits is None or bits & _ORDERING_BITS for bits in map(int_value, semantics))
    return kind in (CallKind.UNKNOWN, CallKind.FENCE, CallKind.BARRIER, CallKind.COLLECTIVE) or any(
        word in ("acquire", "release", "acq_rel", "seq_cst") for word in instruction.ordering
    )
