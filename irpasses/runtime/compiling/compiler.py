"""From a source to bitcode, through the cache."""

import os
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from irpasses.runtime import cache
from irpasses.runtime.compiling.clang import Clang, Compilation, Compiled, import_passes
from irpasses.runtime.compiling.sources import Source
from irpasses.runtime.errors import CompileError
from irpasses.support.command_words import words
from irpasses.support.files import read_input

_LIBRARY_INCLUDE = re.compile(rb"^[ \t]*#[ \t]*include[ \t]*<(?:\w+/)*\w+(?:\.\w+)?>", re.MULTILINE)
_LINE_SPLICE = re.compile(rb"\\[ \t]*(?:\r\n?|\n)")
_MAY_LOOK_OUTSIDE = re.compile(rb"include|import|embed|dependency|__DATE|__TIME|##|%:")
"""A directive, test or macro that depends on files or on the clock, or pasting that could spell one."""
_CLANG_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS")


def compile_source(
    source: Source,
    defines: Mapping[str, object],
    include_dirs: Sequence[str],
    options: Sequence[str],
    clang: str | None,
) -> bytes:
    """The bitcode of `source`, from the cache if the compiler would see what it saw then."""
    flags = [f"-I{os.path.abspath(folder)}" for folder in include_dirs]
    flags += [*(_define(name, value) for name, value in defines.items()), *map(os.fspath, options)]
    try:
        compiled = _compile(Compilation(Clang.find(clang, source.language), source, flags))
    except CompileError as error:
        raise error.with_traceback(None) from None  # clang's message matters, and our frames do not
    if compiled.warnings:
        warnings.warn(compiled.warnings, stacklevel=3)
    return compiled.bitcode


def _define(name: str, value: object) -> str:
    spelled = str(value).lower() if isinstance(value, bool) else str(value)
    if not name.isidentifier() or "\n" in spelled:
        raise CompileError(f"cannot define {name!r} as {spelled!r}", "give an identifier, and a value of one line")
    return f"-D{name}" if value is None else f"-D{name}={spelled}"


def _compile(compilation: Compilation) -> Compiled:
    key = _key(compilation) if cache.folder() else None
    if key and (found := cache.lookup(key, Compiled)):
        return found
    compiled = compilation.compile(meanwhile=import_passes)
    if key and key == _key(compilation):  # else a file was edited while clang ran
        cache.store(key, compiled)
    return compiled


def _key(compilation: Compilation) -> tuple[object, ...] | None:
    """All that the front end would see, as it tells us itself. None if it cannot preprocess the source.

    The preprocessed text settles every search for a header. The front end's command shows what response files,
    configuration files, the environment and a wrapper have added.
    """
    if _is_self_contained(compilation):
        source = compilation.source
        return compilation.command, _identity(compilation.clang.path), os.getcwd(), source.path, _digest_now(source)
    done = compilation.preprocess()
    lines = [line for line in os.fsdecode(done.stderr).splitlines() if " -cc1 " in line]
    if done.returncode or not lines:
        return None
    program, *arguments = words(lines[0])
    programs = [_identity(program), _identity(compilation.clang.path)]
    seen = (done.stdout, done.stderr, compilation.source.content, *_named_files(arguments))
    return compilation.command, programs, [*map(cache.digest, seen)]


def _is_self_contained(compilation: Compilation) -> bool:
    """Whether it reads only headers that came with the compiler and with us. libc++ is slow to preprocess."""
    options = compilation.options
    if not compilation.clang.is_packaged or any(map(os.environ.get, _CLANG_VARIABLES)):
        return False
    text = _LIBRARY_INCLUDE.sub(b"", _LINE_SPLICE.sub(b"", compilation.source.content))
    only_defines = all(option.startswith("-D") for option in options)
    return only_defines and not any(map(_MAY_LOOK_OUTSIDE.search, [text, *map(os.fsencode, options)]))


def _digest_now(source: Source) -> str:
    """Clang reads the file for itself, so an edit since we read it must change the key."""
    return cache.digest(read_input(source.path) if source.path else source.content) + cache.digest(source.content)


def _identity(program: str) -> tuple[int, int]:
    status = os.stat(program)
    return status.st_mtime_ns, status.st_size


def _named_files(arguments: Sequence[str]) -> Iterator[bytes]:
    """The content of inputs that the preprocessor does not print, such as precompiled headers and linked bitcode."""
    for word in arguments:
        path = word.partition("=")[2] if word.startswith("-") else word
        if os.path.isfile(path) and os.access(path, os.R_OK):
            yield Path(path).read_bytes()
