"""Which schedule a call uses: the caller's, else one that has been measured to be the best, else the cost model's."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from math import ceil, prod

from irpasses.errors import LoweringError
from irpasses.passes import Options, Remark
from irpasses.runtime import cache
from irpasses.runtime.backend import Launch
from irpasses.runtime.errors import FallbackWarning, LaunchError
from irpasses.runtime.scheduling.trials import ON_A_CPU, ON_A_GPU, Trial
from irpasses.runtime.sizes import Request
from irpasses.runtime.variants import Variants
from irpasses.spmd.entries import TunedEntry
from irpasses.support.forks import delaying_forks
from irpasses.tuning.schedule import Schedule, batched, plain, unbatched

_MOST_PADDING = 1.5
_Key = tuple[object, ...]


class Scheduler:
    def __init__(self, variants: Variants) -> None:
        self.variants, self.signature = variants, variants.signature
        self._verdicts: dict[_Key, str | None] = {}
        self.latest: dict[tuple[int, ...], Request] = {}
        """The call that was last prepared at each group size, the newest last."""

    @cached_property
    def with_strides(self) -> "Scheduler":
        return Scheduler(self.variants.with_strides())

    def note(self, request: Request) -> None:
        self.latest.pop(request.group_size, None)
        self.latest[request.group_size] = request

    def prepare(self, request: Request, settle: Callable[[Launch], None]) -> Launch:
        self.note(request)
        launch, options, errors = self._first_that_works(request)
        if errors and not isinstance(errors[0], LaunchError):
            message = f"'{self.signature.symbol}' runs with a plainer schedule, since {errors[0].cause}"
            warnings.warn(message, FallbackWarning, stacklevel=4)
        if errors or options.device == "any" or options.schedule or request.schedule is not None:
            return launch
        rivals = self._other_entries if options.device == "gpu" else self._other_schedules
        key = self._entry_key(request) if options.device == "gpu" else self._key(request)
        if self._verdict(key) is not None:
            return launch

        def decide(winner: Launch, name: str | None) -> None:
            if self._verdict(key) is not None or self.measured(request):  # by another trial or a search, meanwhile
                winner = self._first_that_works(request)[0]
            elif name is not None:
                self._keep(key, name)
            settle(winner)

        is_capturing = partial(getattr(request.backend, "is_capturing", lambda *_: False), request.arrays)
        rules = ON_A_GPU if options.device == "gpu" else ON_A_CPU
        return Trial(launch, partial(rivals, request, options), rules, request.backend.elapsed, is_capturing, decide)

    def _first_that_works(self, request: Request) -> tuple[Launch, Options, list[LoweringError]]:
        """With the errors of those before it."""
        errors: list[LoweringError] = []
        for options in self._choices(request):
            try:
                if options.device == "cpu" and request.schedule is None and self._idles_lanes(request, options):
                    options = self.variants.options(request, unbatched())
                return self.variants.launch(request, options, self._entry(request, options)), options, errors
            except LoweringError as error:
                errors.append(error)
        raise errors[-1].with_traceback(None)

    def _idles_lanes(self, request: Request, options: Options) -> bool:
        """Whether the groups are too few to fill the batches, or to give each thread some."""
        entry, threads = self.variants.entry(request, options), request.backend.device.max_compute_units
        batches, groups = prod(entry.launched(request.groups)[0]), prod(request.groups)
        return ceil(batches / threads) * entry.batch > _MOST_PADDING * ceil(groups / threads)

    def _choices(self, request: Request) -> Iterator[Options]:
        """A schedule of the caller's has no fallback."""
        options = partial(self.variants.options, request)
        if request.schedule is not None:
            yield options(str(Schedule.parse(request.schedule)))
            return
        if measured := self.measured(request):
            yield options(measured)
        yield options("")
        yield options(str(plain(self.variants.tuning_on(request.backend))))
        yield options("", "any")

    def _entry(self, request: Request, options: Options) -> TunedEntry:
        winner = self._verdict(self._entry_key(request)) if options.with_rivals else None
        measured = (entry for entry in self.variants.entries(request, options) if entry.symbol == winner)
        return next(measured, None) or self.variants.entry(request, options)

    def _other_entries(self, request: Request, options: Options) -> dict[str, Launch]:
        """A GPU's binary holds them, with the untuned kernel, so they need no compile."""
        chosen, rivals = self.variants.entry(request, options), dict[str, Launch]()
        for entry in self.variants.entries(request, options):
            with suppress(LoweringError):
                rivals |= {entry.symbol: self.variants.launch(request, options, entry)} if entry != chosen else {}
        return rivals

    def _other_schedules(self, request: Request, model: Options) -> dict[str, Launch]:
        """Where the cost model errs the most: in whether to use lanes, and whether those hold items or groups."""
        variants, target, rivals = self.variants, request.backend.target, dict[str, Launch]()
        if self.measured(request) is not None:
            return rivals
        if variants.entry(request, model).batch > 1:
            schedules = [unbatched()]
        elif target.is_native:
            schedules = [str(plain(model.device)), str(batched(target.vector_bytes))]
        else:
            schedules = [str(plain(model.device))]
        for schedule in schedules:
            options = variants.options(request, schedule)
            with suppress(LoweringError):
                is_new = variants.digest(request, options) != variants.digest(request, model)
                if is_new and not self._idles_lanes(request, options):
                    rivals[schedule] = variants.launch(request, options)
        if not rivals:
            self.keep(request, "")
        return rivals

    def measured(self, request: Request) -> str | None:
        return self._verdict(self._key(request))

    def keep(self, request: Request, schedule: str) -> None:
        self._keep(self._key(request), schedule)

    def _verdict(self, key: _Key) -> str | None:
        """Empty where the cost model's choice has won."""
        if key not in self._verdicts:
            self._verdicts[key] = cache.lookup(key, str)
        return self._verdicts[key]

    def _keep(self, key: _Key, verdict: str) -> None:
        self._verdicts[key] = verdict
        cache.store(key, verdict)

    def _entry_key(self, request: Request) -> _Key:
        """Which entry is the fastest depends on how well the groups fill the GPU."""
        return *self._key(request), prod(request.groups).bit_length()

    def _key(self, request: Request) -> _Key:
        variants, backend = self.variants, request.backend
        shape = request.group_size, variants.single_dimensions(request)
        launch = variants.tuning_on(backend), *shape, request.distinct_arrays
        return "schedule", variants.code.identity, self.signature.symbol, backend.name, backend.identity, *launch

    def schedule_of(self, request: Request) -> str:
        """The one that a call would use, with the choices that the cost model has made; "" if it is not tuned."""
        options = self._first_that_works(request)[1]
        rival_won = options.with_rivals and self._verdict(self._entry_key(request))
        return self._entry(request, options).schedule or (str(plain("gpu")) if rival_won else options.schedule)

    @delaying_forks()
    def remarks(self, request: Request) -> str:
        from irpasses.runtime.compiling import lowering

        _, options, errors = self._first_that_works(request)
        code, verdicts = self.variants.code, {self.measured(request), self._verdict(self._entry_key(request))}
        remarks = lowering.remarks(code.readable_ir, code.name, code.complete(request.backend, options))
        messages = [f"a schedule was given up: {error.cause}" for error in errors]
        used = self.schedule_of(request)
        source = "supplied" if request.schedule is not None else "estimated" if verdicts == {None} else "measured"
        if used:
            messages.append(f"the schedule is '{used}' ({'a fallback' if errors else source})")
        remarks += (Remark(f"{code.name}: {self.signature.symbol}", "schedule", message) for message in messages)
        return "".join(f"{remark}\n" for remark in remarks)
