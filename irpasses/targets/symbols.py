"""The names under which kernels and variables appear in what we emit."""

import re

from irpasses.targets.builtins.names import LIBRARY

_WORDS = (
    "all any asm assert auto barrier bitselect bool break case complex const constant continue ctz default defined do else "
    "enum extern false for generic global goto if imaginary inline kernel local main mem_fence nan pipe prefetch printf "
    "private quad register restrict return rotate select shuffle shuffle2 signbit signed sizeof static struct switch true "
    "typedef typeof uniform union unsigned upsample vec_step void volatile wait_group_events while linux unix"
)
_FAMILIES = re.compile(
    r"u?(?:char|short|int|long|half|float|double|bool)(?:\d+(?:x\d+)?)?(?:_(?:any|a\d+)\w*)?|\w+_t|__.*|_(?:Bool|Complex|Imaginary|Atomic|Generic|Pragma)|[A-Z][A-Z\d]*_[A-Z\d_]*"
    r"|NAN|NULL|INFINITY|MAXFLOAT|is(?:equal|notequal|greater|less|finite|inf|nan|normal|ordered|unordered)(?:equal|greater)?"
    r"|(?:as|convert)_u?(?:char|short|int|long|half|float|double)\w*|v(?:load|store)(?:\d+|a?_half\w*)|cl_(?:khr|intel|nv|amd|ext|mem)_\w+"
    r"|atom(?:ic)?_(?:add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor)|(?:read|write)_(?:only|write|mem_fence|image(?:f|i|ui|h))"
    r"|get_(?:(?:global|local|group|num|image)_\w+|work_dim)|async_work_group_\w+|sycl_lower_\w+"
)
_RESERVED = frozenset(_WORDS.split()) | LIBRARY.keys()


def is_reserved(name: str) -> bool:
    """Whether OpenCL C, or a macro in some driver's header, has a claim on `name`."""
    return name in _RESERVED or bool(_FAMILIES.fullmatch(name))


def kernel_symbol(name: str, form: str) -> str:
    """The name of the kernel `name` in a program of `form`."""
    if form not in ("cl", "ptx"):
        return name
    symbol = re.sub(r"^\d|[^A-Za-z0-9_]", lambda match: f"_{ord(match[0]):X}_", name)
    return f"kernel_{symbol}" if form == "cl" and is_reserved(symbol) else symbol
