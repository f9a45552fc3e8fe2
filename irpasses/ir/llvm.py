"""The bridge to llvmlite, which reads, verifies and optimises. It cannot edit, so modules cross as text."""

import codecs
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import groupby
from typing import Any

import llvmlite.binding as binding

from irpasses.errors import LoweringError
from irpasses.ir.module import Module
from irpasses.ir.stale import invalidate
from irpasses.ir.text.reader import parse
from irpasses.ir.text.writer import write
from irpasses.ir.types import Space

_BITCODE_MAGIC = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_DIAGNOSTIC = re.compile(r"<string>:(\d+:\d+): error: (.*)")
_PASS_METHODS = {
    "adce": "add_aggressive_dce_pass",
    "always-inline": "add_always_inliner_pass",
    "globaldce": "add_global_dead_code_eliminate_pass",
    "gvn": "add_new_gvn_pass",
    "instcombine": "add_instruction_combine_pass",
    "lcssa": "add_lcssa_pass",
    "loop-rotate": "add_loop_rotate_pass",
    "loop-simplify": "add_loop_simplify_pass",
    "loop-unroll": "add_loop_unroll_pass",
    "lower-switch": "add_lower_switch_pass",
    "reg2mem": "add_register_to_memory_pass",
    "sccp": "add_sccp_pass",
    "simplifycfg": "add_simplify_cfg_pass",
    "sroa": "add_sroa_pass",
}
_MODULE_PASSES = ("always-inline", "globaldce")
CANONICAL_LOOPS = ["lower-switch", "loop-simplify", "lcssa"]
"""The passes that give a function the form which our own vectoriser and tracer need."""
SIMPLIFY_FULLY = "simplify-fully"
"""-O2's pipeline for one function, without vectorisation. It can only open a run of function passes."""

# Without this, LLVM aborts the process on invalid IR that has a debug-info flag.
binding.set_option("sycl-lower", "--disable-auto-upgrade-debug-info")


def read(source: bytes | str, name: str = "<input>") -> Module:
    """Read and verify IR text or bitcode. `name` is the place that errors name."""
    data = source.encode() if isinstance(source, str) else source
    try:
        if data.startswith(_BITCODE_MAGIC):
            native = binding.parse_bitcode(data, binding.create_context())
        else:
            native = binding.parse_assembly(_text(data, name), binding.create_context())
        native.verify()
    except RuntimeError as error:
        located = _DIAGNOSTIC.search(str(error))
        detail = located[2] if located else "\n    ".join(str(error).strip().splitlines()[:4])
        raise LoweringError(
            f"invalid LLVM IR: {detail}",
            "give valid IR or bitcode of LLVM 22 or older; for DPC++ sources, build through sycl-lower-cc",
            f"{name}:{located[1]}" if located else name,
        ) from None
    module = parse(str(native))
    if module.source_filename in ("<string>", "", "-"):
        module.source_filename = name
    return module


def _text(data: bytes, name: str) -> str:
    if b"\0" in data:  # LLVM would silently stop reading there
        raise LoweringError("the input is neither bitcode nor UTF-8 text", "save it as UTF-8, not UTF-16", name)
    # LLVM reads bytes, whereas llvmlite takes text; an escape means the same byte inside any string or name.
    escaped = re.sub(rb"[\x80-\xff]", lambda match: b"\\%02X" % match[0][0], data.removeprefix(codecs.BOM_UTF8))
    return escaped.decode()


def to_native(module: Module, made_by: str = "lowering") -> Any:
    """The verified llvmlite module."""
    try:
        native = binding.parse_assembly(write(module), binding.create_context())
        native.verify()
    except RuntimeError as error:
        raise LoweringError(
            f"internal error: {made_by} produced invalid IR: {str(error).strip()[:2000]}",
            "report this as a bug, with the input",
            module.source_filename,
        ) from None
    return native


def to_text(module: Module) -> str:
    """The verified module in LLVM's canonical form."""
    return str(to_native(module)).partition("\n")[2]  # the first line is a comment with llvmlite's module id


@cache
def _neutral_machine() -> Any:
    """Passes need a target to ask about costs. SPIR-V's has no opinions, and suits every device."""
    binding.initialize_all_targets()
    return binding.Target.from_triple("spirv64-unknown-unknown").create_target_machine()


def run_passes(module: Module, passes: Sequence[str], functions: Collection[str] | None = None) -> None:
    """Run LLVM's passes, the function passes only on `functions` if given.

    The module's content is replaced: objects from before the call raise `StaleError` after it.
    """
    with _local_loads_kept_in_branches(module):
        native = to_native(module)
        _run(native, passes, functions)
        invalidate(module)
        parse(str(native), module)


@contextmanager
def _local_loads_kept_in_branches(module: Module) -> Iterator[None]:
    """LLVM speculates loads from a defined variable. In local memory that is a race, even if the value is dropped.

    It speculates no load from an `extern_weak` variable, which may be null, so we declare them weak meanwhile.
    """
    named = (variable for variable in module.globals.values() if not variable.name.isdigit())  # numbers may shift
    weakened = [variable for variable in named if variable.space == Space.LOCAL and "comdat" not in variable.placement]
    definitions = {variable.name: (variable.keywords, variable.initializer) for variable in weakened}
    for variable in weakened:
        variable.keywords, variable.initializer = ["extern_weak"], None
    yield
    for name in definitions.keys() & module.globals.keys():
        module.globals[name].keywords, module.globals[name].initializer = definitions[name]


def _run(native: Any, passes: Sequence[str], functions: Collection[str] | None) -> None:
    builder = binding.create_pass_builder(_neutral_machine(), binding.create_pipeline_tuning_options(speed_level=2))
    for is_module_pass, group in groupby(passes, key=lambda name: name in _MODULE_PASSES):
        names = list(group)
        if is_module_pass:
            manager, units = binding.create_new_module_pass_manager(), [native]
        else:
            simplifies = names[0] == SIMPLIFY_FULLY
            manager = builder.getFunctionPassManager() if simplifies else binding.create_new_function_pass_manager()
            units = [f for f in native.functions if (functions is None or f.name in functions) and not f.is_declaration]
            del names[:simplifies]
        for name in names:
            getattr(manager, _PASS_METHODS[name])()
        for unit in units:
            manager.run(unit, builder)
