"""One run of the pipeline as `sycl-lower` makes it, reporting on standard error."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

from irpasses import pipeline
from irpasses.ir import Module
from irpasses.ir.text.writer import write
from irpasses.passes import Options, Pass


def pass_named(name: str) -> type[Pass] | None:
    return next((step for step in pipeline.PASSES if step.name == name), None)


class Job(NamedTuple):
    options: Options
    pass_names: Sequence[str] | None = None
    remarks: bool = False
    print_after_all: bool = False
    time_passes: bool = False

    def lower(self, module: Module) -> None:
        times: list[tuple[float, str]] = []

        def after_each(step: Pass, seconds: float) -> None:
            times.append((seconds, step.name))
            if self.print_after_all:
                print(f"; *** IR Dump After {step.name} ***\n{write(module)}", file=sys.stderr)

        chosen = pipeline.PASSES if self.pass_names is None else [*filter(None, map(pass_named, self.pass_names))]
        remarks = pipeline.run(module, self.options, chosen, after_each)
        if self.remarks:
            sys.stderr.writelines(f"{remark}\n" for remark in remarks)
        if self.time_passes:
            times.append((sum(seconds for seconds, _ in times), "total"))
            sys.stderr.writelines(f"{seconds * 1000:9.1f} ms  {name}\n" for seconds, name in times)
