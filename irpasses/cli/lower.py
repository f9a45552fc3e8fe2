"""`sycl-lower`: lowers one module or source file, with the habits of `opt`."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from irpasses.cli.guard import guarded
from irpasses.cli.options import add_shared_options
from irpasses.include import INCLUDE_DIR
from irpasses.runtime.compiling.sources import Language, language_by_suffix, read_source
from irpasses.support.files import STREAM, input_name, read_input, write_output
from irpasses.support.isolation import forked

if TYPE_CHECKING:
    from irpasses.passes import Form

PROGRAM = "sycl-lower"
_PACKAGE = Path(__file__).resolve().parents[1]
_FORMS: dict[str, "Form"] = {".ll": "ll", ".bc": "bc", ".spv": "spirv", ".ptx": "ptx", ".cl": "cl"}
_BINARY_FORMS = ("bc", "spirv")


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        PROGRAM, description="Lower hierarchical SYCL kernels to flat SPMD code.", allow_abbrev=False
    )
    add = parser.add_argument
    add("input", nargs="?", default=STREAM, help="C++, OpenCL C, IR text or bitcode (default: standard input)")
    add("-o", dest="output", default=STREAM, metavar="FILE", help="where to write (default: standard output)")
    add("--emit", choices=_FORMS.values(), help="the output form (default: by the suffix of FILE, else ll)")
    add("-S", dest="emit", action="store_const", const="ll", help="the same as --emit=ll")
    add("-f", dest="force", action="store_true", help="write a binary form even to a terminal")
    add("--llvm-version", type=int, metavar="N", help="write text that LLVM N reads; 21 for DPC++")
    add("--address-map", metavar="TARGET", help="number address spaces for TARGET (default: as in the input)")
    add("--for-pocl", action="store_true", help="work round the faults of PoCL only, not of every CPU driver")
    add("--for-nvidia", action="store_true", help="let GPU tuning use NVIDIA's shuffles, as it does for ptx")
    add("--no-workarounds", action="store_true", help="work round no CPU driver's faults, in code for GPUs only")
    add_shared_options(parser)
    add("--cpu", metavar="NAME", help="tune as the native back end does: for host, or a level such as x86-64-v3")
    add("--schedule", default="", metavar="CHOICES", help="choices of tuning to fix, such as lanes=16,unroll=1")
    add("--passes", "-passes", metavar="A,B", help="run only these passes, in this order")
    add("--print-after-all", "-print-after-all", action="store_true", help="print the module after each pass")
    add("--time-passes", "-time-passes", action="store_true", help="print the time that each pass took")
    add("--verify-each", "-verify-each", action="store_true", help="verify the module after each pass")
    add("--disable-output", "-disable-output", action="store_true", help="write no output")
    compiling = parser.add_argument_group("compiling a source file").add_argument
    compiling("-x", dest="language", choices=get_args(Language), help="the input's language (default: by its suffix)")
    for_clang = partial(compiling, dest="clang_options", action="append", default=[])
    for_clang("-I", type="-I{}".format, metavar="FOLDER", help="search FOLDER for headers")
    for_clang("-D", type="-D{}".format, metavar="NAME[=VALUE]", help="define a macro")
    for_clang("--clang-option", metavar="OPTION", help="pass OPTION on, as in --clang-option=-ffast-math")
    compiling("--clang", metavar="PROGRAM", help="the compiler (default: SYCL_LOWER_CLANG, else ziglang's or clang 22)")
    query = parser.add_argument_group("print and exit").add_argument
    query("--list-passes", dest="query", action="store_const", const=_list_passes, help="the passes, in order")
    query("--list-devices", dest="query", action="store_const", const=_list_devices, help="the OpenCL devices")
    query("--include-dir", dest="query", action="store_const", const=_include_dir, help="the folder of sycl_lower.hpp")
    query("--cmake-dir", dest="query", action="store_const", const=_cmake_dir, help="the folder of SyclLower.cmake")
    return parser


def _list_passes() -> str:
    from irpasses.pipeline import all_passes

    passes = all_passes()
    width = max(len(step.name) for step in passes)
    return "\n".join(f"{step.name:{width}}  {(step.__doc__ or '').strip().splitlines()[0]}" for step in passes)


def _list_devices() -> str:
    from irpasses.runtime.listing import listing

    return listing()


def _include_dir() -> str:
    return str(INCLUDE_DIR)


def _cmake_dir() -> str:
    return str(_PACKAGE / "cmake")


def _pass_names(arguments: Namespace) -> list[str] | None:
    return None if arguments.passes is None else [name for name in arguments.passes.split(",") if name]


def _check_names(parser: ArgumentParser, arguments: Namespace) -> None:
    if arguments.address_map is not None:
        from irpasses.addrspace.maps import MAPS

        if arguments.address_map not in MAPS:
            parser.error(f"there is no address map '{arguments.address_map}'; choose from {', '.join(MAPS)}")
    for name in _pass_names(arguments) or ():
        from irpasses.cli.job import pass_named

        if not pass_named(name):
            parser.error(f"there is no pass '{name}'; --list-passes shows them")


def _input_ir(arguments: Namespace) -> bytes:
    language = arguments.language or language_by_suffix(arguments.input) or "llvm"
    if language == "llvm":
        return read_input(arguments.input)
    from irpasses.runtime.compiling.clang import Clang, Compilation, import_passes

    given = read_input(STREAM) if arguments.input == STREAM else Path(arguments.input)
    clang = Clang.find(arguments.clang, language)
    compilation = Compilation(clang, read_source(given, language), arguments.clang_options)
    compiled = compilation.compile(meanwhile=import_passes)
    if compiled.warnings:
        print(compiled.warnings, file=sys.stderr)
    return compiled.bitcode


def _lower(parser: ArgumentParser, arguments: Namespace) -> int:
    if arguments.query:
        write_output(STREAM, f"{arguments.query()}\n".encode(errors="surrogateescape"))
        return 0
    form = arguments.emit or _FORMS.get(Path(arguments.output).suffix, "ll")
    if arguments.llvm_version is not None and form != "ll":
        parser.error(f"--llvm-version applies to text, not to --emit={form}")
    if form in _BINARY_FORMS and arguments.output == STREAM and sys.stdout.isatty() and not arguments.force:
        parser.error(f"--emit={form} is binary: name a file with -o, or force it with -f")
    _check_names(parser, arguments)
    source, name = _input_ir(arguments), input_name(arguments.input)

    def produce() -> bytes:
        # Imported in the child, which then copies no pages, and leaves the parent nothing to tear down.
        from irpasses.cli.job import Job
        from irpasses.frontend.reading import read_in_time
        from irpasses.hardware.host import named_target
        from irpasses.hardware.target import CpuDriver, Target
        from irpasses.passes import Options

        drivers = [CpuDriver.POCL] if arguments.for_pocl and form in ("cl", "spirv") else list(CpuDriver)
        is_nvidia = arguments.for_nvidia or form == "ptx"
        workarounds = frozenset(() if arguments.no_workarounds or is_nvidia else drivers)
        for_drivers = Target(workarounds=workarounds, warp_shuffles=is_nvidia)
        options = Options(
            target=named_target(arguments.cpu) if arguments.cpu else for_drivers,
            device=arguments.device or "any",
            group_size=arguments.group_size,
            schedule=arguments.schedule,
            gpu=arguments.gpu,
            address_map=arguments.address_map,
        )
        job = Job(
            options,
            _pass_names(arguments),
            arguments.remarks,
            arguments.print_after_all,
            arguments.time_passes,
            arguments.verify_each,
        )
        return job.output(read_in_time(source, name), form, arguments.llvm_version)

    output = forked(produce, name, "check that the file is whole, and that it nests less than 500 levels deep")
    if not arguments.disable_output:
        write_output(arguments.output, output)
    return 0


def main() -> int:
    parser = _parser()
    arguments = parser.parse_args()
    return guarded(PROGRAM, lambda: _lower(parser, arguments))


if __name__ == "__main__":
    sys.exit(main())
