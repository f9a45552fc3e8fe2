"""What no device can do, named as the C++ programmer knows it."""

import re

from irpasses.ir.names import qualified_name
from irpasses.ir.source import display_name
from irpasses.targets.features import Unsupported, mentioning

_STORAGE = "use an array of fixed size, a local_accessor, or memory that the host passes in"
_OUTPUT = "write to a sycl::stream, or call printf"
# For the name of a function without a body: the cause, with {} for that name, and the remedy.
_REASONS = [
    (r"(operator ?)?(new|delete)(\[\])?", "a kernel cannot allocate memory, as 'new' and 'delete' do", _STORAGE),
    (
        r"malloc|calloc|realloc|aligned_alloc|posix_memalign|strdup|free",
        "a kernel cannot allocate memory with '{}'",
        _STORAGE,
    ),
    (
        r"__cxa_(\w+_exception|throw|rethrow|\w+_catch)",
        "a kernel cannot use 'throw'",
        "use assert, or store an error code",
    ),
    (
        r"__cxa_(guard_\w+|atexit)",
        "a kernel cannot initialise a static variable at run time",
        "make it constexpr, or pass it in",
    ),
    (r"__dynamic_cast", "a kernel cannot use 'dynamic_cast'", "use static_cast, or a tag that tells the type"),
    (
        r"std::(\w+::)*(\w*(stream|ios|locale)\w*(::.*)?|operator<<|operator>>|endl|flush)",
        "a kernel cannot use C++'s I/O streams",
        _OUTPUT,
    ),
    (
        r"std::(\w+::)*(basic_string::.*|to_string)|__gnu_cxx::__to_xstring",
        "a kernel cannot use std::string, which allocates memory",
        "use a char array or std::string_view",
    ),
    (
        r"f(open|close|read|write|flush|seek|tell|puts|putc|gets|getc)|(__isoc\d+_)?(v?(f|s|sn)printf|[fs]?scanf)|puts|putc(har)?|getc(har)?|perror",
        "a kernel cannot do I/O with '{}'",
        _OUTPUT,
    ),
    (
        r"s?rand(om)?|[dlm]rand48|std::(\w+::)*random_device::.*",
        "a kernel cannot use the host's random numbers, as '{}' does",
        "seed an engine of <random> with the item's id",
    ),
    (
        r"exit|_Exit|quick_exit|abort|std::terminate",
        "a kernel cannot end the program with '{}'",
        "use assert, or return",
    ),
    (
        r"time|clock|getenv|system|std::(\w+::)*\w+_clock::now",
        "a kernel cannot ask the operating system, as '{}' does",
        "pass the value in",
    ),
]


def refusal_of_call(symbol: str) -> Unsupported:
    """Why a function that is neither defined nor a builtin cannot be called."""
    name = qualified_name(symbol)
    for pattern, cause, remedy in _REASONS:
        if re.fullmatch(pattern, name):
            return Unsupported(cause.format(name.replace("::__1::", "::")), remedy, mentioning(symbol))
    return Unsupported(
        f"'{display_name(symbol)}' is neither a known builtin nor a function that can be inlined",
        "define it in this module, or link its definition in first",
        mentioning(symbol),
    )
