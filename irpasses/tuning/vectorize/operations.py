"""Widens one instruction that is neither a phi nor a terminator."""

from irpasses.analysis.effects import CallKind, kind_of
from irpasses.ir import I8, I64, VOID, ArrayType, Call, Instruction, Value, VectorType, integer
from irpasses.tuning.vectorize import masks
from irpasses.tuning.vectorize.lanes import Lanes
from irpasses.tuning.vectorize.lanewise import LANEWISE, call_with_lanes, is_option, may_trap, symbol_with_lanes
from irpasses.tuning.vectorize.margins import clamped_address, element_alignment, has_margins
from irpasses.tuning.vectorize.masks import Mask
from irpasses.tuning.vectorize.memory import MemoryWidener
from irpasses.tuning.vectorize.shapes import is_sign_extension, padded_size


class OperationWidener:
    def __init__(self, lanes: Lanes) -> None:
        self.lanes = lanes
        self._memory = MemoryWidener(lanes)

    def widen(self, instruction: Instruction, mask: Mask | None) -> bool:
        """Whether it is done once for all lanes, and not once for each."""
        lanes, shape = self.lanes, self.lanes.shapes[instruction]
        if instruction.opcode == "alloca":
            lanes.allocate(instruction, ArrayType(padded_size(lanes.module, instruction) * lanes.width, I8))
        elif lanes.is_deferred(instruction) or kind_of(lanes.module, instruction) is CallKind.HINT:
            pass
        elif shape.is_uniform and all(lanes.shapes[operand].is_uniform for operand in instruction.operands):
            self._once(instruction, mask)
        elif not shape.is_varying:
            lanes.define(instruction, [self._first_lane(instruction)])
        elif instruction.opcode in ("load", "store") and not instruction.flags:
            return self._memory.widen(instruction, mask)
        elif vector := self._as_vector(instruction, mask):
            lanes.define(instruction, [vector])
        else:
            self._by_lane(instruction, mask)
            return False
        return True

    def _once(self, instruction: Instruction, mask: Mask | None) -> None:
        lanes = self.lanes
        if mask is not None and instruction.accessed_type and not self._may_run_idle(instruction):
            lanes.guard.is_needed = True
        if mask is not None and instruction.accessed_type and not lanes.guard.is_needed:
            once = self._harmless_access(instruction, mask)
        else:
            once = lanes.repeat(instruction, [lanes.first(operand) for operand in instruction.operands])
        if isinstance(once, Call) and mask is not None:
            self._allow_idle_lanes(once)
        if once.type != VOID:
            lanes.define(instruction, [once])

    def _may_run_idle(self, access: Instruction) -> bool:
        is_ours = has_margins(self.lanes, access.pointer) and self.lanes.is_packed(access.accessed_type or VOID)
        return is_ours and (access.opcode == "load" or self.lanes.lockstep.may_write_back)

    def _harmless_access(self, access: Instruction, mask: Mask) -> Instruction:
        """Where no lane runs, a store such as `changed = true` writes back what is there."""
        lanes, builder, align = self.lanes, self.lanes.builder, element_alignment(self.lanes, access)
        address = clamped_address(lanes, access, lanes.first, 0, 1)
        old = builder.load(access.accessed_type or I8, address, align)
        if access.opcode == "load":
            return old
        stored = builder.select(masks.fold(lanes, "or", mask), lanes.first(access.stored_value), old)
        return builder.store(stored, address, align)

    def _first_lane(self, instruction: Instruction) -> Value:
        lanes, opcode = self.lanes, instruction.opcode
        is_exact = lanes.shapes[instruction].is_exact
        if is_sign_extension(instruction) and lanes.shapes[instruction.source].is_exact:
            return lanes.first(instruction.source, wide=True)
        if opcode == "trunc" and is_exact:
            return lanes.first(instruction.source)
        # An exact value's first lane may be out of range where that lane does not run, so it must stay wide.
        operands = [
            lanes.first(op, is_exact or (opcode == "getelementptr" and lanes.shapes[op].is_exact))
            for op in instruction.operands
        ]
        first = lanes.repeat(instruction, operands, plain=True)
        if "disjoint" in instruction.flags or "nneg" in instruction.flags:  # as in the lanes that run
            first.opcode = "add" if opcode == "or" else "sext"
        first.type = I64 if is_exact else first.type
        return first

    def _as_vector(self, instruction: Instruction, mask: Mask | None) -> Value | None:
        lanes = self.lanes
        inputs = instruction.arguments if isinstance(instruction, Call) else instruction.operands
        if not all(lanes.is_packed(value.type) for value in (instruction, *inputs)):
            return None
        if isinstance(instruction, Call):
            return self._vector_call(instruction)
        if instruction.opcode not in LANEWISE:
            return None
        if instruction.opcode == "icmp" and (compared := masks.compare_offsets(lanes, instruction)):
            return compared
        operands = [lanes.vector(operand) for operand in inputs]
        if mask is not None and may_trap(instruction):
            zeros, ones = (lanes.splat(integer(instruction.type, number)) for number in (0, 1))
            # An older LLVM drops a whole division if a constant divisor has a 0, even in a lane that is not chosen.
            not_zero = lanes.builder.select(lanes.builder.icmp("eq", operands[1], zeros), ones, operands[1])
            operands[1:] = masks.select(lanes, mask, [not_zero], [ones])
        vector = lanes.repeat(instruction, operands)
        vector.type = VectorType(lanes.width, instruction.type)
        return vector

    def _vector_call(self, call: Call) -> Value | None:
        lanes, module = self.lanes, self.lanes.module
        if not symbol_with_lanes(module, call, lanes.width):
            return None
        arguments = [v if is_option(module, call, n) else lanes.vector(v) for n, v in enumerate(call.arguments)]
        vector = call_with_lanes(module, lanes.builder, call, arguments, lanes.width)
        assert vector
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
        needs_mask = mask if may_trap(instruction) or not is_harmless else None

        def emit(index: int) -> list[Value]:
            twin = lanes.repeat(instruction, [lanes.lane(operand, index) for operand in instruction.operands])
            if isinstance(twin, Call) and mask is not None:
                self._allow_idle_lanes(twin)
            return [twin]

        scalars = masks.in_each_lane(lanes, needs_mask, emit)
        if instruction.type != VOID:
            lanes.define_lanes(instruction, scalars)
