"""`sycl-lower-cc`: a compiler launcher, like ccache, that lowers the device code of a SYCL build."""

import os
import re
import sys
from argparse import REMAINDER, ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from irpasses.cli.guard import guarded
from irpasses.cli.options import add_shared_options
from irpasses.errors import LoweringError
from irpasses.launcher import ccache, driver, unlowered
from irpasses.launcher.processes import JobFailed, captured, hand_over, relay
from irpasses.launcher.replay import needs_replay, replay
from irpasses.launcher.settings import Settings
from irpasses.support.command_words import expanded

PROGRAM = "sycl-lower-cc"
# A configuration file can turn SYCL on for these, so they are asked even without -fsycl.
_SYCL_COMPILER = re.compile(r"icpx|icx|dpcpp|clang")
_QUERY = re.compile(r"--?(?:help.*|version|print-.*|dumpversion|dumpmachine|ccc-print-.*|fsycl-help.*)")
_DRY_RUN = frozenset({"-###", "-fdriver-only"})


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        PROGRAM,
        usage="%(prog)s [options] COMPILER [ARGUMENT ...]",
        description="Run a SYCL compiler, and lower its hierarchical kernels on the way.",
        epilog="example: %(prog)s icpx -fsycl -O2 app.cpp -o app",
        allow_abbrev=False,
    )
    add_shared_options(parser)
    parser.add_argument("--allow-unlowered", action="store_true", help="link objects that DPC++ alone has lowered")
    parser.add_argument("command", nargs=REMAINDER, metavar="COMPILER", help="icpx or clang++, then its arguments")
    return parser


def _jobs_to_replay(command: list[str], words: list[str], settings: Settings, folder: Path) -> list[list[str]] | None:
    """None where the command has nothing to lower."""
    if words[1:2] == ["-cc1"]:
        return [words] if needs_replay([words]) else None
    plan, asks_for_sycl = driver.plan(command, folder), "-fsycl" in words or "-fsycl-device-only" in words
    if plan.status and asks_for_sycl:
        relay(plan.diagnostics)
        raise JobFailed(plan.status)
    has_work = any(map(os.path.isfile, words[1:])) and not any(map(_QUERY.fullmatch, words))
    if asks_for_sycl and has_work and not plan.jobs:
        relay(plan.diagnostics)
        raise LoweringError(
            f"'{command[0]}' does not list its jobs for -###, so its device code cannot be lowered",
            "name icpx or clang++ itself, or a wrapper that passes all options on",
        )
    if not settings.allows_unlowered:
        unlowered.check_link(words, plan.jobs)
    if plan.status or not needs_replay(plan.jobs):
        return None
    relay(plan.transcript if "-v" in words else plan.diagnostics)
    if any(word.startswith(("-MJ", "-gen-cdb-fragment-path")) for word in words):  # the driver itself writes these
        captured([*command, "-fdriver-only"])
    return plan.jobs


def _may_be_sycl(words: list[str]) -> bool:
    behind_ccache = ccache.Invocation.of(words).rest[:1] if ccache.is_ccache(words[0]) else []
    names = map(os.path.basename, [words[0], *behind_ccache])
    return any(word.startswith("-fsycl") for word in words) or any(map(_SYCL_COMPILER.search, names))


def _launch(command: list[str], options: list[str], settings: Settings) -> int:
    words = [command[0], *expanded(command[1:])]
    if not _may_be_sycl(words) or not _DRY_RUN.isdisjoint(words):
        hand_over(command)
    if ccache.is_ccache(command[0]) and not ccache.is_behind_ccache():
        ccache.run_behind(command, options)
    with TemporaryDirectory(prefix="sycl-lower-") as folder:
        try:
            if jobs := _jobs_to_replay(command, words, settings, Path(folder)):
                ccache.check_namespace()
                replay(jobs, settings, Path(folder))
                return 0
        except JobFailed as failure:
            return failure.status
    return hand_over(command)


def main() -> int:
    parser = _parser()
    arguments = parser.parse_args([*ccache.handed_options(), *sys.argv[1:]])
    command = arguments.command[1:] if arguments.command[:1] == ["--"] else arguments.command
    if not command:
        parser.error("name the compiler and its arguments")
    options = sys.argv[1 : -len(command)]
    settings = Settings(
        arguments.device, arguments.group_size, arguments.remarks, arguments.gpu, arguments.allow_unlowered
    )
    return guarded(PROGRAM, lambda: _launch(command, options, settings))


if __name__ == "__main__":
    sys.exit(main())
