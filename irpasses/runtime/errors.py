"""What can go wrong between Python and a kernel. Each is a `LoweringError`, with a cause and a remedy."""

from irpasses.errors import LoweringError
from irpasses.spmd.builtins import REPORT_TEXT_OFFSET


class CompileError(LoweringError):
    """Clang is missing, or refuses the source. `cause` holds its diagnostics."""


class ArgumentError(LoweringError, TypeError, ValueError):
    """A value does not suit the parameter that it is given for. Nothing was launched."""


class LaunchError(LoweringError, ValueError):
    """A launch has a size or a need that is invalid or beyond the device."""


class KernelError(LoweringError):
    """The running kernel did something wrong."""


class FaultyLaunchError(LaunchError, KernelError):
    """The kernel is sure to do something wrong with these sizes and arguments. Nothing was launched."""


class UnsupportedQueryError(LoweringError, NotImplementedError):
    """The device cannot answer a question about a kernel."""


class FallbackWarning(UserWarning):
    """A schedule or a form that we chose did not compile. The results are right, but they may come more slowly."""


def refusal(path: str, cause: str, remedy: str) -> ArgumentError:
    return ArgumentError(f"the argument '{path}' {cause}", remedy)


def wrong_kind(path: str, value: object, wanted: str) -> ArgumentError:
    return refusal(path, f"has the type {type(value).__name__}", f"pass {wanted}")


def failure_in(report: memoryview) -> KernelError:
    text = bytes(report[REPORT_TEXT_OFFSET:]).partition(b"\0")[0].decode(errors="replace")
    return KernelError(text, "mend the kernel or its arguments; the results of its launch are incomplete")
