"""Symbol names: their spelling in IR text, and what they mean in C++."""

import re
from contextlib import suppress
from functools import lru_cache

import pycxxfilt

_BARE = re.compile(r"[-a-zA-Z$._][-a-zA-Z$._0-9]*|[0-9]+")
_ESCAPE = re.compile(rb"\\([0-9a-fA-F]{2}|\\)")
_UNPRINTABLE = re.compile(rb'[^ -~]|["\\]')
_OPERATOR = re.compile(r"operator(?:\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[<>]=?)")
_INNERMOST_BRACKETS = re.compile(r"<[^<>()]*>|\([^()]*\)")


def quote(text: str) -> str:
    """`text` as an IR string literal."""
    raw = text.encode(errors="surrogateescape")
    return '"' + _UNPRINTABLE.sub(lambda match: b"\\%02X" % match[0][0], raw).decode() + '"'


def unquote_bytes(literal: str) -> bytes:
    """The bytes of an IR string literal, with or without its `c` or `!` prefix."""
    inner = literal[literal.index('"') + 1 : -1].encode(errors="surrogateescape")
    return _ESCAPE.sub(lambda match: b"\\" if match[1] == b"\\" else bytes.fromhex(match[1].decode()), inner)


def unquote(spelling: str) -> str:
    """The text of a name or string as IR spells it, quoted or bare."""
    return unquote_bytes(spelling).decode(errors="surrogateescape") if spelling.endswith('"') else spelling


@lru_cache(maxsize=1 << 14)
def spell(name: str) -> str:
    """`name` as it follows `@` or `%`."""
    return name if _BARE.fullmatch(name) else quote(name)


@lru_cache(maxsize=1 << 14)
def demangle(symbol: str) -> str:
    with suppress(ValueError):  # compilers derive names that only look mangled
        return (symbol.startswith("_Z") and pycxxfilt.demangle(symbol)) or symbol
    return symbol


@lru_cache(maxsize=1 << 14)
def qualified_name(symbol: str) -> str:
    """A function's C++ name without return type, template arguments or parameters.

    void sycl::_V1::group<1>::f<int>(int) const    =>    sycl::_V1::group::f
    """
    operators: list[str] = []

    def hide(match: re.Match[str]) -> str:
        operators.append(match[0])
        return f"\0{len(operators) - 1}\0"

    text = _OPERATOR.sub(hide, demangle(symbol).replace("(anonymous namespace)", "{anonymous}"))
    count = 1
    while count:
        text, count = _INNERMOST_BRACKETS.subn("", text)
    words = re.sub(r" (?:const|volatile|&&?)(?=$| |::)", "", text.strip()).split()
    return re.sub(r"\0(\d+)\0", lambda match: operators[int(match[1])], words[-1]) if words else symbol


def method_name(symbol: str) -> str:
    return qualified_name(symbol).rpartition("::")[2]
