"""A kernel's compiled variants: one for each back end, group size, schedule and kind of arrays that calls have used."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from irpasses.checks.launch.summary import Summary
from irpasses.checks.launch.verdicts import Judge
from irpasses.errors import LoweringError
from irpasses.hardware.target import Target
from irpasses.passes import Device as Tuning
from irpasses.passes import Options
from irpasses.runtime import cache, sizes
from irpasses.runtime.backend import Backend, Executable, Launch
from irpasses.runtime.errors import LaunchError
from irpasses.runtime.launch_checks import guarded
from irpasses.runtime.signature import Binary, Front, Signature
from irpasses.runtime.sizes import Request
from irpasses.spmd.entries import TunedEntry, best_entry
from irpasses.support.forks import delaying_forks
from irpasses.support.outcomes import not_collecting


class _Loaded(NamedTuple):
    digest: str
    executables: dict[TunedEntry, Executable]


class PortableCode:
    """A program's IR, and the result of the passes that are the same for every device."""

    def __init__(
        self,
        ir: bytes,
        name: str,
        may_be_corrupt: bool,
        has_strides: bool = False,
        text: bytes = b"",
        check: bool = False,
    ) -> None:
        """`text` is a source that was not a file, for reports to quote."""
        self.text, self._check = text, check
        self.ir, self.name, self._may_be_corrupt, self._has_strides = ir, name, may_be_corrupt, has_strides
        self.identity = cache.digest(ir), has_strides, check
        self._homes: dict[str, object] = {}

        @not_collecting()
        def lower() -> Front:
            from irpasses.runtime.compiling import lowering

            options = Options(strided_accessors=has_strides, target=Target(is_checked=check))
            return lowering.lower_front(self.readable_ir, name, options)

        self.front = cache.cached(("front", self.identity), Front, lower)

    @property
    def readable_ir(self) -> bytes:
        from irpasses.runtime.compiling import lowering

        return lowering.checked_text(self.ir, self.name) if self._may_be_corrupt else self.ir

    @cached_property
    def with_strides(self) -> "PortableCode":
        code = PortableCode(
            self.ir, self.name, self._may_be_corrupt, has_strides=True, text=self.text, check=self._check
        )
        code._homes = self._homes
        return code

    def complete(self, backend: Backend, options: Options) -> Options:
        """Keys leave the target out, as it takes time to make."""
        return replace(options, target=backend.target, strided_accessors=self._has_strides)

    def loaded(self, backend: Backend, options: Options, load: Callable[[Binary], cache.Loaded]) -> cache.Loaded:
        @not_collecting()
        def compile_it() -> Binary:
            from irpasses.runtime.compiling import lowering

            complete = self.complete(backend, options)
            module, entries = lowering.lower_back(self.front, complete)
            return Binary(backend.compile(module, complete), entries)

        key = self.identity, backend.name, backend.identity, vars(options) | {"target": None}
        with delaying_forks():
            return cache.cached_and_loaded(key, Binary, compile_it, load)

    def claim_variables(self, backend: Backend, signature: Signature) -> None:
        """Refuses a launch whose code would not share the program-scope variables of earlier launches."""
        # Natively all code shares them, on OpenCL that of one binary, and on CUDA that of one kernel.
        home = backend.name == "native" or (backend, self._has_strides, backend.name == "cuda" and signature.symbol)
        for name in signature.variables:
            if self._homes.setdefault(name, home) != home:
                cause = f"'{signature.symbol}' cannot reach the program-scope variable '{name}' of earlier calls"
                remedy = 'keep it in an array; or build with backend="opencl" or "native", and pass contiguous arrays'
                raise LaunchError(cause, remedy)


class Variants:
    def __init__(self, code: PortableCode, signature: Signature, tuning: Tuning | None) -> None:
        """`tuning` overrides that of each back end."""
        self.code, self.signature, self._tuning = code, signature, tuning
        self._loaded: dict[tuple[Backend, Options], _Loaded | LoweringError] = {}

    def with_strides(self) -> "Variants":
        code = self.code.with_strides
        return Variants(
            code, next(own for own in code.front.kernels if own.symbol == self.signature.symbol), self._tuning
        )

    def tuning_on(self, backend: Backend) -> Tuning:
        if self._shares_binary(backend):
            return "any"
        tuning = self._tuning or backend.tuning
        return "any" if tuning == "gpu" and not self.signature.is_hierarchical else tuning

    def _shares_binary(self, backend: Backend) -> bool:
        """A driver gives each binary its own program-scope variables, so one holds all kernels that use any."""
        return bool(self.signature.variables) and backend.name != "native"

    def options(self, request: Request, schedule: str, tuning: Tuning | None = None) -> Options:
        """Untuned code that a driver compiles suits every call."""
        tuning, kernel = tuning or self.tuning_on(request.backend), self.signature.symbol
        if tuning == "any" and request.backend.name != "native":
            return Options(tuned_kernel=kernel)
        return Options(
            tuning,
            schedule=schedule,
            group_size=request.group_size,
            distinct_arrays=request.distinct_arrays,
            single_dimensions=self.single_dimensions(request),
            tuned_kernel=kernel,
            with_rivals=tuning == "gpu" and not schedule,
        )

    def single_dimensions(self, request: Request) -> int:
        may_batch = request.backend.name == "native" and self.signature.is_hierarchical
        return sizes.single_dimensions(request.groups) if may_batch else 0

    def launch(self, request: Request, options: Options, entry: TunedEntry | None = None) -> Launch:
        entry = entry or self.entry(request, options)
        launch = sizes.prepare(request, entry, self.loaded(request.backend, options).executables[entry])
        self.code.claim_variables(request.backend, self.signature)
        return guarded(launch, self._judge, self.signature.slots, request, self.code.text)

    @cached_property
    def _judge(self) -> Judge:
        def summarise() -> Summary:
            from irpasses.runtime.compiling import lowering

            return lowering.summary_of(self.code.front, self.signature.symbol)

        return Judge(cache.cached(("summary", self.code.identity, self.signature.symbol), Summary, summarise))

    def entries(self, request: Request, options: Options) -> list[TunedEntry]:
        """Those that can run the request."""
        wanted, loaded = ((), (*request.group_size[::-1], 1, 1)[:3]), self.loaded(request.backend, options).executables
        return [entry for entry in loaded if entry.group_size in wanted and entry.can_run(request.groups)]

    def entry(self, request: Request, options: Options) -> TunedEntry:
        """The cost model's choice."""
        gpu_units = request.backend.device.max_compute_units if request.backend.tuning == "gpu" else 0
        entry = best_entry(self.entries(request, options), request.groups, gpu_units)
        assert entry
        return entry

    def digest(self, request: Request, options: Options) -> str:
        """Schedules that come to the same code have the same one."""
        return self.loaded(request.backend, options).digest

    def loaded(self, backend: Backend, options: Options) -> _Loaded:
        """A failure is remembered too, since callers go on to other options."""

        def load(binary: Binary) -> _Loaded:
            entries = binary.entries or [TunedEntry.untuned(self.signature.symbol, ())]
            executables = {entry: backend.load(binary.code, entry, self.signature.slots) for entry in entries}
            return _Loaded(cache.digest(binary.code), executables)

        if self._shares_binary(backend):
            options = Options(tuned_kernel=self.code.front.kernels_with_variables[0])
        if (backend, options) not in self._loaded:
            try:
                self._loaded[backend, options] = self.code.loaded(backend, options, load)
            except Exception as error:  # a bug in tuning, too, need not stop the call
                self._loaded[backend, options] = LoweringError.of(error)
        outcome = self._loaded[backend, options]
        if isinstance(outcome, LoweringError):
            raise outcome.with_traceback(None)
        return outcome
