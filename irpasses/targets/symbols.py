"""The names under which kernels and variables appear in what we emit."""

import re

from irpasses.targets.builtins.names import LIBRARY

_WORDS = """
    all any asm assert auto barrier bitselect break case complex const constant continue ctz default defined do else
    enum extern false for generic global goto if imaginary inline kernel linux local main mem_fence nan pipe prefetch
    printf private quad register restrict return rotate select shuffle shuffle2 signbit signed sizeof static struct
    switch true typedef typeof uniform union unix unsigned upsample vec_step void volatile wait_group_events while
    NAN NULL INFINITY MAXFLOAT _Atomic _Bool _Complex _Generic _Imaginary _Pragma
"""
_NUMBER = "u?(?:char|short|int|long|half|float|double|bool)"
_FAMILIES = (
    rf"{_NUMBER}(?:\d+(?:x\d+)?)?(?:_any|_a\d+)?|\w+_t|__.*|[A-Z][A-Z\d]*_[A-Z\d_]*",
    rf"(?:as|convert)_{_NUMBER}\w*|v(?:load|store)(?:\d+|a?_half\w*)",
    r"is(?:equal|notequal|greater|less|finite|inf|nan|normal|ordered|unordered)(?:equal|greater)?",
    r"atom(?:ic)?_(?:add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor)",
    rf"atomic_(?:{_NUMBER}|flag|init|load|store|exchange|fetch_(?:add|sub|and|or|xor|min|max))|memory_(?:order|scope)",
    r"(?:read|write)_(?:only|write|mem_fence|image(?:f|i|ui|h))",
    r"get_(?:(?:global|local|group|num|image)_\w+|work_dim)",
    r"(?:cl_(?:khr|intel|nv|amd|ext|mem)|async_work_group|sycl_lower)_\w+",
)
_RESERVED = re.compile("|".join([*_WORDS.split(), *LIBRARY, *_FAMILIES]))


def is_reserved(name: str) -> bool:
    """Whether OpenCL C, or a macro in some driver's header, has a claim on `name`."""
    return bool(_RESERVED.fullmatch(name))


def kernel_symbol(name: str, form: str) -> str:
    """The name of the kernel `name` in a program of `form`."""
    if form not in ("cl", "ptx"):
        return name
    symbol = re.sub(r"^\d|[^A-Za-z0-9_]", lambda match: f"_{ord(match[0]):X}_", name)
    return f"kernel_{symbol}" if form == "cl" and is_reserved(symbol) else symbol
