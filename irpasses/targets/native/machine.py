"""LLVM's optimiser, code generator and linker, for code that runs in this process."""

import ctypes
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import count
from typing import Any

import llvmlite.binding as binding

from irpasses.errors import LoweringError
from irpasses.hardware.target import Target
from irpasses.support.forks import hold_at_forks
from irpasses.targets.codegen import set_option

_LIBRARIES = ("libm.so.6", "libmvec.so.1", "libgcc_s.so.1")
"""glibc's scalar and vector maths, and the helpers that LLVM calls for half precision and long integers."""
_numbers = count()

_BLEND = re.compile(r"^  (%[\w.]+) = select (?:\w+ )*<", re.MULTILINE)
_VECTOR_STORE = re.compile(r"(?<=^  )store (<\d+ x \w+> (%[\w.]+))", re.MULTILINE)

hold_at_forks(binding.ffi.lib._lock._lock)  # a child that inherited it from another thread could never load code


def host_triple() -> str:
    return str(binding.get_process_triple())


def host_machine(cpu: str = "", features: str = "") -> Any:
    """A machine serves one thread, so none is kept."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding.Target.from_triple(host_triple()).create_target_machine(cpu, features, 2, "pic", "small")


def host_layout() -> str:
    return str(host_machine().target_data)


def object_of_text(text: str) -> bytes:
    """Not optimised, and for any processor of the host's kind."""
    return bytes(host_machine().emit_object(binding.parse_assembly(text, binding.create_context())))


def optimise(native: Any, target: Target) -> None:
    """LLVM's -O2, but for its vectorisers: the items are vectorised already."""
    # With it, the last step of a sum of small numbers may become a pattern on which x86's back end aborts.
    set_option("--disable-binop-extract-shuffle")
    options = binding.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization = options.loop_interleaving = options.slp_vectorization = False
    builder = binding.create_pass_builder(host_machine(target.cpu, target.cpu_features), options)
    builder.getModulePassManager().run(native, builder)


def _keep_blends(text: str) -> str:
    """The code generator makes a masked store of a blend with the old value, unless the store is volatile.

    On AMD's processors without AVX-512, that takes ten times as long.
    """
    blends = set(_BLEND.findall(text))
    return _VECTOR_STORE.sub(lambda store: f"store volatile {store[1]}" if store[2] in blends else store[0], text)


def object_of(text: str, target: Target) -> bytes:
    """LLVM aborts on some valid vector code, so call it in another process."""
    native = binding.parse_assembly(text, binding.create_context())
    optimise(native, target)
    if target.has("avx") and not target.has("avx512f"):
        optimised = str(native)
        if (kept := _keep_blends(optimised)) != optimised:
            native = binding.parse_assembly(kept, binding.create_context())
    return bytes(host_machine(target.cpu, target.cpu_features).emit_object(native))


@cache
def _libraries() -> ctypes.CDLL:
    for name in _LIBRARIES:
        with suppress(OSError):  # only x86 is sure to have libmvec
            ctypes.CDLL(name, ctypes.RTLD_GLOBAL)
    return ctypes.CDLL(None)


def library_has(symbol: str) -> bool:
    """Of the vector functions, glibc has had six since 2.22, and the others since 2.35."""
    return hasattr(_libraries(), symbol)


@cache
def _linker() -> Any:
    _libraries()
    linker = binding.create_lljit_compiler(host_machine(), use_jit_link=True, suppress_errors=True)
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(linker))  # it must outlive every library
    return linker


def link(code: bytes, symbols: Sequence[str], imports: Mapping[str, int] | None = None) -> Any:
    """Load an object file. The result maps `symbols` to addresses, which are valid while it lives."""
    builder = binding.JITLibraryBuilder().add_object_img(code).add_current_process()
    for symbol, address in (imports or {}).items():
        builder.import_symbol(symbol, address)
    for symbol in symbols:
        builder.export_symbol(symbol)
    try:
        return builder.link(_linker(), f"library{next(_numbers)}")
    except RuntimeError as error:
        raise LoweringError(f"machine code cannot be loaded: {error}", "report this, with the kernel") from None
