"""Compiles a batch: to IR with stock clang, or to a whole SYCL program that it then runs."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from irpasses.include import CLANG_FLAGS, INCLUDE_DIR
from tests import toolchain
from tests.serial.record import SHIM

from .device import DeviceError

_COMMON = ("-std=c++20", "-w", "-Wno-c++11-narrowing", "-I", str(Path(__file__).parent))
# The traps show that the generator keeps its promise of no undefined behaviour.
_SERIAL = ("-DSERIAL", "-Xclang", "-fsycl-is-host", "-I", str(SHIM), "-I", str(INCLUDE_DIR))
_TRAPS = (
    "-fsanitize=signed-integer-overflow,integer-divide-by-zero,shift,array-bounds,float-cast-overflow",
    "-fsanitize-trap=all",
)


def _run(command, given=b"", env=None):
    done = subprocess.run(command, input=given, capture_output=True, env=env, timeout=600)
    if done.returncode:
        raise DeviceError(f"{command[0]} ended with {done.returncode}\n{done.stderr.decode()[:3000]}")
    return done.stdout


def _kernels(programs):
    return '#include "prelude.hpp"\n' + "".join(
        f"namespace of_{program.name} {{\n{program}}}\n" for program in programs
    )


def device_ir(programs):
    command = [toolchain.TOOLS["clang"], *_COMMON, *CLANG_FLAGS, "-x", "c++", "-", "-o", "-"]
    command += [] if programs[0].has_debug_info else ["-g0"]
    return _run(command, _kernels(programs).encode())


def _launch(program):
    shape = program.shape
    ranges = (f"sycl::range<{len(sizes)}>({', '.join(map(str, sizes))})" for sizes in (shape.groups, shape.group_size))
    return (
        f"  run<of_{program.name}::{program.name}, {program.element_type}, {int(program.is_nd_range)}>("
        f"queue, {', '.join(ranges)}, "
        f"{program.memory[0].size}, {int(program.b_is_a)}, {program.u}u, {program.n});\n"
    )


def _results(programs, compiler, env=None):
    with TemporaryDirectory() as scratch:
        source, binary = Path(scratch, "batch.cpp"), Path(scratch, "batch")
        source.write_text(
            f"{_kernels(programs)}int main() {{\n  sycl::queue queue;\n{''.join(map(_launch, programs))}}}\n"
        )
        _run([*compiler, *_COMMON, "-DAS_PROGRAM", source, "-o", binary], env=env)
        output = _run([binary], b"".join(array.tobytes() for program in programs for array in program.memory), env)
    results, offset = {program.name: [] for program in programs}, 0
    for program in programs:
        for array in program.memory:
            results[program.name].append(np.frombuffer(output, array.dtype, array.size, offset))
            offset += array.nbytes
    return results


def serial_results(programs):
    return _results(programs, [toolchain.TOOLS["clang"], *_SERIAL, *_TRAPS])


def dpcpp_results(programs, device):
    compiler = ["sycl-lower-cc", f"--device={device}", toolchain.TOOLS["dpcpp"], "-fsycl", "-O2", "-fp-model=precise"]
    return _results(programs, compiler, toolchain.dpcpp_environment())
