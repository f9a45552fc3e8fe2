"""Runs stock clang, and knows when its result is out of date."""

import os
import re
import shutil
import subprocess
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from irpasses.include import CLANG_FLAGS, INCLUDE_DIR
from irpasses.runtime.cache import cached, digest
from irpasses.runtime.errors import CompileError
from irpasses.runtime.sources import Source

CLANG_VARIABLE = "SYCL_LOWER_CLANG"
_VERSION = "22"
_NAMES = (f"clang++-{_VERSION}", f"clang-{_VERSION}", "clang++", "clang")
_INSTALL = (
    f"install clang {_VERSION}, the version that works (apt install clang-{_VERSION}, or conda install "
    f"-c conda-forge clangxx={_VERSION}), and put it on PATH or name it in {CLANG_VARIABLE}"
)
_OPENCL_FLAGS = ("--target=spir64", "-cl-kernel-arg-info", "-cl-uniform-work-group-size")
_LANGUAGE_FLAGS = {
    "c++": ("-x", "c++", "-std=c++20", *CLANG_FLAGS),
    "opencl": ("-x", "cl", "-cl-std=CL2.0", *_OPENCL_FLAGS, "-O2", "-c", "-emit-llvm"),
}
_SEARCH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS")
_NEEDED_NEXT = ("networkx", "irpasses.runtime.lowering", "irpasses.tuning.coarsening")
"""Importing these takes as long as clang does, so both happen at once."""
_MAKE_WORD = re.compile(r"(?:\\[ #]|\S)+")


class Compiled(NamedTuple):
    bitcode: bytes
    diagnostics: str
    files: dict[str, str | None]
    """The digest of each file that was read; None for one that would be read instead if it existed."""


def compile_source(
    source: Source,
    defines: Mapping[str, object],
    include_dirs: Sequence[str],
    options: Sequence[str],
    clang: str | None,
) -> bytes:
    """The bitcode of `source`, from the cache if no file, option or compiler has changed."""
    program = _find_clang(clang or os.environ.get(CLANG_VARIABLE))
    command = [program, *_LANGUAGE_FLAGS[source.language], *(f"-I{os.path.abspath(folder)}" for folder in include_dirs)]
    command += [*(_define(name, value) for name, value in defines.items()), *options]
    installed = os.stat(program)
    key = (
        (command, installed.st_mtime_ns, installed.st_size, [os.environ.get(name) for name in _SEARCH_VARIABLES]),
        (os.getcwd(), source.path, digest(source.content)),
    )
    folders = [os.path.dirname(source.path or ""), str(INCLUDE_DIR), *include_dirs]
    folders += [option[2:] for option in options if option.startswith("-I")]
    compiled = cached(key, lambda: _run(command, source, [*map(os.path.abspath, folders)]), _is_current)
    if compiled.diagnostics:
        warnings.warn(compiled.diagnostics, stacklevel=3)
    return compiled.bitcode


def _define(name: str, value: object) -> str:
    spelled = str(value).lower() if isinstance(value, bool) else str(value)
    if not name.isidentifier() or "\n" in spelled:
        raise CompileError(f"cannot define {name!r} as {spelled!r}", "give an identifier, and a value of one line")
    return f"-D{name}" if value is None else f"-D{name}={spelled}"


def _find_clang(wanted: str | None) -> str:
    for name in [wanted] if wanted else _NAMES:
        if path := shutil.which(name):
            return path
    raise CompileError(f"the compiler '{wanted}' was not found" if wanted else "no clang was found", _INSTALL)


def _check_version(program: str) -> None:
    if not program.endswith(f"-{_VERSION}"):
        version = subprocess.run([program, "-dumpversion"], capture_output=True, text=True).stdout.strip()
        if version.partition(".")[0] != _VERSION:
            raise CompileError(f"{program} has the version '{version}'", _INSTALL)


def _run(command: list[str], source: Source, folders: list[str]) -> Compiled:
    _check_version(command[0])
    started = time.time_ns()
    with TemporaryDirectory(prefix="sycl-lower-") as scratch:
        output, rule = Path(scratch, "out.bc"), Path(scratch, "out.d")
        files = ["-MD", "-MF", str(rule), "-MT", "out", "-o", str(output), source.path or "-"]
        text = b"" if source.path else source.content
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(subprocess.run, [*command, *files], input=text, capture_output=True)
            for module in _NEEDED_NEXT:
                import_module(module)
            done = running.result()
        diagnostics = done.stderr.decode(errors="replace").strip()
        if done.returncode or not output.exists():
            raise CompileError(f"clang refused the source:\n{diagnostics}", "correct the source", source.name)
        read = [os.path.abspath(path) for path in _prerequisites(os.fsdecode(rule.read_bytes()))]
        digests = {path: _digest_of(path) for path in (*read, *_rivals(read, folders))}
        # What was edited while clang ran may have been read before or after the edit.
        digests |= {path: "" for path in read if digests[path] and started < os.stat(path).st_mtime_ns < time.time_ns()}
        return Compiled(output.read_bytes(), diagnostics, digests)


def _prerequisites(rule: str) -> list[str]:
    words = _MAKE_WORD.findall(rule.replace("\\\n", " "))[1:]
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words]


def _rivals(paths: Iterable[str], folders: Sequence[str]) -> Iterator[str]:
    """Where a new header would hide one of `paths`."""
    for path in paths:
        names = [path.removeprefix(folder + os.sep) for folder in folders if path.startswith(folder + os.sep)]
        yield from (os.path.join(folder, name) for folder in folders for name in names or [os.path.basename(path)])


def _digest_of(path: str) -> str | None:
    try:
        with open(path, "rb") as file:
            return digest(file.read())
    except OSError:
        return None


def _is_current(compiled: Compiled) -> bool:
    return all(_digest_of(path) == known for path, known in compiled.files.items())
