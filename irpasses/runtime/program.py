"""`Program`: the kernels of one module, as a SYCL kernel bundle holds them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import pyopencl as cl

from irpasses.passes import Device, Form
from irpasses.runtime.devices import load_program
from irpasses.runtime.kernel import Kernel
from irpasses.runtime.launch import Entry, gpu_units
from irpasses.runtime.signature import Binary, Signature
from irpasses.spmd.entries import TunedEntry, best_entry
from irpasses.spmd.geometry import opencl_order
from irpasses.targets.symbols import kernel_symbol

Tuner = Callable[[str, tuple[int, ...]], Binary]
"""Gives the entries for a kernel at a group size, which is in SYCL's order."""


class Program:
    """Kernels are its attributes and its items: `program.reduce`, `program["scale<float>"]`.

    The names of its own attributes yield to kernels that have them.
    """

    backend = "opencl"
    tuning: Device = "any"

    def __init__(self, native: cl.Program, queue: cl.CommandQueue) -> None:
        """Wrap a program that was built elsewhere; `irpasses.build` makes the others."""
        self.native, self.queue, self.context, self.device = native, queue, queue.context, queue.device
        self._kernels: dict[str, Kernel] = {}
        self._aliases: dict[str, str] = {}
        self._make: dict[str, Callable[[], Kernel]] = {
            name: partial(self._foreign, name) for name in str(native.get_info(cl.program_info.KERNEL_NAMES)).split(";")
        }

    @classmethod
    def load(cls, queue: cl.CommandQueue, binary: Binary, form: Form, tuning: Device, tune: Tuner) -> "Program":
        @cache
        def compiled(code: bytes) -> cl.Program:
            return load_program(queue, code)

        holder_of = cache(tune)

        @cache
        def launchable(code: bytes, entry: TunedEntry) -> Entry:
            built = compiled(code)
            return Entry(cl.Kernel(built, kernel_symbol(entry.symbol, form)), entry.launch_size, entry.batch)

        def tuned_entry(signature: Signature, groups: tuple[int, ...], group_size: tuple[int, ...]) -> Entry | None:
            def entries_in(holder: Binary) -> list[TunedEntry]:
                wanted = signature.symbol, opencl_order(group_size)
                return [entry for entry in holder.entries if (entry.of, entry.group_size) == wanted]

            tunes = tuning != "any" and signature.is_hierarchical and not entries_in(binary)
            holder = holder_of(signature.symbol, group_size) if tunes else binary
            entry = best_entry(entries_in(holder), groups, gpu_units(queue.device))
            return entry and launchable(holder.code, entry)

        def kernel(signature: Signature) -> Kernel:
            handle = cl.Kernel(native, kernel_symbol(signature.symbol, form))
            return Kernel.of_program(handle, queue, program, signature, partial(tuned_entry, signature))

        native = compiled(binary.code)
        program = cls(native, queue)
        program.tuning = tuning
        program._make = {signature.symbol: partial(kernel, signature) for signature in binary.kernels}
        program._aliases = _aliases(binary.kernels)
        for name in ("backend", "tuning", "native", "queue", "context", "device", "load"):
            if name in program:
                setattr(program, name, program[name])
        return program

    def _foreign(self, name: str) -> Kernel:
        return Kernel(cl.Kernel(self.native, name), self.queue)

    def __getitem__(self, name: str) -> Kernel:
        symbol = self._aliases.get(name, name)
        if symbol not in self._kernels:
            if symbol not in self._make:
                raise KeyError(f"the program has no kernel '{name}'; it has {', '.join(self)}")
            self._kernels[symbol] = self._make[symbol]()
        return self._kernels[symbol]

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith("__") or "_make" not in vars(self):
            raise AttributeError(name)
        try:
            return vars(self).setdefault(name, self[name])  # type: ignore[no-any-return]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __contains__(self, name: str) -> bool:
        return name in self._make or name in self._aliases

    def __iter__(self) -> Iterator[str]:
        return iter(self._make)

    def __len__(self) -> int:
        return len(self._make)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, (*self._make, *self._aliases))]

    def __repr__(self) -> str:
        return f"<irpasses.Program with {', '.join(self)}>"


def _aliases(kernels: Sequence[Signature]) -> dict[str, str]:
    claims = Counter(name for kernel in kernels for name in {kernel.symbol, *kernel.names})
    return {name: kernel.symbol for kernel in kernels for name in kernel.names if claims[name] == 1}
