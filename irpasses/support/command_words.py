"""The words of a response file or of a printed compiler job, as LLVM and GCC read them."""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

# Unlike in a shell, a backslash always escapes.
_WORD = re.compile(r"""(?:\\.|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|[^\s"'\\])+""", re.DOTALL | re.ASCII)
_QUOTING = re.compile(r""""((?:[^"\\]|\\.)*)"?|'((?:[^'\\]|\\.)*)'?|(\\.)""", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


def words(text: str) -> list[str]:
    def unquoted(match: re.Match[str]) -> str:
        return _ESCAPE.sub(r"\1", match[1] or match[2] or match[3] or "")

    return [_QUOTING.sub(unquoted, word) for word in _WORD.findall(text)]


def expanded(command: Sequence[str], enclosing: frozenset[str] = frozenset()) -> list[str]:
    """`command` with its response files read. One that cannot be read stays, for the compiler to report."""
    result: list[str] = []
    for word in command:
        path = word[1:]
        if word.startswith("@") and path not in enclosing and os.path.isfile(path) and os.access(path, os.R_OK):
            text = Path(path).read_text("utf-8-sig", "surrogateescape")
            result += expanded(words(text), enclosing | {path})
        else:
            result.append(word)
    return result


def without(command: Sequence[str], options: Collection[str]) -> list[str]:
    """An option that ends in a space takes the next word with it; one that ends in "=" is a prefix."""
    prefixes = tuple(option for option in options if option.endswith("="))
    kept, remaining = [], iter(command)
    for word in remaining:
        if f"{word} " in options:
            next(remaining, None)
        elif word not in options and not word.startswith(prefixes):
            kept.append(word)
    return kept
