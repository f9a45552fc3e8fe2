"""Asks a compiler driver, with `-###`, which jobs a command stands for."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from irpasses.launcher.processes import captured
from irpasses.support.command_words import expanded, words

_QUOTED = r'"(?:[^"\\]|\\[\s\S])*"'
_JOB = re.compile(rf"^(?: {_QUOTED})+\n", re.MULTILINE)
_CHATTER = re.compile(
    r'^(?:.*\nTarget: .*|(?:Thread model|InstalledDir|Build config|\w[\w ]*onfiguration file[\w ]*): .*|".*" ?'
    r"| \(in-process\))\n",
    re.MULTILINE,
)


class Plan(NamedTuple):
    status: int
    jobs: list[list[str]]
    diagnostics: str
    """The driver's own warnings and errors."""
    transcript: str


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
