"""Runs LLVM's code generators in a child process, because an error in one of them ends the process."""

import subprocess
import sys

from irpasses.errors import LoweringError

_CHILD = """
import sys
import llvmlite.binding as llvm

triple, cpu, features, kind, *options = sys.argv[1:]
for option in options:
    llvm.set_option("sycl-lower", option)
llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()
module = llvm.parse_bitcode(sys.stdin.buffer.read())
level = 0 if kind == "object" else 3
machine = llvm.Target.from_triple(triple).create_target_machine(cpu, features, level, codemodel="default")
sys.stdout.buffer.write(machine.emit_object(module) if kind == "object" else machine.emit_assembly(module).encode())
"""
_LOG_LIMIT = 4000


def generate(
    bitcode: bytes, place: str, triple: str, kind: str, *options: str, cpu: str = "", features: str = ""
) -> bytes:
    """The "object" or "assembly" code of a module. `options` are LLVM's own command-line options."""
    command = [sys.executable, "-P", "-c", _CHILD, triple, cpu, features, kind, *options]
    child = subprocess.run(command, input=bitcode, capture_output=True, check=False)
    if child.returncode:
        log = child.stderr.decode(errors="replace").strip()[:_LOG_LIMIT] or f"it ended with status {child.returncode}"
        raise LoweringError(
            f"LLVM's {triple.partition('-')[0]} back end failed: {log}",
            "use the OpenCL C form (--emit=cl, or SYCL_LOWER_FORM=cl), and report this with the input",
            place,
        )
    return child.stdout
