"""A `clang -cc1` command, and the variants of it that the launcher runs."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from irpasses.errors import LoweringError
from irpasses.support.command_words import without

_SUFFIX_OF_ACTION = {"-emit-llvm": ".ll", "-emit-llvm-bc": ".bc", "-emit-obj": ".o", "-S": ".s"}
_SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".cp", ".C", ".CPP", ".ii", ".sycl", ".hpp", ".h")
_REPORTS = (
    "-dependency-file ", "-header-include-file ", "-serialize-diagnostic-file ", "-fsycl-int-header=",
    "-fsycl-int-footer=", "-ftime-trace=", "-H", "-v",
)  # fmt: skip
_SOURCE_OPTIONS = (
    "-include ", "-include-pch ", "-imacros ", "-x ", "-debug-info-kind=", "-mlink-bitcode-file ",
    "-mlink-builtin-bitcode ",
)  # fmt: skip
_NAMING_A_FILE = ("-o", "-main-file-name", "-include", "-imacros", "-dependency-file", "-MT", "-fsycl-int-header")


def value_of(words: Sequence[str], option: str) -> str | None:
    """The word after the last `option`."""
    return next((words[at + 1] for at in reversed(range(len(words) - 1)) if words[at] == option), None)


def is_device_job(job: Sequence[str]) -> bool:
    return job[1:2] == ["-cc1"] and "-fsycl-is-device" in job and value_of(job, "-x") != "ir"


def action_of(job: Sequence[str]) -> str | None:
    """The option that makes a front end write code, if it does."""
    return next((word for word in reversed(job) if word in _SUFFIX_OF_ACTION), None)


def is_dpcpp(program: str) -> bool:
    return Path(shutil.which(program) or program).resolve().with_name("sycl-post-link").exists()


class FrontEnd:
    """A device job that writes code. `flags` is the command without its source, its action and its output."""

    def __init__(self, job: Sequence[str]) -> None:
        at = self._source_position(job)
        self.source = job[at]
        self.action = action_of(job) or ""
        default = (
            self.source if self.source == "-" else os.path.splitext(self.source)[0] + _SUFFIX_OF_ACTION[self.action]
        )
        self.output = value_of(job, "-o") or default
        self.triple = value_of(job, "-triple") or ""
        self.flags = without([*job[:at], *job[at + 1 :]], ("-o ", *_SUFFIX_OF_ACTION))
        self.has_debug_info = any(word.startswith("-debug-info-kind=") for word in job)

    @staticmethod
    def _source_position(job: Sequence[str]) -> int:
        if job[-3:-2] == ["-x"] and (job[-1] == "-" or not job[-1].startswith("-")):  # as drivers write it
            return len(job) - 1
        for at in reversed(range(2, len(job))):
            is_source = job[at] == "-" or (job[at].endswith(_SOURCE_SUFFIXES) and not job[at].startswith("-"))
            if is_source and job[at - 1] not in _NAMING_A_FILE:
                return at
        raise LoweringError("cannot tell the source file of this -cc1 command", "end the command with -x c++ FILE")

    @property
    def can_run_again(self) -> bool:
        return os.path.isfile(self.source)

    def unoptimised(self, output: Path, *extra: str) -> list[str]:
        """Writes the front end's own IR."""
        return [*self.flags, *extra, "-disable-llvm-passes", "-emit-llvm-bc", "-o", str(output), self.source]

    def with_source_lines(self, output: Path, *extra: str) -> list[str]:
        return without(self.unoptimised(output, *extra, "-debug-info-kind=limited", "-w"), _REPORTS)

    def whole(self) -> list[str]:
        """The job as it came, but for the reports that its first run wrote."""
        return [*without(self.flags, _REPORTS), self.action, "-o", self.output, self.source]

    def optimising(self, bitcode: Path, optimise: bool = True) -> list[str]:
        """Does the rest of the job on `bitcode`.

        Given IR as its input, clang would leave out the SYCL passes (aspects, local memory, kernel properties, dead
        arguments). So it compiles an empty source, into which it links `bitcode` before its passes run.
        """
        flags = without(self.flags, _REPORTS + _SOURCE_OPTIONS)
        if not optimise:
            flags = [*without(flags, ["-fenable-sycl-dae"]), "-fno-sycl-early-optimizations"]
        return [*flags, "-mlink-bitcode-file", str(bitcode), self.action, "-o", self.output, "-x", "c++", os.devnull]
