"""What `build` and `lower` are given: a file or text, in one of three languages."""

import os
import re
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from irpasses.errors import LoweringError
from irpasses.support.files import read_input

Language = Literal["c++", "opencl", "llvm"]
SourceLike = str | bytes | os.PathLike[str]

_SUFFIXES: dict[Language, tuple[str, ...]] = {
    "c++": (".cpp", ".cc", ".cxx", ".c++", ".cp", ".c", ".sycl", ".hpp", ".hh", ".hxx", ".h"),
    "opencl": (".cl",),
    "llvm": (".ll", ".bc"),
}
_LOOKS_LIKE_CODE = re.compile(r"[\n{;]")
# Bitcode, or text that after its comments begins as only IR can.
_STARTS_AS_IR = re.compile(
    rb"BC\xc0\xde|\xde\xc0\x17\x0b|(?:\xef\xbb\xbf)?(?:\s|;[^\n]*+)*+"
    rb"(?:[@%!$]|(?:define|declare)\s[^;]*?@|source_filename\s*=|target\s+(?:triple|datalayout)|attributes\s+#"
    rb"|module\s+asm)|; ModuleID"
)
_COMMENT_OR_STRING = re.compile(rb'//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*"', re.DOTALL)
_OPENCL_KERNEL = re.compile(rb"\b__kernel\b|\bkernel\s+(void|__attribute__)")
_USES_SYCL = re.compile(rb"\bsycl\s*::|\bnamespace\s+sycl\b|\bSYCL_LOWER_|<sycl[_/]")


class Source(NamedTuple):
    content: bytes
    language: Language
    path: str | None

    @property
    def name(self) -> str:
        return self.path or "<source>"


def read_source(source: SourceLike, language: Language | None = None) -> Source:
    """A string is a path if it names a file, or has no line break, brace or semicolon."""
    if language not in (None, *get_args(Language)):
        raise LoweringError(f"there is no language '{language}'", f"choose one of {', '.join(get_args(Language))}")
    if not isinstance(source, str | bytes | os.PathLike):
        raise TypeError(f"the source is a path, text or bytes, not {type(source).__name__}")
    if isinstance(source, bytes) or (
        isinstance(source, str) and _LOOKS_LIKE_CODE.search(source) and not os.path.isfile(source)
    ):
        content = source if isinstance(source, bytes) else source.encode(errors="surrogateescape")
        return Source(content, language or _language_of(content), None)
    path = os.fspath(source)
    path = os.path.join(os.curdir, path) if path.startswith(("-", "@")) else path  # else clang takes it for options
    content = read_input(path)
    language = language or language_by_suffix(path) or _language_of(content)
    return Source(content, language, path if os.path.isfile(path) else None)  # a pipe can be read only once


def language_by_suffix(path: str) -> Language | None:
    suffix = Path(path).suffix.lower()
    return next((language for language, suffixes in _SUFFIXES.items() if suffix in suffixes), None)


def _language_of(content: bytes) -> Language:
    if _STARTS_AS_IR.match(content):
        return "llvm"
    code = _COMMENT_OR_STRING.sub(b" ", content)
    return "opencl" if _OPENCL_KERNEL.search(code) and not _USES_SYCL.search(code) else "c++"
