"""Compiles a program twice with stock clang: for the host, which records, and for the device."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from irpasses.include import CLANG_FLAGS, INCLUDE_DIR

SHIM = Path(__file__).parent
CONFORMANCE = SHIM.parent / "conformance"
_COMMON = ("-std=c++20", "-w", "-I", str(SHIM), "-I", str(CONFORMANCE))
_HOST = ("-Xclang", "-fsycl-is-host", "-ffp-contract=off", "-I", str(INCLUDE_DIR))


class RecordingError(Exception):
    pass


def record(program, folder, clang="clang++-22"):
    """Write NAME.bc and NAME.launches into `folder`, and give what the program printed. It must exit with 0."""
    folder, name = Path(folder), Path(program).stem
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        binary, launches = Path(scratch, "host"), Path(scratch, "launches")
        _run([clang, *_COMMON, *_HOST, program, "-o", binary])
        printed = _run([binary], env=os.environ | {"SERIAL_RECORD": str(launches)})
        _run([clang, *_COMMON, *CLANG_FLAGS, program, "-o", folder / f"{name}.bc"])
        shutil.copy(launches, folder / f"{name}.launches")
    return printed


def _run(command, env=None):
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    if done.returncode:
        raise RecordingError(f"{' '.join(map(str, command))} ended with {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout
