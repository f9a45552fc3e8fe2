"""What the C++ name of a kernel says, and what its entry is called."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from irpasses.ir.names import demangle

_PIECE = re.compile(r"::|.", re.DOTALL)
_PLAIN_NAME = re.compile(r"\w+(<.*>)?")


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts, depth = [""], 0
    for piece in _PIECE.findall(text):
        depth += (piece in "<([{") - (piece in ">)]}")
        if piece == separator and not depth:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts]


def _name_and_parameters(symbol: str) -> tuple[str, str | None]:
    text = demangle(symbol)
    if text == symbol or symbol.startswith("_ZTS"):
        return text.removeprefix("typeinfo name for "), None
    end = text.rfind(")")
    starts = (start for start in reversed(range(end)) if text.count("(", start, end) > text.count(")", start, end))
    start = next(starts, None)
    return (text, None) if start is None else (text[:start].removeprefix("void "), text[start + 1 : end])


def source_name(symbol: str) -> str:
    """`void ns::scale<float>(float*)` gives `ns::scale<float>`, and a kernel-name class gives its own name."""
    return _name_and_parameters(symbol)[0]


def parameter_types(symbol: str) -> list[str] | None:
    """The C++ types of a function's parameters, without `this`; None if its name is not mangled."""
    parameters = _name_and_parameters(symbol)[1]
    return None if parameters is None else split_outside_brackets(parameters, ",") if parameters else []


def short_names(name: str) -> list[str]:
    """Identifiers for a source name, the shortest first: `ns::scale<float>` gives `scale_float`, `ns_scale_float`."""
    last = split_outside_brackets(name, "::")[-1]
    return [_identifier(last), _identifier(name)] if _PLAIN_NAME.fullmatch(last) else []


def entry_names(symbols: Iterable[str], taken: Collection[str]) -> dict[str, str]:
    """For each kernel, the shortest identifier that no other kernel could have; its symbol if there is none."""
    candidates = {symbol: dict.fromkeys(short_names(source_name(symbol))) for symbol in symbols}
    claims = Counter([*taken, *(name for names in candidates.values() for name in names)])
    return {symbol: next((name for name in names if claims[name] == 1), symbol) for symbol, names in candidates.items()}


def _identifier(text: str) -> str:
    return text if text.isidentifier() else re.sub(r"\W+", "_", text).strip("_")
