"""Lets ccache keep lowered objects, under keys that the compiler alone never asks for."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from irpasses.errors import LoweringError
from irpasses.launcher.processes import answer, hand_over

_NAMESPACE = "sycl-lower-"
_OPTIONS = "SYCL_LOWER_CC_OPTIONS"


def is_ccache(program: str) -> bool:
    """True also of a link to ccache that bears a compiler's name."""
    return os.path.basename(os.path.realpath(shutil.which(program) or program)) == "ccache"


def is_behind_ccache() -> bool:
    return "sycl-lower-cc" in os.environ.get("CCACHE_PREFIX", "")


def handed_options() -> list[str]:
    """The options of the launcher that started ccache, whose prefix can hold only programs."""
    return os.environ.get(_OPTIONS, "").split() if is_behind_ccache() else []


def check_namespace() -> None:
    """ccache does not hash its prefix command, so ours would share its keys with the compiler alone."""
    if is_behind_ccache() and _NAMESPACE not in os.environ.get("CCACHE_NAMESPACE", ""):
        raise LoweringError(
            "as CCACHE_PREFIX, sycl-lower-cc would mix lowered and unlowered objects in the cache",
            "unset CCACHE_PREFIX, and run 'sycl-lower-cc ccache icpx ...'",
        )


def run_behind(command: Sequence[str], options: Sequence[str]) -> NoReturn:
    """Become ccache, which calls us back, with `options`, where it has no object."""
    ccache = os.path.realpath(shutil.which(command[0]) or command[0])
    script = Path(sys.argv[0]).absolute()
    environment = {
        "CCACHE_NAMESPACE": answer([ccache, "--get-config", "namespace"]) + _NAMESPACE + _fingerprint(options),
        _OPTIONS: " ".join(options),
        # A prefix is split at spaces, so our folder, which may have some, goes through PATH.
        "CCACHE_PREFIX": script.name,
        "PATH": os.pathsep.join([str(script.parent), *os.get_exec_path()]),
    }
    hand_over(command, os.environ | environment)


def _fingerprint(options: Sequence[str]) -> str:
    import hashlib

    digest = hashlib.sha256(repr(options).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
