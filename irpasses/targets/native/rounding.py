"""Decides how floats are rounded before any schedule is applied, so that all schedules give the same bits."""

from irpasses.hardware.target import Target
from irpasses.ir import Call, Instruction, Module
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.numbers import bits_of
from irpasses.passes import Options, Pass

_FAST_MATH = frozenset({"fast", "reassoc", "contract", "arcp", "afn", "nsz", "nnan", "ninf"})
_INEXACT = frozenset("acos asin atan atan2 cos cosh exp exp10 exp2 log log10 log2 pow sin sinh tan tanh".split())  # noqa: SIM905


class FixRounding(Pass):
    """For the native back end, leave LLVM no choice of rounding: it would choose by the constants that it finds.

    %p = fmul fast %a, %b; %s = fadd fast %p, %c    =>    %s = llvm.fma(%a, %b, %c)
    """

    name = "fix-rounding"

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return options.target.is_native

    def apply(self, module: Module) -> None:
        from irpasses.targets.legalise.contraction import contract

        for function in module.definitions():
            if relaxed := [i for i in function.instructions() if not _FAST_MATH.isdisjoint(i.flags)]:
                contract(module, function)
            for instruction in relaxed:
                instruction.flags = tuple(flag for flag in instruction.flags if flag not in _FAST_MATH)
            rewrite(module, function, self._fix)

    def _fix(self, code: Code, call: Instruction) -> Term | None:
        if not isinstance(call, Call) or not call.callee.startswith("llvm."):
            return None
        name = call.callee.split(".")[1]
        if name == "fmuladd":
            return multiply_add(self.options.target, *map(code.term, call.arguments))
        if name in _INEXACT:  # LLVM folds the intrinsic with another library
            from irpasses.targets.builtins.library import library

            return library(name, *map(code.term, call.arguments))
        return None


def multiply_add(target: Target, a: Term, b: Term | float, c: Term | float) -> Term:
    is_fused = (target.has("fma") or target.has("neon")) and bits_of(a.type) > 16
    return a.code.intrinsic("fma", a, a.like(b), a.like(c)) if is_fused else a * b + c
