"""The words in which a mistake is told. Reading this loads no LLVM."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from irpasses.errors import LoweringError
from irpasses.support.files import read_input

_TEXT_SOURCE = "<stdin>"
"""What clang calls a source that is not a file."""


class Mistake(NamedTuple):
    cause: str
    remedy: str
    places: tuple[str, ...]
    """Each `file:line:column`, if there is debug info. The first is that of the error."""


class Variable(NamedTuple):
    """A block of memory: a variable of the kernel, or what one of its arguments points to."""

    name: str
    space: str
    """ "global", "local", "private" or "constant"."""
    size: int = 0
    element_size: int = 1
    shape: tuple[int, ...] = ()
    """Empty for what is not an array."""
    strides: tuple[int, ...] = ()
    """In elements, for an accessor that takes them."""
    argument: int | None = None
    """The position of its argument. Each launch then fills in the sizes."""
    start: int = 0
    """Its first byte, counted from its address."""

    def element(self, offset: int) -> str:
        """As the source would name what lies at this byte: `tile[3][16]`."""
        index, indices = offset // self.element_size, []
        if self.strides:
            return self._strided_element(index)
        for extent in self.shape[:0:-1] if index >= 0 and all(self.shape[1:]) else ():
            index, inner = divmod(index, extent)
            indices.append(inner)
        if not self.shape and 0 <= offset < self.size:
            return f"'{self.name}'"
        return self.name + "".join(f"[{number}]" for number in (index, *reversed(indices)))

    def _strided_element(self, index: int) -> str:
        axes = zip(self.shape, self.strides, strict=True)
        index, found = index - self.start // self.element_size, {}
        for axis, (extent, stride) in sorted(enumerate(axes), key=lambda axis: -abs(axis[1][1])):
            steps, index = divmod(index, abs(stride)) if stride else (0, index)
            found[axis] = steps if stride >= 0 else extent - 1 - steps
        return self.name + "".join(f"[{found[axis]}]" for axis in sorted(found))

    def overrun(self, offset: int, size: int) -> str:
        """What an access touches that is not all inside."""
        end = self.start + self.size
        count = math.prod(self.shape)
        length = f"the shape {self.shape}" if self.shape[1:] else f"{count} element{'s' * (count != 1)}"
        return f"{self.element(end if self.start <= offset < end else offset)}, but '{self.name}' has {length}"


def ids(numbers: tuple[int, ...]) -> str:
    """`numbers` are in OpenCL's order, and are shown in SYCL's."""
    return str(numbers[::-1] if numbers[1:] else numbers[0])


def race_remedy(variable: Variable, is_between_groups: bool = False) -> str:
    if is_between_groups:
        return f"update '{variable.name}' through an atomic_ref, or give each group an element of its own"
    return f"combine the items' values with joint_reduce, or update '{variable.name}' through an atomic_ref"


def with_lines(cause: str, places: Sequence[str], text: bytes = b"") -> str:
    """`cause`, and the source line of each `file:line:column`. `text` is the source, if that was not a file."""
    lines = dict.fromkeys(_line_at(place, text) for place in places)
    return "\n".join([cause, *filter(None, lines)])


def _line_at(place: str, text: bytes) -> str:
    file, *numbers = place.rsplit(":", 2)
    if not numbers or not numbers[0].isdigit():
        return ""
    try:
        content = read_input(file) if file != _TEXT_SOURCE and Path(file).is_file() else text * (file == _TEXT_SOURCE)
    except LoweringError:
        return ""
    number = int(numbers[0])
    found = content.splitlines()[number - 1 : number]
    return "".join(f"{number:5} | {line.decode('utf-8-sig', 'replace').strip()[:200]}" for line in found)
