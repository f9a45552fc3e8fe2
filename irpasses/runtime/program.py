"""`Program` and `Kernel`: what a SYCL kernel bundle and `sycl::kernel` offer."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from operator import getitem
from typing import TYPE_CHECKING, Any

from irpasses.errors import LoweringError
from irpasses.passes import Device as Tuning
from irpasses.passes import Options
from irpasses.runtime import sizes
from irpasses.runtime.arguments.dtypes import Dtype
from irpasses.runtime.backend import BackendName, Device
from irpasses.runtime.calls import Caller
from irpasses.runtime.errors import LaunchError, UnsupportedQueryError
from irpasses.runtime.kernel_info import KernelInfo
from irpasses.runtime.placement import Placement
from irpasses.runtime.scheduling.scheduler import Scheduler
from irpasses.runtime.signature import Signature
from irpasses.runtime.sizes import Request, Size
from irpasses.runtime.variants import PortableCode, Variants
from irpasses.tuning.schedule import Schedule

if TYPE_CHECKING:
    from irpasses.runtime.backends.opencl.queries import OpenCLKernel

_MANY_GROUPS = 1 << 20


class Kernel(Caller, KernelInfo):
    def __init__(self, native: Any, queue: Any = None) -> None:
        """Wrap a pyopencl kernel or a `cl_kernel` handle. It is retained, so either owner may go first."""
        from irpasses.runtime.backends.opencl.foreign import ForeignKernel

        foreign = ForeignKernel(native, queue)
        super().__init__(foreign, Placement(queue=foreign.opencl.queue))
        self._opencl, self._native_program = foreign.opencl, foreign.program

    @classmethod
    def _of_program(cls, program: "Program", variants: Variants, placement: Placement) -> "Kernel":
        kernel = cls.__new__(cls)
        Caller.__init__(kernel, Scheduler(variants), placement)
        kernel.program = program
        kernel._open_in_opencl = partial(_untuned_in_opencl, variants, placement)
        return kernel

    @cached_property
    def program(self) -> "Program":
        """The kernel bundle that holds it."""
        if self._native_program is None:
            cause = f"the driver no longer knows the program of '{self.name}'"
            raise UnsupportedQueryError(cause, "wrap the kernel before its program is released")
        return Program(self._native_program, self.queue)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the values that a call takes, with structs spelled out: `("x", "limits.low")`."""
        return tuple(leaf.path for leaf in self._parameters.leaves)

    @property
    def dtypes(self) -> dict[str, Dtype | None]:
        """For each of `parameters`, the NumPy dtype of its number or of its array's elements, where it has one."""
        return self._parameters.dtypes()

    def tune(self, /, *positional: Any, groups: Size, group_size: Size | None = None, **named: Any) -> Schedule:
        """Time schedules on copies of this call's arrays, and keep the best for calls with its group size."""
        from irpasses.runtime.scheduling.search import Search

        found: list[Schedule] = []
        Caller(Search(self._scheduler, found), self._placement)(
            *positional, groups=groups, group_size=group_size, **named
        )
        if not found:
            raise LaunchError("a launch of no groups cannot be timed", "tune with a typical call")
        self._prepared.clear()
        return found[0]

    def remarks(self, group_size: Size | None = None, schedule: Schedule | str | None = None) -> str:
        """What `--remarks` says, and the schedule, for a call like the last one with that group size."""
        scheduler = self._scheduler
        if group_size is None and scheduler.latest:
            request = scheduler.latest[next(reversed(scheduler.latest))]
        else:
            request = self._large_request(group_size)
            request = scheduler.latest.get(request.group_size, request)
        return scheduler.remarks(request._replace(schedule=None if schedule is None else str(schedule)))

    def _large_request(self, group_size: Size | None) -> Request:
        backend = self._placement.default
        size = sizes.group_size_of(group_size, self.dimensions, self._signature, backend.device)
        return Request(backend, (*[1] * (len(size) - 1), _MANY_GROUPS), size)

    @property
    def _scheduler(self) -> Scheduler:
        if not isinstance(self._code, Scheduler):
            raise UnsupportedQueryError(
                f"pyopencl has built '{self.name}', so it has no schedule", "use irpasses.build"
            )
        return self._code

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Kernel) or "_opencl" not in vars(self).keys() & vars(other).keys():
            return self is other
        return bool(self.native == other.native)

    def __hash__(self) -> int:
        return self.num_args  # all that a kernel is known to share with a wrapper of its `native`

    def __reduce__(self) -> tuple[Any, ...]:
        return getitem, (self.program, self.name)

    def __repr__(self) -> str:
        return f"<irpasses.Kernel {self.name}({', '.join(self.parameters)})>"


def _untuned_in_opencl(variants: Variants, placement: Placement) -> "OpenCLKernel":
    from irpasses.runtime.backends.opencl.executable import OpenCLExecutable
    from irpasses.runtime.backends.opencl.queries import OpenCLKernel

    backend, symbol = placement.opencl, variants.signature.symbol
    loaded = variants.loaded(backend, Options(tuned_kernel=symbol)).executables
    executable = next(executable for entry, executable in loaded.items() if entry.symbol == symbol)
    assert isinstance(executable, OpenCLExecutable)
    return OpenCLKernel(executable.new_kernel(), backend.queue, executable.needs.sub_group_size)


class Program:
    """Kernels are its attributes and its items: `program.reduce`, `program["scale<float>"]`.

    The names of its own attributes yield to kernels that have them.
    """

    _code: PortableCode | None = None
    _tuning: Tuning | None = "any"

    def __init__(self, native: Any, queue: Any) -> None:
        """Wrap a pyopencl program that was built elsewhere; `irpasses.build` makes the others."""
        from irpasses.runtime.backends.opencl.foreign import kernels_of

        self.native, self._placement = native, Placement(queue=queue)
        self._hold({name: partial(Kernel, kernel, queue) for name, kernel in kernels_of(native).items()}, {})

    @classmethod
    def _of_code(cls, code: PortableCode, placement: Placement, tuning: Tuning | None) -> "Program":
        program, signatures = cls.__new__(cls), code.front.kernels
        program._code, program._placement, program._tuning = code, placement, tuning
        makers: dict[str, Callable[[], Kernel]] = {
            signature.symbol: partial(Kernel._of_program, program, Variants(code, signature, tuning), placement)
            for signature in signatures
        }
        program._hold(makers, _aliases(signatures))
        for name in ("backend", "tuning", "native", "queue", "context", "device"):
            if name in program:
                setattr(program, name, program[name])
        return program

    def _hold(self, makers: dict[str, Callable[[], Kernel]], aliases: dict[str, str]) -> None:
        self._kernels: dict[str, Kernel] = {}
        self._make, self._aliases = makers, aliases

    @cached_property
    def backend(self) -> BackendName:
        """The back end that runs a call with host arrays."""
        return self._placement.default.name

    @cached_property
    def device(self) -> Device:
        """That back end's device: a `pyopencl.Device`, or its name and limits under the same attributes."""
        return self._placement.default.device

    @cached_property
    def tuning(self) -> Tuning:
        return self._tuning or self._placement.default.tuning

    @cached_property
    def queue(self) -> Any:
        return self._placement.opencl.queue

    @cached_property
    def context(self) -> Any:
        return self._placement.opencl.context

    @cached_property
    def native(self) -> Any:
        """The untuned form of all kernels, as a `pyopencl.Program`."""
        assert self._code
        backend = self._placement.opencl
        return self._code.loaded(backend, Options(), lambda binary: backend.load_program(binary.code))

    def __reduce__(self) -> tuple[Any, ...]:
        """It travels as portable IR, so the receiver needs no compiler, and tunes for its own device."""
        if not self._code:
            raise TypeError("cannot pickle a program or a kernel that pyopencl has built")
        code, placement = self._code, self._placement
        return _unpickle, (code.ir, code.name, placement.name, placement.form, self._tuning, placement.check)

    def __getitem__(self, name: str) -> Kernel:
        symbol = self._aliases.get(name, name)
        if symbol not in self._kernels:
            if symbol not in self._make:
                raise KeyError(f"the program has no kernel '{name}'; it has {', '.join(self)}")
            self._kernels.setdefault(symbol, self._make[symbol]())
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


def program_of(code: PortableCode, placement: Placement, tuning: Tuning | None) -> Program:
    if not code.front.kernels:
        remedy = "mark a function with SYCL_LOWER_KERNEL, and instantiate it if it is a template"
        raise LoweringError("the source has no kernel", remedy, code.name)
    program = Program._of_code(code, placement, tuning)
    if code.front.seems_unusable:
        _require_one_kernel(program)
    return program


def _require_one_kernel(program: Program) -> None:
    """A back end refuses a kernel at its first call, so that the others still run. If none would, the build fails."""
    errors = []
    for kernel in map(program.__getitem__, program):
        try:
            request = kernel._large_request(None)
            variants = kernel._scheduler.variants
            variants.loaded(request.backend, variants.options(request, "", "any"))
            return
        except LoweringError as error:
            errors.append(error)
    raise errors[0]


@lru_cache(64)  # a worker is sent the same program with each task
def _unpickle(
    ir: bytes, name: str, backend: BackendName | None, form: str | None, tuning: Tuning | None, check: bool
) -> Program:
    placement = Placement(backend, form=form, check=check)
    return program_of(PortableCode(ir, name, may_be_corrupt=False, check=check), placement, tuning)


def _aliases(kernels: Sequence[Signature]) -> dict[str, str]:
    claims = Counter(name for kernel in kernels for name in {kernel.symbol, *kernel.names})
    return {name: kernel.symbol for kernel in kernels for name in kernel.names if claims[name] == 1}
