"""Names of builtins that several passes and back ends know."""

ASSERT_FAIL = "__assert_fail"
"""Takes the text of the condition, the file, the line and the function."""

WITH_SECOND_RESULT = ("fract", "frexp", "lgamma_r", "modf", "remquo", "sincos")
"""OpenCL's functions that store one through their last argument."""

ATOMIC_OPERATIONS = {
    "Exchange": "xchg", "IAdd": "add", "ISub": "sub", "SMin": "min", "UMin": "umin", "SMax": "max", "UMax": "umax",
    "And": "and", "Or": "or", "Xor": "xor", "FAddEXT": "fadd", "FMinEXT": "fmin", "FMaxEXT": "fmax",
}  # fmt: skip
"""`atomicrmw`'s operation for each `__spirv_Atomic*` that takes a value."""

FAILURE = "sycl.failure"
"""Takes a message, and ends the launch. To passes it is output like any other."""

CHECK_PREFIX = "sycl.check."
"""Of the calls in `checks.instrument.markers`."""

REPORT_BYTES, REPORT_TEXT_OFFSET = 2048, 4
"""The first item whose assertion fails sets a report's first word, and writes its message."""
