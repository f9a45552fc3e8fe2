"""The mangled names of overloaded builtins, whose parameters are scalars, vectors, handles and pointers to these."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from irpasses.ir.names import demangle

_CODES = {
    "void": "v", "bool": "b", "char": "c", "signed char": "a", "unsigned char": "h", "short": "s",
    "unsigned short": "t", "int": "i", "unsigned int": "j", "long": "l", "unsigned long": "m", "long long": "x",
    "unsigned long long": "y", "half": "Dh", "_Float16": "DF16_", "float": "f", "double": "d", "...": "z",
}  # fmt: skip
_PARAMETER = re.compile(
    r"(.*?)(?: vector\[(\d+)\])?( _Atomic)?( const)?( volatile)?(?: restrict)?(?: (AS\d+|CL[a-z]+))?(\*)?"
)
_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Parameter(NamedTuple):
    base: str
    """As C++ spells it: "unsigned int", "ocl_sampler"."""
    lanes: int = 1
    is_pointer: bool = False
    space: str = ""
    """The pointee's address space as it is mangled: "AS1"."""
    qualifiers: str = ""
    """The pointee's "V" for volatile and "K" for const."""
    is_atomic: bool = False

    @property
    def is_unsigned(self) -> bool:
        return self.base.startswith("unsigned")


def parameters_of(symbol: str) -> list[Parameter]:
    """The parameters in a mangled name; none for a name that is not mangled."""
    parameters = []
    for text in filter(None, demangle(symbol).partition("(")[2].removesuffix(")").split(", ")):
        match = _PARAMETER.fullmatch(text)
        assert match
        base, lanes, atomic, const, volatile, space, star = match.groups()
        qualifiers = "V" * bool(volatile) + "K" * bool(const)
        # SPIR-V's scopes and semantics are enumerations in some headers, and are passed as integers.
        base = "int" if base.startswith("__spv::") else base
        parameters.append(Parameter(base, int(lanes or 1), bool(star), space or "", qualifiers, bool(atomic)))
    return parameters


def mangle(name: str, parameters: Sequence[Parameter]) -> str:
    """The Itanium name of the global function `name`."""
    seen: list[str] = []

    def encode(layers: list[str]) -> str:
        whole = "".join(layers)
        if whole in _CODES.values():
            return whole
        if whole in seen:
            position = seen.index(whole)
            return f"S{_DIGITS[position - 1] if position else ''}_"
        text = layers[0] + (encode(layers[1:]) if layers[1:] else "")
        seen.append(whole)
        return text

    return f"_Z{len(name)}{name}" + ("".join(encode(_layers(parameter)) for parameter in parameters) or "v")


def _layers(parameter: Parameter) -> list[str]:
    """The parts of a type from the outside in. With what follows it, each is a candidate for substitution."""
    space = f"U{len(parameter.space)}{parameter.space}" if parameter.space else ""
    layers = [
        "P" * parameter.is_pointer,
        space + parameter.qualifiers,
        "U7_Atomic" * parameter.is_atomic,
        f"Dv{parameter.lanes}_" * (parameter.lanes > 1),
        _CODES.get(parameter.base, f"{len(parameter.base)}{parameter.base}"),
    ]
    return [layer for layer in layers if layer]
