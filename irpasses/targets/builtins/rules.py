"""The table that maps the name of a builtin to the code that replaces a call of it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from irpasses.ir import Call, Type, int_value
from irpasses.ir.code import Code, Term
from irpasses.ir.source import display_name
from irpasses.passes import Form
from irpasses.spmd.mangling import parameters_of
from irpasses.targets.features import Unsupported, mentioning


@dataclass
class Site:
    """One call of a builtin. `site[n]` is a group of the pattern that its name matched."""

    code: Code
    call: Call
    match: re.Match[str]
    form: Form

    def __getitem__(self, group: int) -> str:
        return self.match[group] or ""

    @property
    def arguments(self) -> list[Term]:
        return list(map(self.code.term, self.call.arguments))

    @property
    def type(self) -> Type:
        return self.call.type

    def is_unsigned(self, position: int = 0) -> bool:
        """What the mangled name says of a parameter, or of its pointee."""
        parameters = parameters_of(self.call.callee)
        return position < len(parameters) and parameters[position].is_unsigned

    def constant(self, position: int, default: int) -> int:
        """The value of an argument; `default` if it is absent or known only at run time."""
        known = int_value(self.call.arguments[position]) if position < len(self.call.arguments) else None
        return default if known is None else known

    def refuse(self, why: str, remedy: str) -> Unsupported:
        return Unsupported(f"'{display_name(self.call.callee)}' {why}", remedy, mentioning(self.call.callee))


Rule = Callable[[Site], Term | None]
"""Gives what replaces the call, or None to keep it."""


class Table(list[tuple[re.Pattern[str], Rule]]):
    def rule(self, pattern: str) -> Callable[[Rule], Rule]:
        def register(rule: Rule) -> Rule:
            self.append((re.compile(pattern), rule))
            return rule

        return register
