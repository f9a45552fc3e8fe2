"""Inlines chosen calls, and no others."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import cached_property

from irpasses.analysis.calls import CallGraph
from irpasses.analysis.dpcpp import is_exported
from irpasses.esimd.pins import is_pin
from irpasses.ir import Call, Function, Module, llvm
from irpasses.ir.intrinsics import erase_all_lifetime_markers
from irpasses.ir.source import display_name
from irpasses.ir.symbols import remove_unused
from irpasses.ir.walks import reachable
from irpasses.transforms.inlining import check_growth, ignoring_always_inline

_FORCED = "alwaysinline"


def is_stack_call(function: Function) -> bool:
    return '"VCStackCall"' in function.attributes or '"referenced-indirectly"' in function.attributes


def may_inline(function: Function) -> bool:
    """Whether the source lets it be inlined. At -O0 every function is `noinline`, and `optnone` tells so."""
    return "noinline" not in function.attributes or "optnone" in function.attributes


class Inliner:
    """Collects calls, then inlines them in one trip through LLVM."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.graph = CallGraph(module)
        self._recursive = self.graph.recursive()
        self._chosen: dict[str, dict[Call, Function]] = {}
        self._times_chosen = Counter[Function]()

    def obstacle(self, call: Call) -> str | None:
        """Why `call` cannot be inlined, as a description of its callee."""
        callee = self.module.functions.get(call.callee)
        if callee is None:
            return "a function that is called through a pointer"
        passed = tuple(argument.type for argument in call.arguments)
        obstacles = {
            "whose body is not in this file": callee.is_declaration,
            "which is recursive": callee.name in self._recursive,
            'which is a "VCStackCall" function': is_stack_call(callee),
            "which is variadic": callee.variadic,
            "which is defined with other parameters": callee.signature.parameters != passed,
        }
        return next((f"'{display_name(callee.name)}', {why}" for why, holds in obstacles.items() if holds), None)

    def callers(self, callee: Function) -> list[Function]:
        names = self.graph.callers[callee.name]
        return [self.module.functions[name] for name in names if name in self.module.functions]

    def choose(self, caller: Function, call: Call) -> bool:
        """Whether `call` is newly chosen."""
        if call in self._chosen.get(caller.name, ()) or self.obstacle(call):
            return False
        self._chosen.setdefault(caller.name, {})[call] = callee = self.module.functions[call.callee]
        self._times_chosen[callee] += 1
        return True

    def is_inlined_everywhere(self, callee: Function) -> bool:
        """Whether the chosen calls are all that this module does with it."""
        return 0 < self._times_chosen[callee] == self._mentions[callee.name]

    @cached_property
    def _mentions(self) -> Counter[str]:
        return Counter(name for symbol in self.module.symbols() for name in symbol.references())

    def choose_all(self, root: Function, is_wanted: Callable[[Call], bool]) -> None:
        """The wanted calls of `root`, those of their callees, and so on."""

        def choose_in(caller: Function) -> list[Function]:
            wanted = (call for call in caller.calls() if call.callee in self.module.functions and is_wanted(call))
            return [self.module.functions[call.callee] for call in wanted if self.choose(caller, call)]

        reachable([root], choose_in)

    def choose_calls_of(self, callee: Function) -> None:
        for caller in self.callers(callee):
            for call in caller.calls():
                if call.callee == callee.name:
                    self.choose(caller, call)

    def run(self) -> bool:
        """Whether anything was inlined. If so, objects of the module from before are stale."""
        module = self.module
        if not self._chosen:
            return False
        inlined = {module.functions[name]: list(calls.values()) for name, calls in self._chosen.items()}
        remedy = "let large functions name the pin, or take its value, instead of a reference to it"
        check_growth(module, inlined, remedy=remedy)
        # Stock clang gives external linkage to any function. One that stayed would spend registers on dead copies.
        pin_users = self.graph.reaching(name for name, variable in module.globals.items() if is_pin(variable))
        spare = [f for f in self._times_chosen if f.is_discardable or (f.name in pin_users and not is_exported(f))]
        for call in (call for calls in self._chosen.values() for call in calls):
            call.attributes.discard("noinline")
            call.attributes[_FORCED] = ""
        # Later passes know some of these functions by name, so they must not be inlined along the way.
        with ignoring_always_inline(module):
            # LLVM deletes these as it goes. Else each link of a chain of calls would grow a copy of all below it.
            for callee in filter(self.is_inlined_everywhere, spare):
                callee.make_internal()
                callee.attributes.discard("noinline", "optnone")
                callee.attributes[_FORCED] = ""
            for name in self._chosen:
                module.functions[name].attributes.discard("optnone")
            tidied = {*self._chosen, *(function.name for function in spare)}
            llvm.run_passes(module, ["sroa", "always-inline", "sroa", "sroa"], tidied)
        remove_unused(module, [f.name for f in spare if f.name in module.functions])
        erase_all_lifetime_markers(module)  # DPC++'s SPIR-V translator does not read LLVM 22's form of them
        remove_unused(module, [name for name in module.functions if name.startswith("llvm.")])
        return True


def split_allocas(module: Module, functions: Collection[str]) -> None:
    """Turn local variables into values, which uncovers the addresses that pass through them."""
    for name in functions:
        module.functions[name].attributes.discard("optnone")
    if functions:
        llvm.run_passes(module, ["sroa", "sroa"], functions)
