"""Widens one instruction that is neither a phi nor a terminator."""

import re
from collections.abc import Collection

from irpasses.analysis.effects import CallKind, kind_of
from irpasses.ir import I1, I8, I64, VOID, ArrayType, Attributes, Call, Instruction, Value, VectorType, integer
from irpasses.ir.instructions import BINARY, CASTS, COMPARISONS
from irpasses.ir.names import qualified_name
from irpasses.spmd.mangling import mangle, parameters_of
from irpasses.tuning.vectorize import masks
from irpasses.tuning.vectorize.lanes import Lanes
from irpasses.tuning.vectorize.masks import Mask
from irpasses.tuning.vectorize.memory import MemoryWidener, in_each_lane
from irpasses.tuning.vectorize.shapes import UNIFORM, VARYING, padded_size

_DIVISIONS = ("sdiv", "udiv", "srem", "urem")
_LANEWISE = frozenset({*BINARY, *CASTS, *COMPARISONS, "select", "fneg", "freeze"})
_LANEWISE_INTRINSIC = re.compile(
    r"(llvm\.(?:fpbuiltin\.(?!ldexp|sincos)\w+|fmuladd|fma|fabs|sqrt|[su](?:min|max)|abs|minnum|maxnum|copysign|floor|ceil"
    r"|trunc|rint|round|ctpop|ctlz|cttz|exp2?|log(?:2|10)?|sin|cos|pow))\.([if]\d+)"
)
_NOT_LANEWISE = re.compile(r".*(length|distance|normalize|cross|select|shuffle|upsample|nan)\w*")


class OperationWidener:
    def __init__(self, lanes: Lanes, padded: Collection[str]) -> None:
        self.lanes = lanes
        self._memory = MemoryWidener(lanes, padded)

    def widen(self, instruction: Instruction, mask: Mask | None) -> bool:
        """Whether it is done once for all lanes, and not once for each."""
        lanes, shape = self.lanes, self.lanes.shapes[instruction]
        if instruction.opcode == "alloca":
            lanes.allocate(instruction, ArrayType(padded_size(lanes.module, instruction) * lanes.width, I8))
        elif lanes.is_deferred(instruction) or kind_of(lanes.module, instruction) is CallKind.HINT:
            pass
        elif shape == UNIFORM:
            once = lanes.repeat(instruction, [lanes.first(operand) for operand in instruction.operands])
            if once.type != VOID:
                lanes.define(instruction, [once])
        elif shape != VARYING:
            lanes.define(instruction, [self._first_lane(instruction)])
        elif instruction.opcode in ("load", "store") and not instruction.flags:
            return self._memory.widen(instruction, mask)
        elif vector := self._as_vector(instruction, mask):
            lanes.define(instruction, [vector])
        else:
            self._by_lane(instruction, mask)
            return False
        return True

    def _first_lane(self, instruction: Instruction) -> Value:
        lanes, opcode = self.lanes, instruction.opcode
        is_exact = lanes.shapes[instruction].is_exact
        if opcode in ("sext", "zext") or (opcode == "trunc" and is_exact):
            return lanes.first(instruction.operands[0], wide=True)
        # An exact value's first lane may be out of range where that lane does not run, so it must stay wide.
        operands = [
            lanes.first(op, is_exact or (opcode == "getelementptr" and lanes.shapes[op].is_exact))
            for op in instruction.operands
        ]
        first = lanes.repeat(instruction, operands, plain=True)
        first.opcode, first.type = "add" if opcode == "or" else opcode, I64 if is_exact else first.type
        return first

    def _as_vector(self, instruction: Instruction, mask: Mask | None) -> Value | None:
        lanes = self.lanes
        inputs = instruction.arguments if isinstance(instruction, Call) else instruction.operands
        if not all(lanes.is_packed(value.type) for value in (instruction, *inputs)):
            return None
        if isinstance(instruction, Call):
            return self._vector_call(instruction)
        if instruction.opcode not in _LANEWISE:
            return None
        operands = [lanes.vector(operand) for operand in inputs]
        if mask is not None and instruction.opcode in _DIVISIONS:
            zeros, ones = (lanes.splat(integer(instruction.type, number)) for number in (0, 1))
            # An older LLVM drops a whole division if a constant divisor has a 0, even in a lane that is not chosen.
            not_zero = lanes.builder.select(lanes.builder.icmp("eq", operands[1], zeros), ones, operands[1])
            operands[1:] = masks.select(lanes, mask, [not_zero], [ones])
        vector = lanes.repeat(instruction, operands)
        vector.type = VectorType(lanes.width, instruction.type)
        return vector

    def _vector_call(self, call: Call) -> Value | None:
        lanes, name = self.lanes, qualified_name(call.callee)
        if intrinsic := _LANEWISE_INTRINSIC.fullmatch(name):
            symbol = f"{intrinsic[1]}.v{lanes.width}{intrinsic[2]}"
        elif name.startswith("__spirv_ocl_") and name != call.callee and not _NOT_LANEWISE.fullmatch(name):
            symbol = mangle(name, [parameter._replace(lanes=lanes.width) for parameter in parameters_of(call.callee)])
        else:
            return None
        # An intrinsic's `i1` is a constant option, not data.
        arguments = [argument if argument.type == I1 else lanes.vector(argument) for argument in call.arguments]
        result = VectorType(lanes.width, call.type)
        wide = lanes.module.declare(
            symbol, result, [value.type for value in arguments], "nounwind", "willreturn", "memory(none)"
        )
        vector = lanes.builder.call(wide, arguments)
        vector.flags, vector.attributes = call.flags, Attributes(call.attributes)
        self._allow_idle_lanes(vector)
        return vector

    def _allow_idle_lanes(self, call: Call) -> None:
        """An idle lane's arguments may be undefined. Given `noundef`, LLVM would conclude that no lane is idle."""
        promises = [call.result_attributes, *call.argument_attributes]
        if callee := self.lanes.module.functions.get(call.callee):
            promises += [callee.result_attributes, *(argument.attributes for argument in callee.arguments)]
        for attributes in promises:
            attributes.discard("noundef")

    def _by_lane(self, instruction: Instruction, mask: Mask | None) -> None:
        lanes, kind = self.lanes, kind_of(self.lanes.module, instruction)
        is_harmless = kind is CallKind.PURE or (kind is None and not (instruction.ordering or instruction.align))
        needs_mask = mask if instruction.opcode in _DIVISIONS or not is_harmless else None

        def emit(index: int) -> Value:
            twin = lanes.repeat(instruction, [lanes.lane(operand, index) for operand in instruction.operands])
            if isinstance(twin, Call) and mask is not None:
                self._allow_idle_lanes(twin)
            return twin

        scalars = in_each_lane(lanes, needs_mask, emit)
        if instruction.type != VOID:
            lanes.define_lanes(instruction, scalars)
