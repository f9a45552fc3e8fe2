"""Finds stock clang, and runs it on C++ or OpenCL C."""

import os
import platform
import shutil
import subprocess
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from irpasses.frontend.clang import attributes
from irpasses.include import CLANG_FLAGS
from irpasses.runtime.compiling.sources import Language, Source
from irpasses.runtime.errors import CompileError
from irpasses.support.command_words import expanded, without

CLANG_VARIABLE = "SYCL_LOWER_CLANG"
_VERSION = "22"
_NAMES = (f"clang++-{_VERSION}", f"clang-{_VERSION}", "clang++", "clang")
_INSTALL = (
    f"for C++, install the extra 'clang' (pip install '.[clang]'); or install clang {_VERSION}, the version that works "
    f"(apt install clang-{_VERSION}), and put it on PATH or name it in {CLANG_VARIABLE}"
)
_OPENCL_FLAGS = ("--target=spir64", "-cl-kernel-arg-info", "-cl-uniform-work-group-size")
_LANGUAGE_FLAGS = {
    "c++": ("-x", "c++", "-std=c++20", *CLANG_FLAGS),
    "opencl": ("-x", "cl", "-cl-std=CL2.0", *_OPENCL_FLAGS, "-O2", "-c", "-emit-llvm"),
}
# Zig's libc++ has no __config_site. These are the settings with which `zig c++` uses it for musl.
_LIBCXX_SETTINGS = (
    "ABI_VERSION=1", "ABI_NAMESPACE=__1", "HAS_MUSL_LIBC", "HAS_THREADS", "HAS_MONOTONIC_CLOCK", "HAS_TERMINAL",
    "HAS_FILESYSTEM", "HAS_RANDOM_DEVICE", "HAS_LOCALIZATION", "HAS_UNICODE", "HAS_WIDE_CHARACTERS",
    "HAS_TIME_ZONE_DATABASE", "HAS_VENDOR_AVAILABILITY_ANNOTATIONS=0", "DISABLE_VISIBILITY_ANNOTATIONS",
    "PSTL_BACKEND_SERIAL", "HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE",
    "ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_IGNORE",
)  # fmt: skip

Finished = subprocess.CompletedProcess[bytes]


class Clang(NamedTuple):
    """A clang 22: the one inside Zig's binary, or a program of its own."""

    path: str

    @staticmethod
    def find(wanted: str | None = None, language: Language = "c++") -> "Clang":
        """The one that the user names, else that of the package ziglang, else the system's."""
        wanted = wanted or os.environ.get(CLANG_VARIABLE)
        packaged = _packaged_zig() if language == "c++" else []  # Zig leaves out the header of OpenCL C
        for name in [wanted] if wanted else [*packaged, *_NAMES]:
            if path := shutil.which(name):
                return Clang(path)
        raise CompileError(f"the compiler '{wanted}' was not found" if wanted else "no clang was found", _INSTALL)

    @property
    def is_zig(self) -> bool:
        return os.path.basename(self.path) == "zig"

    @property
    def is_packaged(self) -> bool:
        return self.path in _packaged_zig()

    @property
    def program(self) -> list[str]:
        return [self.path, "clang"] if self.is_zig else [self.path]

    def library_flags(self) -> list[str]:
        """Where the standard headers are. A system's clang knows that itself."""
        if not self.is_zig:
            return []
        library, machine = Path(self.path).resolve().with_name("lib"), platform.machine()
        libc = (f"{machine}-linux-musl", "generic-musl", f"{machine.removesuffix('_64')}-linux-any", "any-linux-any")
        folders = ("libcxx/include", "libcxxabi/include", "include", *(f"libc/include/{name}" for name in libc))
        settings = (f"-D_LIBCPP_{setting}" for setting in _LIBCXX_SETTINGS)
        return ["-nostdinc", *(f"-isystem{library}/{folder}" for folder in folders), *settings]

    def check_version(self) -> None:
        if self.path.endswith(f"-{_VERSION}"):
            return
        version = _run([*self.program, "-dumpversion"]).stdout.decode(errors="replace").strip()
        if version.partition(".")[0] != _VERSION:
            raise CompileError(f"{self.path} has the clang version '{version}'", _INSTALL)


class Compiled(NamedTuple):
    bitcode: bytes
    warnings: str


class Compilation(NamedTuple):
    clang: Clang
    source: Source
    options: Sequence[str]

    @property
    def command(self) -> list[str]:
        flags = _LANGUAGE_FLAGS[self.source.language]
        return [*self.clang.program, *flags, *self.options, *self.clang.library_flags()]

    def compile(self, meanwhile: Callable[[], object] = lambda: None) -> Compiled:
        """`meanwhile` is called while clang runs."""

        def while_waiting() -> None:
            self.clang.check_version()
            meanwhile()

        done = self._run([], while_waiting)
        if attributes.PLACEHOLDER in done.stderr:
            done = self._with_attributes_mended() or done
        if b"__cxa_throw" in done.stdout and "-S" not in self.options:  # clang's bitcode for a throw may be invalid
            return self._replace(options=[*self.options, "-S"]).compile()
        diagnostics = done.stderr.decode(errors="replace").strip()
        if done.returncode < 0 or (not done.returncode and not done.stdout):
            cause = f"clang wrote no code, and ended with status {done.returncode}\n{diagnostics}".strip()
            raise CompileError(cause, "check the options that it was given", self.source.name)
        if done.returncode:
            raise CompileError(f"clang refused the source:\n{diagnostics}", "correct the source", self.source.name)
        return Compiled(done.stdout, diagnostics)

    def preprocess(self) -> Finished:
        """The text that clang would compile, and on standard error the front end's whole command.

        The text keeps the definitions of macros, since those in a pragma are printed unexpanded.
        """
        return self._run(["-E", "-dD", "-v", "-Qunused-arguments"])

    def _with_attributes_mended(self) -> Finished | None:
        # With Microsoft's extensions, the preprocessor expands the macro in `#pragma unroll N` before it is forgotten.
        preprocessed = self._run(["-E", "-fms-extensions", "-Qunused-arguments"])
        if preprocessed.returncode:
            return None
        # The text holds the forced headers already, and names none for a dependency file, which has been written.
        options = without(expanded(self.options), ("-include ", "-MD", "-MMD"))
        options = [option for option in options if not option.startswith("-include")]
        text = attributes.without_brackets(preprocessed.stdout)
        return Compilation(self.clang, Source(text, "c++", None), options)._run(["-Qunused-arguments"])

    def _run(self, flags: list[str], meanwhile: Callable[[], object] = lambda: None) -> Finished:
        text = b"" if self.source.path else self.source.content
        return _run([*self.command, *flags, "-o", "-", self.source.path or "-"], text, meanwhile)


def import_passes() -> None:
    """What comes after a compile. Importing it takes as long as clang does, so both happen at once."""
    import_module("irpasses.pipeline")
    import_module("networkx")


def _packaged_zig() -> list[str]:
    """The binary itself: the package's launcher would start another Python."""
    package = find_spec("ziglang")
    return [str(Path(package.origin).with_name("zig"))] if package and package.origin else []


def _run(command: list[str], text: bytes = b"", meanwhile: Callable[[], object] = lambda: None) -> Finished:
    """Files stand in for pipes, which would stall clang while we are busy."""
    with TemporaryFile() as source, TemporaryFile() as output, TemporaryFile() as log:
        source.write(text)
        source.seek(0)
        try:
            child = subprocess.Popen(command, stdin=source, stdout=output, stderr=log)
        except OSError as error:
            raise CompileError(f"cannot run '{command[0]}': {error.strerror}", _INSTALL) from None
        with child:
            try:
                meanwhile()
                child.wait()
            finally:
                child.kill()
        output.seek(0)
        log.seek(0)
        return subprocess.CompletedProcess(command, child.returncode, output.read(), log.read())
