"""The calls by which a kernel says that it has failed."""

from irpasses.ir import Call, Module, int_value
from irpasses.ir.literals import string_at

_ASSERTIONS = ("__assert_fail", "__devicelib_assert_fail")
FAILING = (*_ASSERTIONS, "llvm.trap", "llvm.debugtrap", "llvm.ubsantrap")


def failure_message(module: Module, call: Call) -> bytes:
    """For a call of one of `FAILING`."""
    if call.callee not in _ASSERTIONS:
        return b"the kernel trapped"
    condition, file = (string_at(module, argument) for argument in call.arguments[:2])
    line = int_value(call.arguments[2])
    place = b"%s:%d: " % (file, line) if file and line else b""
    return place + (b"assertion `%s` failed" % condition if condition else b"an assertion failed")
