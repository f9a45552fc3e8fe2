"""What `build` and `lower` are given: a file or text, in one of three languages."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from irpasses.errors import LoweringError
from irpasses.support.files import read_input

Language = Literal["c++", "opencl", "llvm"]
SourceLike = str | bytes | os.PathLike[str]

_BY_SUFFIX: dict[str, Language] = {".ll": "llvm", ".bc": "llvm", ".cl": "opencl"}
_LOOKS_LIKE_CODE = re.compile(r"[\n{;]")
_LOOKS_LIKE_IR = re.compile(
    rb"\ABC\xc0\xde|\A\xde\xc0\x17\x0b|^(\xef\xbb\xbf)? *(define [^\n]*@|target triple =|; ModuleID)", re.MULTILINE
)
_LOOKS_LIKE_OPENCL = re.compile(rb"\b__kernel\b|\bkernel\s+(void|__attribute__)")


@dataclass(frozen=True)
class Source:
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
    by_name = _BY_SUFFIX.get(Path(path).suffix.lower())
    return Source(content, language or by_name or ("llvm" if _LOOKS_LIKE_IR.search(content) else "c++"), path)


def _language_of(content: bytes) -> Language:
    if _LOOKS_LIKE_IR.search(content):
        return "llvm"
    return "opencl" if _LOOKS_LIKE_OPENCL.search(content) and b"sycl" not in content else "c++"
