"""Benchmarks of the lowered kernels and of the tool. Every result is checked, and a wrong one gives exit status 1."""

import sys
from argparse import ArgumentDefaultsHelpFormatter, ArgumentParser, Namespace
from collections.abc import Callable, Collection
from pathlib import Path
from subprocess import CalledProcessError
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import launcher, report, tool
from benchmarks.results import DEFAULT, DPCPP, TRITON, TUNED, Results
from benchmarks.workloads import JOINT, KERNEL_FOLDER, SETS, SIZES, WORKLOADS

# `run` works without LLVM and `launcher` without pyopencl, so the modules that need these are imported when used.


def _launcher(args: Namespace) -> Results:
    """SYCL programs, built by stock DPC++ and through sycl-lower-cc."""
    return launcher.run(args.kernels, args.sizes, args.variants, args.rounds, args.runs)


def _python(args: Namespace) -> Results:
    """`prepare` and `run` in one, on the device that irpasses.build would choose (see PYOPENCL_CTX)."""
    from benchmarks import opencl, prepare
    from irpasses.runtime.backends.opencl import devices

    device = devices.default_device()
    variants = args.variants or list(dict.fromkeys([DPCPP, "any", devices.tuning_for(device)]))
    with TemporaryDirectory() as folder:
        prepare.write_folder(
            Path(folder), args.kernels, variants, devices.forms_to_try(device)[:1], devices.target_of(device)
        )
        return opencl.run(device, Path(folder), args.kernels, args.sizes, args.rounds, args.runs)


def _prepare(args: Namespace) -> None:
    """Write all device code into a folder, for a machine that has no compilers."""
    from benchmarks import prepare
    from irpasses.hardware.target import CpuDriver, Target

    drivers = [] if args.for_nvidia else [CpuDriver.POCL if args.for_pocl else CpuDriver.INTEL]
    target = Target(workarounds=frozenset(drivers), warp_shuffles=args.for_nvidia)
    prepare.write_folder(args.folder, args.kernels, args.variants, args.forms, target)


def _run(args: Namespace) -> Results:
    """Time a prepared folder, with only NumPy and pyopencl, on the first device (see PYOPENCL_CTX)."""
    import pyopencl as cl

    from benchmarks import opencl

    device = cl.choose_devices(interactive=False)[0]
    return opencl.run(device, args.folder, args.kernels, args.sizes, args.rounds, args.runs)


def _calls(args: Namespace) -> Results:
    """Native calls with NumPy arrays, against twins on an OpenCL device (see PYOPENCL_CTX)."""
    from benchmarks import calls

    return calls.run(args.kernels, args.sizes, args.variants, args.rounds, args.runs)


def _applications(args: Namespace) -> Results:
    """Native calls of whole applications, against Numba."""
    from benchmarks.applications import race

    return race.run(args.sizes, args.rounds, args.runs)


def _threads(args: Namespace) -> Results:
    """Native calls on more and more threads."""
    from benchmarks import scaling

    return scaling.run(args.source, args.rounds, args.runs)


def _gpu(args: Namespace) -> Results:
    """Calls with data on an NVIDIA GPU. It needs PyTorch, and NVIDIA's OpenCL driver for the twins."""
    from benchmarks import gpu

    return gpu.run(args.kernels, args.sizes, args.variants, args.rounds, args.runs)


def _tool(args: Namespace) -> Results:
    """The time and memory that the tool itself takes."""
    return tool.run(args.parts, args.device, args.rounds)


def _report(args: Namespace) -> None:
    """Print the Markdown tables of saved results, and draw their chart."""
    saved = [Results.load(path) for path in args.files]
    print("\n\n".join(map(report.tables, saved)))
    if args.chart:
        report.draw_chart([results for results in saved if results.rows], args.chart)


def _positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _parser() -> ArgumentParser:
    parser = ArgumentParser("python -m benchmarks", description=__doc__)
    subparsers = parser.add_subparsers(required=True)

    def command(action: Callable[[Namespace], Results | None]) -> Callable[..., Any]:
        name, text = action.__name__.removeprefix("_"), action.__doc__
        subparser = subparsers.add_parser(
            name, help=text, description=text, formatter_class=ArgumentDefaultsHelpFormatter
        )
        subparser.set_defaults(action=action)
        return subparser.add_argument

    def several(
        add: Callable[..., Any], name: str, choices: Collection[str], default: Collection[str], text: str
    ) -> None:
        add(f"-{name[0]}", f"--{name}", nargs="+", choices=choices, default=list(default), help=text)

    in_launcher, in_python, in_prepare, in_run, in_tool, in_report = map(
        command, (_launcher, _python, _prepare, _run, _tool, _report)
    )
    in_calls, in_applications, in_threads, in_gpu = map(command, (_calls, _applications, _threads, _gpu))
    for add in in_prepare, in_run:
        add("folder", type=Path)
    for add in in_launcher, in_python, in_prepare, in_run, in_calls, in_gpu:
        several(add, "kernels", [*WORKLOADS, *SETS], WORKLOADS, f"{', '.join(SETS)} stand for several")
    timing = [in_launcher, in_python, in_calls, in_applications, in_run, in_gpu]
    for add in timing:
        largest = "huge" if add in (in_run, in_gpu) else "large"
        several(add, "sizes", SIZES, ["small", largest], "about 2^14, 2^16, 2^22 or 2^26 elements")
    for add in *timing, in_threads:
        add("--runs", type=_positive, default=5, help="timed runs in a turn")
    for add in *timing, in_threads, in_tool:
        add("--rounds", type=_positive, default=3, help="turns that each variant takes")
        add("-o", "--output", type=Path, help="save the results as JSON")
    modes = ["any", "cpu", "gpu"]
    several(in_launcher, "variants", modes, ["any", "cpu"], "tuning modes")
    several(in_python, "variants", [DPCPP, *modes], [], "beside the twin; if none, DPC++, any and the device's mode")
    several(in_calls, "variants", [DEFAULT, TUNED, JOINT], [DEFAULT], "default calls; after kernel.tune; with joint_*")
    in_threads("--source", type=Path, default=KERNEL_FOLDER / "nbody.cpp", help="nbody.cpp, or its IR")
    calls = ["opencl", "cuda", "plain", "tune", JOINT, TRITON]
    several(
        in_gpu, "variants", calls, calls, "default calls by either back end; untuned, searched or with joint_* by CUDA"
    )
    several(in_prepare, "variants", [DPCPP, *modes], [DPCPP, "any", "gpu"], "beside the twin")
    several(in_prepare, "forms", ["cl", "ptx", "spirv"], ["cl"], "ours come in each; DPC++'s lowering in the first")
    in_prepare("--for-pocl", action="store_true", help="write our code as irpasses.build does for PoCL")
    in_prepare("--for-nvidia", action="store_true", help="write it as irpasses.build does for an NVIDIA GPU")
    several(in_tool, "parts", tool.PARTS, tool.PARTS, "what to measure")
    in_tool("--device", choices=modes, default="any", help="the tuning mode")
    in_report("files", nargs="+", type=Path)
    in_report("--chart", type=Path, help="where to draw, such as docs/performance.svg")
    return parser


def main() -> int:
    args = _parser().parse_args()
    if "kernels" in args:
        chosen = [name for given in args.kernels for name in SETS.get(given, [given])]
        args.kernels = [name for name in WORKLOADS if name in chosen]
    try:
        results = args.action(args)
    except (CalledProcessError, OSError) as error:
        sys.exit(f"error: {error}")
    if results is None:
        return 0
    if args.output:
        results.save(args.output)
    print(report.tables(results))
    return int(any(row.faults for row in results.rows))


if __name__ == "__main__":
    sys.exit(main())
