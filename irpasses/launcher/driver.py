"""Asks a compiler driver, with `-###`, which jobs a command stands for."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from irpasses.launcher.processes import captured

_QUOTED = r'"(?:[^"\\]|\\[\s\S])*"'
_JOB = re.compile(rf"^(?: {_QUOTED})+\n", re.MULTILINE)
_CHATTER = re.compile(
    r'^(?:.*\nTarget: .*|(?:Thread model|InstalledDir|Build config|\w[\w ]*onfiguration file[\w ]*): .*|".*" ?'
    r"| \(in-process\))\n",
    re.MULTILINE,
)
# The words of a response file, as LLVM and GCC read them: unlike in a shell, a backslash always escapes.
_WORD = re.compile(r"""(?:\\.|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|[^\s"'\\])+""", re.DOTALL | re.ASCII)
_QUOTING = re.compile(r""""((?:[^"\\]|\\.)*)"?|'((?:[^'\\]|\\.)*)'?|(\\.)""", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class Plan(NamedTuple):
    status: int
    jobs: list[list[str]]
    diagnostics: str
    """The driver's own warnings and errors."""
    transcript: str


def words(text: str) -> list[str]:
    def unquoted(match: re.Match[str]) -> str:
        return _ESCAPE.sub(r"\1", match[1] or match[2] or match[3] or "")

    return [_QUOTING.sub(unquoted, word) for word in _WORD.findall(text)]


def expanded(command: Sequence[str], enclosing: frozenset[str] = frozenset()) -> list[str]:
    """`command` with its response files read. One that cannot be read stays, for the compiler to report."""
    result: list[str] = []
    for word in command:
        path = word[1:]
        if word.startswith("@") and path not in enclosing and os.path.isfile(path) and os.access(path, os.R_OK):
            text = Path(path).read_text("utf-8-sig", "surrogateescape")
            result += expanded(words(text), enclosing | {path})
        else:
            result.append(word)
    return result


def parse_plan(status: int, transcript: str) -> Plan:
    jobs = [words(line) for line in _JOB.findall(transcript)]
    return Plan(status, jobs, _CHATTER.sub("", _JOB.sub("", transcript)), transcript)


def plan(command: Sequence[str], folder: Path) -> Plan:
    """The jobs of `command`, with their temporary files under `folder`."""
    wants_colour = sys.stderr.isatty() and os.environ.get("TERM", "dumb") != "dumb" and not os.environ.get("NO_COLOR")
    chose_colour = any(word.startswith("-f") and "color" in word for word in expanded(command))
    end = command.index("--") if "--" in command else len(command)
    added = ["-###", *["-fcolor-diagnostics"] * (wants_colour and not chose_colour)]
    status, transcript = captured(
        [*command[:end], *added, *command[end:]],
        env=os.environ | {"TMPDIR": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
    )
    result = parse_plan(status, transcript)
    # The driver has removed the folder that it made for its files.
    inner = re.compile(rf"{re.escape(str(folder))}/([\w-]+)/")
    for name in {name for job in result.jobs for word in job for name in inner.findall(word)}:
        (folder / name).mkdir(exist_ok=True)
    return result
