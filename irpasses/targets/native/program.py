"""From a lowered module to an object file."""

from dataclasses import replace
from functools import partial

import msgspec

from irpasses.analysis.flat import ENTRY_OF, dimensions_of, flat_kernels
from irpasses.analysis.program_variables import exported_variables
from irpasses.ir import Function, Module, PointerType, StructType, Type, llvm
from irpasses.ir.layout import DataLayout
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Options, Pass
from irpasses.spmd.geometry import opencl_order
from irpasses.support.isolation import isolated
from irpasses.targets.features import Unsupported
from irpasses.targets.inlining import require_size, required_size
from irpasses.targets.kernels import KernelPass, working_on_kernel
from irpasses.targets.native.entry import make_entry
from irpasses.targets.native.interface import Entry, ObjectFile
from irpasses.targets.native.machine import host_layout, host_triple, object_of
from irpasses.transforms.retype import named_structs, retype
from irpasses.tuning.coarsen import Coarsen
from irpasses.tuning.schedule import unbatched


class RequireGroupSize(KernelPass):
    """Let each kernel require the group size that it is compiled for."""

    name = "require-group-size"

    def apply_to(self, module: Module, kernel: Function) -> None:
        if required_size(module, kernel):
            return
        if not self.options.group_size:
            raise Unsupported("native code is for one group size", "give one (--group-size)")
        require_size(module, kernel, opencl_order(self.options.group_size))


class AimAtHost(Pass):
    """Give the module the host's triple. Address spaces keep SPIR's numbers until it is written."""

    name = "aim-at-host"

    def apply(self, module: Module) -> None:
        module.triple = host_triple()


class LoopOverItems(Pass):
    """Replace each kernel that form-regions has split by its coarsened entry point."""

    name = "loop-over-items"

    def apply(self, module: Module) -> None:
        sizes = {flat.function.name: required_size(module, flat.function) or [] for flat in flat_kernels(module)}
        for name, size in sizes.items():
            group_size = tuple(reversed(size[: dimensions_of(module.functions[name])]))
            schedule = unbatched(self.options.schedule)  # it is too late to tell the runtime of another launch
            options = replace(
                self.options,
                device="cpu",
                schedule=schedule,
                group_size=group_size,
                single_dimensions=0,
                tuned_kernel=name,
            )
            Coarsen(options, self.remarks).apply(module)
            self._replace_by_entry(module, name)

    def _replace_by_entry(self, module: Module, name: str) -> None:
        entry = next((kernel for kernel in module.kernels() if kernel.attributes.string(ENTRY_OF) == name), None)
        with working_on_kernel(module.functions[name]):
            if entry is None:
                cause = f"the kernel's items cannot run in loops: {self.remarks[-1].message}"
                raise Unsupported(cause, 'pass backend="opencl", and report this with the kernel')
        del module.functions[entry.name]
        entry.name = name
        module.functions[name] = entry


def write(module: Module, options: Options) -> bytes:
    """An encoded `ObjectFile`."""
    entries = make_entries(module, options)
    job = partial(object_of, llvm.to_text(module), options.target)
    code = isolated(job, module.source_filename, "choose another schedule, and report this with the kernel")
    return msgspec.msgpack.encode(ObjectFile(code, entries))


def make_entries(module: Module, options: Options) -> dict[str, Entry]:
    """Leave only entry points, in IR for the host."""
    take_host_layout(module)
    entries, kernels = {}, module.kernels()
    for number, kernel in enumerate(kernels):
        with working_on_kernel(kernel):
            entries[kernel.name] = make_entry(module, kernel, options.target, f"entry.{number}")
    symbols = {entry.symbol for entry in entries.values()}
    remove_unused(module, [symbol.name for symbol in module.symbols() if symbol.name not in symbols])
    shared = exported_variables(module)
    for variable in module.globals.values():
        variable.make_internal()
    for variable in shared:  # variables.py defines them
        variable.keywords, variable.initializer = ["external"], None
    adapt_to_host(module)
    return entries


def adapt_to_host(module: Module) -> None:
    for function in module.functions.values():
        function.keywords = [word for word in function.keywords if word not in function.convention]
        function.attributes.discard("convergent")
        for call in function.calls():
            call.flags = tuple(flag for flag in call.flags if flag != "spir_func")
            call.attributes.discard("convergent")
    retype(module, _on_host, {})


def _on_host(type_: Type) -> Type:
    return PointerType() if isinstance(type_, PointerType) or type_.text.startswith("target(") else type_


def take_host_layout(module: Module) -> None:
    own, host = module.layout, DataLayout(host_layout())
    for struct in named_structs(module):
        if isinstance(struct, StructType) and own.offsets(struct) != host.offsets(struct):
            raise Unsupported(
                f"{struct} has another layout on this processor", "keep integers of over 64 bits out of it"
            )
    module.datalayout, module.layout = host_layout(), host
