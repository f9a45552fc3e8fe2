"""From a source to bitcode, through the cache."""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path

from irpasses.runtime import cache
from irpasses.runtime.clang import Clang, Compilation, Compiled
from irpasses.runtime.errors import CompileError
from irpasses.runtime.sources import Source
from irpasses.support.command_words import words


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
    compiled = compilation.compile(meanwhile=lambda: import_module("irpasses.pipeline"))
    if key and key == _key(compilation):  # else a file was edited while clang ran
        cache.store(key, compiled)
    return compiled


def _key(compilation: Compilation) -> tuple[object, ...] | None:
    """All that the front end would see, as it tells us itself. None if it cannot preprocess the source.

    The preprocessed text settles every search for a header. The front end's command shows what response files,
    configuration files, the environment and a wrapper have added.
    """
    done = compilation.preprocess()
    lines = [line for line in os.fsdecode(done.stderr).splitlines() if " -cc1 " in line]
    if done.returncode or not lines:
        return None
    program, *arguments = words(lines[0])
    programs = [(status.st_mtime_ns, status.st_size) for status in map(os.stat, {program, compilation.clang.path})]
    seen = (done.stdout, done.stderr, compilation.source.content, *_named_files(arguments))
    return compilation.command, sorted(programs), [*map(cache.digest, seen)]


def _named_files(arguments: Sequence[str]) -> Iterator[bytes]:
    """The content of inputs that the preprocessor does not print, such as precompiled headers and linked bitcode."""
    for word in arguments:
        path = word.partition("=")[2] if word.startswith("-") else word
        if os.path.isfile(path) and os.access(path, os.R_OK):
            yield Path(path).read_bytes()
