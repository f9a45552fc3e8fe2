"""Compiles a program twice with ziglang's clang: for the host, which records, and for the device."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from irpasses.include import CLANG_FLAGS, INCLUDE_DIR
from irpasses.runtime.compiling.clang import Clang

SHIM = Path(__file__).parent
CONFORMANCE = SHIM.parent / "conformance"
_COMMON = ("-std=c++20", "-w", "-I", str(SHIM), "-I", str(CONFORMANCE))
_HOST = ("-Xclang", "-fsycl-is-host", "-ffp-contract=off", "-I", str(INCLUDE_DIR))
_ZIG = ("-target", f"{platform.machine()}-linux-gnu", "-O0", "-g0", "-fPIC", "-fno-sanitize=undefined")
# To link a program, Zig would first build its libc++ for over a minute. A library can use Python's C and C++ runtimes.
_NO_LIBCXX = ("-fno-exceptions", "-D_LIBCPP_VERBOSE_ABORT(...)=__builtin_abort()")
_CALL_MAIN = """if True:
    import ctypes, sys
    ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)
    ctypes.CDLL(None).exit(ctypes.CDLL(sys.argv[1]).main())
"""


class RecordingError(Exception):
    pass


def record(program, folder):
    """Write NAME.bc and NAME.launches into `folder`, and give what the program printed. It must exit with 0."""
    folder, name, clang = Path(folder), Path(program).stem, Clang.find()
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        code, library, launches = (Path(scratch, file) for file in ("host.o", "host.so", "launches"))
        own_cache = os.environ | {"ZIG_GLOBAL_CACHE_DIR": scratch, "ZIG_LOCAL_CACHE_DIR": scratch}
        _run([clang.path, "c++", *_ZIG, *_NO_LIBCXX, *_COMMON, *_HOST, "-c", program, "-o", code], env=own_cache)
        _run([clang.path, "ld.lld", "-shared", code, "-o", library])
        printed = _run([sys.executable, "-S", "-c", _CALL_MAIN, library], os.environ | {"SERIAL_RECORD": str(launches)})
        _run([*clang.program, *_COMMON, *CLANG_FLAGS, *clang.library_flags(), program, "-o", folder / f"{name}.bc"])
        shutil.copy(launches, folder / f"{name}.launches")
    return printed


def _run(command, env=None):
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    if done.returncode:
        raise RecordingError(f"{' '.join(map(str, command))} ended with {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout
