"""python -m tests.serial record FOLDER [PROGRAM.cpp ...];  python -m tests.serial replay FOLDER [NAME ...]"""

import sys
from argparse import ArgumentParser
from pathlib import Path

from irpasses import LoweringError

from .record import CONFORMANCE, RecordingError, record
from .replay import replay

TUNINGS = ("any", "cpu", "gpu")


def _outcomes(arguments):
    if arguments.command == "record":
        for program in arguments.names or sorted(CONFORMANCE.glob("*.cpp")):
            try:
                record(program, arguments.folder)
                yield Path(program).stem, []
            except RecordingError as error:
                yield Path(program).stem, [str(error)]
        return
    for name in arguments.names or sorted(path.stem for path in arguments.folder.glob("*.launches")):
        for tuning in arguments.device or TUNINGS:
            try:
                faults = replay(
                    arguments.folder / f"{name}.launches", tuning, backend=arguments.backend, form=arguments.form
                )
                yield f"{name} {tuning}", faults
            except LoweringError as error:
                yield f"{name} {tuning}", [str(error)]


def main():
    parser = ArgumentParser("python -m tests.serial", description="Record SYCL programs, or replay them on a device.")
    parser.add_argument("command", choices=["record", "replay"])
    parser.add_argument("folder", type=Path, help="where the recordings are")
    parser.add_argument("names", nargs="*", help="programs to record, or recordings to replay (default: all)")
    parser.add_argument("--device", action="append", choices=TUNINGS, help="a tuning to replay with (default: each)")
    parser.add_argument("--backend", help="where to replay (default: where a call with host arrays runs)")
    parser.add_argument("--form", help="what the driver is given (default: the best that it takes)")
    passed = []
    for name, faults in _outcomes(parser.parse_intermixed_args()):
        print("FAIL" if faults else "PASS", name, *(f"\n    {fault}" for fault in faults), flush=True)
        passed.append(not faults)
    print(f"{sum(passed)} of {len(passed)} passed")
    return 0 if passed and all(passed) else 1


sys.exit(main())
