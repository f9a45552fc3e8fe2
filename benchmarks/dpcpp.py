"""Builds the benchmark kernels with DPC++, stock or through the launcher."""

import hashlib
import subprocess
from collections.abc import Sequence
from pathlib import Path

from benchmarks.results import progress
from benchmarks.workloads import KERNEL_FOLDER

BUILD_FOLDER = Path(__file__).parent.parent / "build" / "benchmarks"
OPTIMISED_IR = ("-fsycl-device-only", "-fno-discard-value-names")
MARKED_IR = ("-fsycl-device-only", "-Xclang", "-disable-llvm-passes")


def kernel_name(kernel: str, form: str) -> str:
    """The symbol in DPC++'s IR of a kernel's form "hier" or "nd"."""
    name = f"{kernel}_{form}"
    return f"_ZTS{len(name)}{name}"


def command(kernels: Sequence[str], *flags: str) -> list[str]:
    """The `icpx` command, without its output, for a program of these kernels."""
    source = BUILD_FOLDER / f"kernels-{hashlib.sha256(repr([*kernels]).encode()).hexdigest()[:16]}.cpp"
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text("".join(f'#include "{kernel}.cpp"\n' for kernel in kernels))
    return ["icpx", "-fsycl", "-O2", *flags, f"-I{KERNEL_FOLDER}", str(source)]


def stock(kernels: Sequence[str], *flags: str) -> Path:
    """Stock DPC++'s output, which is kept until the compiler, the flags or a source changes."""
    arguments = command(kernels, *flags)
    sources = b"".join(path.read_bytes() for path in sorted(KERNEL_FOLDER.glob("*pp")))
    key = repr(arguments).encode() + subprocess.check_output(["icpx", "--version"]) + sources
    output = BUILD_FOLDER / f"stock-{hashlib.sha256(key).hexdigest()[:16]}"
    if not output.exists():
        progress(f"building with icpx {' '.join(flags)}")
        subprocess.run([*arguments, "-o", output.with_suffix(".partial")], check=True)
        output.with_suffix(".partial").replace(output)
    return output


def through_launcher(kernels: Sequence[str], mode: str, folder: Path) -> Path:
    progress(f"building with sycl-lower-cc --device={mode}")
    output = folder / f"launcher-{mode}"
    subprocess.run(["sycl-lower-cc", f"--device={mode}", *command(kernels), "-o", output], check=True)
    return output
