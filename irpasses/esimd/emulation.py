"""ESIMD for devices without Intel's vector back end: each item has its own storage for a pin.

The emulation keeps two behaviours of that back end, so that a fault shows in the values. A pin starts as garbage, and
the result of a `vload` is the register itself: each use of it sees what the pin holds by then.
"""

from irpasses.errors import LoweringError
from irpasses.esimd.inlining import Inliner, split_allocas
from irpasses.esimd.intrinsics import is_access_function, loaded_pin, make_plain, stored_pin
from irpasses.esimd.markers import MARKER, SUB_GROUP_SIZE, has_esimd, is_marked
from irpasses.esimd.pins import Pin, find_pins, quoted
from irpasses.ir import Aggregate, Block, Builder, Function, Instruction, IntType, Module, Value, VectorType
from irpasses.ir.edit import expand_constants
from irpasses.ir.names import qualified_name
from irpasses.ir.source import place_of
from irpasses.ir.symbols import remove_unused
from irpasses.ir.values import integer
from irpasses.passes import Pass

GARBAGE = 0xCD
"""Each byte of a pin that has not been written."""


class EmulateEsimd(Pass):
    """Give each item its own storage for a pin, as a device without Intel's vector back end needs."""

    name = "emulate-esimd"

    def apply(self, module: Module) -> None:
        if has_esimd(module):
            _emulate(module)


def _emulate(module: Module) -> None:
    esimd = [function.name for function in module.definitions() if is_marked(function)]
    private = [name for name, variable in module.globals.items() if '"VCGlobalVariable"' in variable.attributes]
    inliner = Inliner(module)
    for kernel in filter(is_marked, module.kernels()):
        inliner.choose_all(kernel, lambda call: True)
    if not inliner.run():  # either way, a copy through a local variable is optimised away
        split_allocas(module, esimd)
    remove_unused(module, [name for name in esimd if name in module.functions and not module.functions[name].is_kernel])
    pins = find_pins(module)
    for function in module.mentioning(private):
        if is_marked(function):
            _give_storage(module, function, pins, private)
    remove_unused(module, [*private, *filter(is_access_function, module.functions)])
    for function in filter(is_marked, module.definitions()):
        _refuse_hardware_calls(module, function)
        function.metadata.pop(MARKER, None)
        function.metadata.pop(SUB_GROUP_SIZE, None)
        function.attributes.discard('"VCFunction"', '"VCSIMTCall"', '"CMGenxSIMT"')


def _give_storage(module: Module, kernel: Function, pins: dict[str, Pin], private: list[str]) -> None:
    variables = [variable for variable in module.variables_of(kernel) if variable.name in private]
    if not kernel.is_kernel:
        raise LoweringError(
            f"{quoted(kernel.name)} uses the private global {quoted(variables[0].name)}, and cannot be inlined",
            "to emulate it, use the global only in functions that are called directly and are not recursive",
            place_of(module, kernel),
        )
    _read_at_each_use(kernel)
    make_plain(kernel, [call for call in kernel.calls() if loaded_pin(call) or stored_pin(call)])
    expand_constants(kernel)
    builder, storage = Builder.at_entry(kernel), dict[Value, Value]()
    for variable in variables:
        align = max(int(variable.placement.get("align", "1")), module.layout.align_of(variable.value_type))
        storage[variable.ref] = builder.alloca(variable.value_type, variable.name, align)
        initial = _garbage(module, builder, pins[variable.name]) if variable.name in pins else variable.initializer
        assert initial
        builder.store(initial, storage[variable.ref])
    kernel.replace_uses(storage)


def _read_at_each_use(kernel: Function) -> None:
    for user in kernel.instructions():
        for position, operand in enumerate(user.operands):
            if loaded_pin(operand):
                assert isinstance(operand, Instruction)
                source = user.operands[position + 1] if user.opcode == "phi" else None
                if not isinstance(source, Block):
                    user.operands[position] = Builder(user).insert(operand.copy())
                elif source in user.operands[:position]:  # several edges from one block must agree
                    user.operands[position] = user.operands[user.operands.index(source) - 1]
                else:
                    user.operands[position] = Builder(source.terminator).insert(operand.copy())


def _garbage(module: Module, builder: Builder, pin: Pin) -> Value:
    lane = IntType(module.layout.bits_of(pin.type.element))
    pattern = integer(lane, int.from_bytes([GARBAGE] * (lane.bits // 8)))
    return builder.cast("bitcast", Aggregate(VectorType(pin.type.count, lane), (pattern,) * pin.type.count), pin.type)


def _refuse_hardware_calls(module: Module, function: Function) -> None:
    for call in function.calls():
        if (name := qualified_name(call.callee)).startswith(("__esimd_", "llvm.genx.")):
            raise LoweringError(
                f"'{name}' needs Intel's vector back end, and is not emulated",
                "write IR (--emit=ll) for DPC++'s llvm-spirv, or use only the simd class of sycl_lower.hpp",
                place_of(module, function, call),
            )
