"""How the launcher runs a device compile and a device link."""

import os
import re
from collections.abc import Sequence
from functools import partial
from itertools import dropwhile, zip_longest
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING

from irpasses.errors import LoweringError, NeedsLinking
from irpasses.include import CC1_FLAGS
from irpasses.launcher import scanning
from irpasses.launcher.cc1 import FrontEnd, is_dpcpp, value_of
from irpasses.launcher.processes import answer, captured, check, relay, running
from irpasses.launcher.settings import Settings
from irpasses.scopes.renames import DEVICE_RENAMES
from irpasses.support.files import write_output

if TYPE_CHECKING:
    from irpasses.passes import Form

RENAMES = [f"-D{old}={new}" for old, new in DEVICE_RENAMES.items()]
_FORM_OF_ACTION: dict[str, "Form"] = {"-emit-llvm": "ll", "-emit-llvm-bc": "bc", "-emit-obj": "spirv"}


def added_flags(program: str) -> Sequence[str]:
    """What every device front end gets, whether it compiles, preprocesses or precompiles."""
    return RENAMES if is_dpcpp(program) else CC1_FLAGS


class DeviceCompile:
    """A device job in two halves, so that the second can run beside the host compile."""

    def __init__(self, job: list[str], settings: Settings, folder: Path) -> None:
        self.front_end = FrontEnd(job)
        self.output = self.front_end.output
        self.will_be_linked = False
        self._settings = settings
        self._folder = Path(mkdtemp(dir=folder))
        self._raw = self._folder / "raw.bc"
        self._is_dpcpp = is_dpcpp(job[0])
        self._said = ""

    @property
    def _may_defer(self) -> bool:
        return self.will_be_linked and "-fgpu-rdc" in self.front_end.flags

    def start(self) -> None:
        command = self.front_end.unoptimised(self._raw, *added_flags(self.front_end.flags[0]))
        status, self._said = captured(command)
        relay(self._said)
        check(command, status)

    def finish(self) -> None:
        if not self._is_dpcpp:
            self._finish_stock_clang()
        elif scanning.is_hierarchical(self._raw) or scanning.has_pins(self._raw):
            self._finish_lowered()
        else:
            self._finish_flat()

    def _finish_flat(self) -> None:
        """With nothing to lower, the result and the diagnostics must be DPC++'s own."""
        command = self.front_end.optimising(self._raw)
        status, said = captured(command)
        if (status or said or scanning.has_aspect_by_type_name(self._raw)) and self.front_end.can_run_again:
            # The optimiser's diagnostics need the source, and linking merges struct types that look alike.
            command = self.front_end.whole()
            status, said = captured(command)
            pairs = zip_longest(said.splitlines(keepends=True), self._said.splitlines(keepends=True), fillvalue="")
            said = "".join(new for new, _ in dropwhile(lambda pair: pair[0] == pair[1], pairs))
        relay(said)
        check(command, status)

    def _finish_lowered(self) -> None:
        from irpasses.launcher import lowering

        clang, deferred = self.front_end.flags[0], False
        version = _llvm_version(clang)
        try:
            text = self._lowered_text(version)
        except NeedsLinking:
            if not self._may_defer:
                raise
            text, deferred = lowering.deferred(self._raw, self.front_end.source, version), True
        lowered = self._folder / "lowered.bc"
        _assemble(clang, self.front_end.triple, text, lowered, "-disable-llvm-passes")
        _run(self.front_end.optimising(lowered, optimise=not deferred))

    def _finish_stock_clang(self) -> None:
        from irpasses.launcher import lowering

        form = _FORM_OF_ACTION.get(self.front_end.action)
        if not form:
            raise LoweringError(
                "cannot write device assembly", "add -emit-llvm, or leave out -S", self.front_end.source
            )
        write_output(self.output, lowering.in_form(self._raw, self.front_end.source, self._settings, form))

    def _lowered_text(self, version: int) -> bytes:
        """Lowers the module. Without -g, remarks and errors get their source lines from a second compile."""
        from irpasses.launcher import lowering

        front_end, settings, lower = self.front_end, self._settings, partial(lowering.for_dpcpp, version=version)
        if front_end.has_debug_info or not front_end.can_run_again:
            return lower(self._raw, front_end.source, settings)

        def explain() -> None:
            located = self._folder / "located.bc"
            _run(front_end.with_source_lines(located, *RENAMES))
            lower(located, front_end.source, settings)

        try:
            result = lower(self._raw, front_end.source, settings._replace(remarks=False))
        except LoweringError as error:
            if not (self._may_defer and isinstance(error, NeedsLinking)):
                explain()
            raise
        if settings.remarks:
            explain()
        return result


def after_device_link(job: list[str], settings: Settings, folder: Path) -> list[str]:
    """Lowers what was deferred in the input of a `sycl-post-link` job, and gives the job that reads the result."""
    linked = Path(job[-1])
    if not scanning.is_deferred(linked):
        return job
    from irpasses.launcher import lowering

    clang = str(Path(job[0]).with_name("clang"))
    triple, text = lowering.whole_program(linked, settings, _llvm_version(clang))
    level = next((word for word in job if re.fullmatch("-O[0-3sz]", word)), "-O2")
    lowered = Path(mkdtemp(dir=folder), "lowered.bc")
    _assemble(clang, triple, text, lowered, level, "-mllvm", "-sycl-opt")
    return [*job[:-1], str(lowered)]


def check_images(job: list[str]) -> None:
    """Pins of different files clash only where `sycl-post-link`, which `job` has run, put them into one image."""
    if not scanning.has_pins(Path(job[-1])):
        return
    from irpasses.launcher import lowering

    output = Path(value_of(job, "-o") or "")
    if "-ir-output-only" in job:
        images = [output]
    else:  # a table, perhaps after the name of its target, with a line of headings and then each image's files
        table = Path(re.sub(r"^\w+,", "", str(output)))
        images = [Path(os.fsdecode(row.partition(b"|")[0])) for row in table.read_bytes().splitlines()[1:]]
    for image in filter(scanning.has_pins, images):
        lowering.check_linked_pins(image)


def _llvm_version(clang: str) -> int:
    return int(Path(answer([clang, "-print-resource-dir"])).name.partition(".")[0])


def _assemble(clang: str, triple: str, text: bytes, bitcode: Path, *flags: str) -> None:
    source = bitcode.with_suffix(".ll")
    write_output(str(source), text)
    _run([clang, "-cc1", "-triple", triple, *flags, "-emit-llvm-bc", "-o", str(bitcode), "-x", "ir", str(source)])


def _run(command: list[str]) -> None:
    with running(command):
        pass
