"""Which schedule a call uses."""

from collections.abc import Callable
from contextlib import suppress

from irpasses.errors import LoweringError
from irpasses.runtime.backend import Launch
from irpasses.runtime.sizes import Request
from irpasses.runtime.variants import Variants
from irpasses.tuning.schedule import Schedule, plain


class Scheduler:
    def __init__(self, variants: Variants) -> None:
        self.variants, self.signature = variants, variants.signature

    def prepare(self, request: Request, settle: Callable[[Launch], None]) -> Launch:
        variants = self.variants
        if request.schedule is not None:
            return variants.launch(request, variants.options(request, str(Schedule.parse(request.schedule))))
        with suppress(LoweringError):
            return variants.launch(request, variants.options(request, ""))
        with suppress(LoweringError):
            return variants.launch(request, variants.options(request, str(plain(variants.tuning_on(request.backend)))))
        return variants.launch(request, variants.options(request, "", "any"))
