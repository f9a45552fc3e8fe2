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
from irpasses.runtime.scheduling.trials import WORTH_A_COMPILE_NS, Rival, Trial
from irpasses.runtime.sizes import Request
from irpasses.runtime.variants import Variants
from irpasses.support.forks import delaying_forks
from irpasses.tuning.schedule import Schedule, plain, unbatched

_MOST_PADDING = 1.5


class Scheduler:
    def __init__(self, variants: Variants) -> None:
        self.variants, self.signature = variants, variants.signature
        self._measured: dict[tuple[object, ...], str | None] = {}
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
        if errors or options.device == "any" or request.schedule is not None or self.measured(request) is not None:
            return launch
        if options.schedule:  # too few groups for the model's, so it would be no verdict on that
            return launch
        is_batched = options.device == "cpu" and self.variants.entry(request, options)[0].batch > 1
        rival = unbatched() if is_batched else str(plain(options.device))

        def decide(winner: Launch, rival_won: bool | None) -> None:
            if self.measured(request) is not None:  # by another trial, meanwhile
                winner = self._first_that_works(request)[0]
            elif rival_won is not None:
                self.keep(request, rival if rival_won else "")
            settle(winner)

        if options.device == "gpu":
            other = Rival(partial(self._untuned, request, options), 0)
        else:
            other = Rival(partial(self._rival, request, options, rival), WORTH_A_COMPILE_NS)
        is_capturing = partial(getattr(request.backend, "is_capturing", lambda *_: False), request.arrays)
        return Trial(launch, other, request.backend.elapsed, is_capturing, decide)

    def _first_that_works(self, request: Request) -> tuple[Launch, Options, list[LoweringError]]:
        """With the errors of those before it."""
        errors: list[LoweringError] = []
        for options in self._choices(request):
            try:
                if options.device == "cpu" and request.schedule is None and self._idles_lanes(request, options):
                    options = self.variants.options(request, unbatched())
                return self.variants.launch(request, options), options, errors
            except LoweringError as error:
                errors.append(error)
        raise errors[-1].with_traceback(None)

    def _idles_lanes(self, request: Request, options: Options) -> bool:
        """Whether the groups are too few to fill the batches, or to give each thread some."""
        entry, threads = self.variants.entry(request, options)[0], request.backend.device.max_compute_units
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

    def _untuned(self, request: Request, options: Options) -> Launch | None:
        """A GPU's binary holds it too, so it needs no compile."""
        if self.variants.entry(request, options)[0].symbol != self.signature.symbol:
            with suppress(LoweringError):
                return self.variants.launch(request, options, is_tuned=False)
        return None

    def _rival(self, request: Request, model: Options, schedule: str) -> Launch | None:
        options = self.variants.options(request, schedule)
        if self.measured(request) is None:
            with suppress(LoweringError):
                if self.variants.digest(request, options) != self.variants.digest(request, model):
                    return self.variants.launch(request, options)
            self.keep(request, "")
        return None

    def measured(self, request: Request) -> str | None:
        key = self._key(request)
        if key not in self._measured:
            self._measured[key] = cache.lookup(key, str)
        return self._measured[key]

    def keep(self, request: Request, schedule: str) -> None:
        self._measured[self._key(request)] = schedule
        cache.store(self._key(request), schedule)

    def _key(self, request: Request) -> tuple[object, ...]:
        variants, backend = self.variants, request.backend
        launch = variants.tuning_on(backend), request.group_size, request.distinct_arrays
        return "schedule", variants.code.identity, self.signature.symbol, backend.name, backend.identity, *launch

    def schedule_of(self, request: Request) -> str:
        """The one that a call would use, with the choices that the cost model has made; "" if it is not tuned."""
        options = self._first_that_works(request)[1]
        return self.variants.entry(request, options)[0].schedule or options.schedule

    @delaying_forks()
    def remarks(self, request: Request) -> str:
        from irpasses.runtime.compiling import lowering

        _, options, errors = self._first_that_works(request)
        code, measured = self.variants.code, self.measured(request)
        remarks = lowering.remarks(code.readable_ir, code.name, code.complete(request.backend, options))
        messages = [f"a schedule was given up: {error.cause}" for error in errors]
        used = self.schedule_of(request)
        source = "supplied" if request.schedule is not None else "measured" if measured is not None else "estimated"
        if used:
            messages.append(f"the schedule is '{used}' ({'a fallback' if errors else source})")
        remarks += (Remark(f"{code.name}: {self.signature.symbol}", "schedule", message) for message in messages)
        return "".join(f"{remark}\n" for remark in remarks)
