"""Compare generated programs with serial loops, and print each that differs."""

import argparse
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from . import back_ends
from .batches import Batch, SavedBatch, draw
from .compare import Comparison
from .programs import Program, programs_of


def _parser():
    parser = argparse.ArgumentParser(prog="python -m tests.differential", description=__doc__)
    add = parser.add_argument
    add("--programs", type=int, default=5000, help="how many to run (default: %(default)s)")
    add("--seed", type=int, default=0)
    add("--batch-size", type=int, default=20, help="programs in one module (default: %(default)s)")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="batches at once (default: %(default)s)")
    add("--only", metavar="NAME", help="run the one program of this name, such as k123_4")
    add("--file", type=Path, help="run a program that was printed, and perhaps edited")
    add("--prepare", type=Path, metavar="FOLDER", help="only compile the programs, and save them there")
    add("--replay", type=Path, metavar="FOLDER", help="run the programs that were saved there; needs no compiler")
    add("--modes", nargs="+", choices=back_ends.MODES, default=back_ends.MODES)
    add(
        "--back-ends", nargs="+", choices=back_ends.ALL, help="default: all of this CPU; with --replay, the native ones"
    )
    add("--schedule", help="use this one, not random ones; '' for the cost model's")
    add("--everywhere", action="store_true", help="run each mode on every back end, not on one of each kind")
    add("--no-shrink", action="store_true", help="only name the programs that fail")
    return parser


def _batches(arguments):
    """A path stands for a saved batch."""
    if arguments.replay:
        return sorted(arguments.replay.glob("*.batch"))[: -(-arguments.programs // arguments.batch_size)]
    if arguments.file:
        return [Batch(0, [Program.parse(arguments.file.read_text())])]
    if arguments.only:
        number, index = map(int, arguments.only.removeprefix("k").split("_"))
        return [Batch(number, programs_of(number, index + 1)[index:])]
    return draw(arguments.programs, arguments.batch_size, arguments.seed)


_own_comparison = cache(Comparison)
"""One for each job, whose devices end with it."""


def _compare(arguments, batch):
    """How many programs the batch has, a report for each that fails, and what was compared."""
    batch, comparison = SavedBatch(batch) if arguments.replay else batch, _own_comparison()
    everywhere = arguments.everywhere or arguments.only or arguments.file
    trials = back_ends.trials_for(batch.number, arguments.modes, arguments.back_ends, everywhere, arguments.schedule)
    comparison.runs.clear()
    failures = comparison.failures(batch, trials)
    runs, reports = comparison.runs.copy(), []
    for name in dict.fromkeys(failure.program.name for failure in failures):
        first, *others = (failure for failure in failures if failure.program.name == name)
        lines = [first, *(f"  also {other.trial}: {other.kind}" for other in others)]
        if not (arguments.no_shrink or arguments.replay):
            lines.append(comparison.shrink(first))
        reports.append("\n".join(map(str, lines)))
    return len(batch.programs), reports, runs


def main():
    arguments, total, failed, all_runs = _parser().parse_args(), 0, 0, Counter()
    with suppress(KeyboardInterrupt), ProcessPoolExecutor(arguments.jobs) as pool:
        if arguments.prepare:
            arguments.prepare.mkdir(parents=True, exist_ok=True)
            saved = list(pool.map(partial(Batch.save, folder=arguments.prepare), _batches(arguments)))
            return not saved
        arguments.back_ends = arguments.back_ends or (back_ends.native if arguments.replay else back_ends.on_this_cpu)()
        for count, reports, runs in pool.map(partial(_compare, arguments), _batches(arguments)):
            total, failed, all_runs = total + count, failed + len(reports), all_runs + runs
            print(*reports, f"{total - failed} of {total} programs agree", sep="\n", flush=True)
    for (mode, back_end), count in sorted(all_runs.items()):
        print(f"{count:6} compared in {mode} on {back_end}")
    return bool(failed) or not all_runs


if __name__ == "__main__":
    sys.exit(main())
