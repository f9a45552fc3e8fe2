"""Compare generated programs with serial loops, and print each that differs."""

import argparse
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

from .campaign import draw_batch_numbers, targets_for
from .compare import BACK_ENDS, DPCPP, GPU_BACK_ENDS, MODES, Comparison
from .programs import Program, batch


def _parser():
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description=__doc__)
    parser.add_argument("--programs", type=int, default=5000, help="how many to run (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--batch-size", type=int, default=20, help="programs in one module (default: %(default)s)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="batches at once (default: %(default)s)")
    parser.add_argument("--only", metavar="NAME", help="run the one program of this name, such as k123_4")
    parser.add_argument("--file", type=Path, help="run a program that was printed, and perhaps edited")
    parser.add_argument("--modes", nargs="+", choices=MODES, default=MODES)
    parser.add_argument("--back-ends", nargs="+", choices=[*BACK_ENDS, *GPU_BACK_ENDS, DPCPP], default=BACK_ENDS)
    parser.add_argument("--everywhere", action="store_true", help="run each mode on every back end, not on one")
    parser.add_argument("--no-shrink", action="store_true", help="only name the programs that fail")
    return parser


def _batches(arguments):
    if arguments.file:
        yield 0, [Program.parse(arguments.file.read_text())]
        return
    if arguments.only:
        number, index = map(int, arguments.only.removeprefix("k").split("_"))
        yield number, batch(number, index + 1)[index:]
        return
    starts = range(0, arguments.programs, arguments.batch_size)
    for start, number in zip(starts, draw_batch_numbers(len(starts), arguments.seed), strict=True):
        yield number, batch(number, min(arguments.batch_size, arguments.programs - start))


def _compare(arguments, numbered_batch):
    """How many programs the batch has, a report for each that fails, and what was compared."""
    number, programs = numbered_batch
    everywhere = arguments.everywhere or arguments.only or arguments.file
    reports = []
    with Comparison() as comparison:
        failures = comparison.failures(programs, targets_for(number, arguments.modes, arguments.back_ends, everywhere))
        runs = comparison.runs.copy()
        for name in dict.fromkeys(failure.program.name for failure in failures):
            first, *others = (failure for failure in failures if failure.program.name == name)
            lines = [first, *(f"  also {other.mode} on {other.back_end}: {other.kind}" for other in others)]
            reports.append("\n".join(map(str, lines if arguments.no_shrink else [*lines, comparison.shrink(first)])))
    return len(programs), reports, runs


def main():
    arguments, total, failed, all_runs = _parser().parse_args(), 0, 0, Counter()
    with suppress(KeyboardInterrupt), ProcessPoolExecutor(arguments.jobs) as pool:
        for count, reports, runs in pool.map(partial(_compare, arguments), _batches(arguments)):
            total, failed, all_runs = total + count, failed + len(reports), all_runs + runs
            print(*reports, f"{total - failed} of {total} programs agree", sep="\n", flush=True)
    for (mode, back_end), count in sorted(all_runs.items()):
        print(f"{count:6} compared in {mode} on {back_end}")
    return bool(failed) or not all_runs


if __name__ == "__main__":
    sys.exit(main())
