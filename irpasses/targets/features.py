"""The refusal of what a device or a form cannot do."""

from collections.abc import Callable

from irpasses.errors import LoweringError
from irpasses.hardware.target import Target
from irpasses.ir import Call, Function, Instruction, Module, Type
from irpasses.ir.source import display_name, place_of
from irpasses.ir.types import is_image, scalar_of
from irpasses.ir.values import globals_in
from irpasses.ir.walks import reachable

Culprit = Callable[[Instruction], bool]


class Unsupported(Exception):
    """Found in inlined code. `culprit` recognises the use in the function that it was written in."""

    def __init__(self, cause: str, remedy: str, culprit: Culprit = lambda instruction: False) -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.culprit = cause, remedy, culprit
        self.kernel = ""

    def placed_in(self, module: Module) -> LoweringError:
        """The error for the user. `module` is the one from before inlining."""
        kernel = module.functions.get(self.kernel)
        defined = {function.name: function for function in module.definitions()}

        def callees(function: Function) -> list[Function]:
            return [defined[name] for name in function.references() if name in defined]

        for function in reachable([kernel] if kernel else [], callees):
            own = (i for i in function.instructions() if not (isinstance(i, Call) and i.callee in defined))
            for instruction in filter(self.culprit, own):
                return self._error(module, function, instruction)
        return self._error(module, kernel, None)

    def _error(self, module: Module, function: Function | None, instruction: Instruction | None) -> LoweringError:
        place = place_of(module, function, instruction)
        user = display_name(function.name) if function else ""
        return LoweringError(self.cause if user in place else f"{self.cause}, in '{user}'", self.remedy, place)


def mentioning(symbol: str) -> Culprit:
    return lambda instruction: any(ref.name == symbol for value in instruction.operands for ref in globals_in(value))


def working_on(matches: Callable[[Type], bool]) -> Culprit:
    return lambda instruction: any(matches(value.type) for value in (instruction, *instruction.operands))


uses_doubles = working_on(lambda type_: scalar_of(type_).text == "double")


def is_atomic(instruction: Instruction) -> bool:
    if isinstance(instruction, Call):
        return "Atomic" in instruction.callee or "atom" in instruction.callee
    return bool(instruction.ordering) and instruction.opcode != "fence"


def require_features(kernel: Function, target: Target) -> None:
    """Refuse `kernel`, whose builtins are lowered, if it needs what the device lacks."""
    on_longs = working_on(lambda type_: type_.text in ("i64", "double"))
    needs: dict[str, tuple[bool, Culprit]] = {
        "double precision": (target.doubles, uses_doubles),
        "64-bit atomics": (target.long_atomics, lambda instruction: is_atomic(instruction) and on_longs(instruction)),
        "images": (target.images, working_on(is_image)),
    }
    for feature, (present, culprit) in needs.items():
        if not present and any(map(culprit, kernel.instructions())):
            remedy = "do without, or choose a device or form that has it (sycl-lower --list-devices)"
            raise Unsupported(f"{target.name} does not support {feature}", remedy, culprit)
