"""Lets ccache keep lowered objects, under keys that the compiler alone never asks for."""

import os
import re
import shutil
import sys
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, NoReturn

from irpasses.errors import LoweringError
from irpasses.launcher.processes import answer, hand_over

_LAUNCHER = "sycl-lower-cc"
_NAMESPACE = "sycl-lower-"
_OPTIONS = "SYCL_LOWER_CC_OPTIONS"
_SETTING = re.compile(r"[a-z_]+=.*", re.DOTALL)


class Invocation(NamedTuple):
    """`ccache key=value ... compiler ...`, or a link to ccache that bears the compiler's name."""

    program: str
    settings: dict[str, str]
    """These override the environment, which overrides ccache's files."""
    rest: Sequence[str]

    @staticmethod
    def of(command: Sequence[str]) -> "Invocation":
        given = list(takewhile(_SETTING.fullmatch, command[1:])) if os.path.basename(command[0]) == "ccache" else []
        settings = {key: value for key, _, value in (word.partition("=") for word in given)}
        return Invocation(command[0], settings, command[1 + len(given) :])

    def setting(self, key: str) -> str:
        return self.settings[key] if key in self.settings else answer([_resolved(self.program), "--get-config", key])


def is_ccache(program: str) -> bool:
    return os.path.basename(_resolved(program)) == "ccache"


def is_behind_ccache() -> bool:
    return _LAUNCHER in os.environ.get("CCACHE_PREFIX", "")


def handed_options() -> list[str]:
    """The options of the launcher that started ccache, whose prefix can hold only programs."""
    return os.environ.get(_OPTIONS, "").split() if is_behind_ccache() else []


def check_namespace() -> None:
    """ccache does not hash its prefix command, so ours would share its keys with the compiler alone."""
    if _NAMESPACE not in os.environ.get("CCACHE_NAMESPACE", "") and (is_behind_ccache() or _is_configured_prefix()):
        raise LoweringError(
            "as ccache's prefix command, sycl-lower-cc would mix lowered and unlowered objects in the cache",
            "take it out of CCACHE_PREFIX and prefix_command, and run 'sycl-lower-cc ccache icpx ...'",
        )


def run_behind(command: Sequence[str], options: Sequence[str]) -> NoReturn:
    """Become ccache, which calls us back, with `options`, where it has no object."""
    ccache, script = Invocation.of(command), Path(sys.argv[0]).absolute()
    environment = {
        "CCACHE_NAMESPACE": ccache.setting("namespace") + _NAMESPACE + _fingerprint(options),
        "CCACHE_PREFIX": str(script),
        _OPTIONS: " ".join(options),
    }
    replaced = {"namespace", "prefix_command"}
    if len(str(script).split()) > 1:  # a prefix is split at spaces, so ccache must search for us
        environment["CCACHE_PREFIX"] = script.name
        environment["CCACHE_PATH"] = os.pathsep.join([str(script.parent), ccache.setting("path") or os.environ["PATH"]])
        replaced.add("path")
    kept = [f"{key}={value}" for key, value in ccache.settings.items() if key not in replaced]
    hand_over([ccache.program, *kept, *ccache.rest], os.environ | environment)


def _resolved(program: str) -> str:
    return os.path.realpath(shutil.which(program) or program)


def _is_configured_prefix() -> bool:
    """Whether ccache started us because its files or its arguments name us."""
    parent = Path("/proc", str(os.getppid()))
    try:
        program, command = os.readlink(parent / "exe"), os.fsdecode((parent / "cmdline").read_bytes()).split("\0")
    except OSError:  # another user's process, such as sudo
        return False
    return is_ccache(program) and _LAUNCHER in Invocation.of([program, *command[1:]]).setting("prefix_command")


def _fingerprint(options: Sequence[str]) -> str:
    import hashlib

    digest = hashlib.sha256(repr(options).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
