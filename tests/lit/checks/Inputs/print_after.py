"""print_after.py SOURCE FORM [FLAG of Target]...: as --print-after-all, for targets that only the runtime makes."""

import sys
from dataclasses import replace

from irpasses import pipeline
from irpasses.hardware.host import host_target
from irpasses.hardware.target import Target
from irpasses.ir import llvm
from irpasses.ir.text.writer import write
from irpasses.passes import Options
from irpasses.runtime.compiling.compiler import compile_source
from irpasses.runtime.compiling.sources import read_source


def show(step, module, seconds):
    print(f"; *** IR Dump After {step.name} ***\n{write(module)}")


path, form, *flags = sys.argv[1:]
target = replace(host_target() if form == "native" else Target(), **dict.fromkeys(flags, True))
options = Options(target=target, form=form, group_size=(8,))
module = llvm.read(compile_source(read_source(path), {}, [], [], None))
pipeline.run(module, options, after_each=show)
pipeline.generate(llvm.to_text(module), options, show)
