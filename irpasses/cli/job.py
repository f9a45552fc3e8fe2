"""One run of the pipeline as `sycl-lower` makes it, reporting on standard error."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TextIO

from irpasses import pipeline
from irpasses.ir import Module, llvm
from irpasses.ir.text.writer import write
from irpasses.passes import Form, Options, Pass
from irpasses.support.isolation import forked
from irpasses.targets import CRASH_REMEDY


def pass_named(name: str) -> type[Pass] | None:
    def among(passes: pipeline.Passes) -> type[Pass] | None:
        return next((step for step in passes if step.name == name), None)

    return among(pipeline.PASSES) or among(pipeline.all_passes())  # the second imports the back ends


@dataclass
class Job:
    options: Options
    pass_names: Sequence[str] | None = None
    remarks: bool = False
    print_after_all: bool = False
    time_passes: bool = False
    verify_each: bool = False
    _times: list[tuple[float, str]] = field(default_factory=list)
    _log: TextIO = field(default_factory=lambda: sys.stderr)
    """A child process gets another `sys.stderr`, whose text is cut short."""

    def output(self, module: Module, form: Form, llvm_version: int | None) -> bytes:
        """Lower `module`, and write it in `form`."""
        chosen = pipeline.PASSES if self.pass_names is None else [*filter(None, map(pass_named, self.pass_names))]
        remarks = pipeline.run(module, self.options, chosen, self._after_each)
        if self.remarks:
            self._log.writelines(f"{remark}\n" for remark in remarks)
        if form not in pipeline.BACK_ENDS:
            self._print_times()
            return pipeline.emit(module, form, llvm_version=llvm_version)

        def generate() -> bytes:
            code = pipeline.generate(llvm.to_text(module), replace(self.options, form=form), self._after_each)
            self._print_times()
            return code

        return forked(generate, module.source_filename, CRASH_REMEDY, shows_warnings=False)

    def _after_each(self, step: Pass, module: Module, seconds: float) -> None:
        self._times.append((seconds, step.name))
        if self.print_after_all:
            print(f"; *** IR Dump After {step.name} ***\n{write(module)}", file=self._log)
        if self.verify_each:
            llvm.to_native(module, made_by=step.name)

    def _print_times(self) -> None:
        if self.time_passes:
            rows = [*self._times, (sum(seconds for seconds, _ in self._times), "total")]
            self._log.writelines(f"{seconds * 1000:9.1f} ms  {name}\n" for seconds, name in rows)
