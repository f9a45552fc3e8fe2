"""`build`: from a source to a program."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, get_args

from irpasses.errors import LoweringError
from irpasses.passes import Device
from irpasses.runtime.backend import BackendName
from irpasses.runtime.compiling.compiler import compile_source
from irpasses.runtime.compiling.sources import Language, SourceLike, read_source
from irpasses.runtime.placement import Placement
from irpasses.runtime.program import Program, program_of
from irpasses.runtime.variants import PortableCode
from irpasses.support.forks import delaying_forks

PathLike = str | os.PathLike[str]
CHECK_VARIABLE = "SYCL_LOWER_CHECK"
"""In the environment it asks for checks, and as a macro it tells the header of them."""


@delaying_forks()
def build(
    source: SourceLike,
    queue: Any = None,
    *,
    backend: BackendName | None = None,
    device: Device | None = None,
    defines: Mapping[str, object] | None = None,
    include_dirs: Sequence[PathLike] | PathLike = (),
    options: Sequence[str] = (),
    language: Language | None = None,
    clang: PathLike | None = None,
    form: str | None = None,
    check: bool | None = None,
) -> Program:
    """Compile and lower the kernels of `source`: C++, OpenCL C or LLVM IR, as a path or as text.

    Without a `backend`, a pyopencl `queue` or a `form` for its driver, each call runs where its arguments are. `device`
    overrides the tuning, which else suits the device. `defines`, `include_dirs` and `options` go to clang. With
    `check`, or else SYCL_LOWER_CHECK=1, kernels run natively and slowly, and stop at their first mistake.
    """
    if device not in (None, *get_args(Device)):
        remedy = f"choose one of {', '.join(get_args(Device))}; to choose a device, pass a backend or a queue"
        raise LoweringError(f"there is no tuning {device!r}", remedy)
    if isinstance(options, str) or not isinstance(defines, Mapping | None):
        raise TypeError("options is a list of clang's arguments, and defines maps names to values")
    if check is None:
        check = os.environ.get(CHECK_VARIABLE, "") not in ("", "0")
    if check:
        device, defines = "any", {**(defines or {}), CHECK_VARIABLE: 1}
    try:
        os.getcwd()  # clang, the cache's keys and worker processes all need it
    except FileNotFoundError:
        raise LoweringError("the working directory has been deleted", "change to one that exists") from None
    try:
        text = read_source(source, language)
        ir, placement = text.content, Placement(backend, queue, form, check, text.content)
        if text.language != "llvm":
            folders = [include_dirs] if isinstance(include_dirs, str | os.PathLike) else include_dirs
            compiler = os.fspath(clang) if clang else None
            ir = compile_source(text, defines or {}, [os.fspath(folder) for folder in folders], options, compiler)
        code = PortableCode(ir, text.name, may_be_corrupt=text.language == "llvm", text=text.content, check=check)
        return program_of(code, placement, device)
    except LoweringError as error:
        raise error.with_traceback(None) from None  # it names its own place, and our frames would bury that
