"""Matches the values of a call to a kernel's slots."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from irpasses.runtime.arguments.arrays import Readers, Reading, is_instance
from irpasses.runtime.arguments.binding import AnyLeaf, Binding, Leaf, PlainLeaf
from irpasses.runtime.arguments.dtypes import Dtype, dtype_of
from irpasses.runtime.arguments.images import image_leaf, sampler_leaf
from irpasses.runtime.arguments.memory import global_leaf, local_leaf
from irpasses.runtime.arguments.numbers import bytes_check, dtype_and_lanes, packed_dtype, scalar_check
from irpasses.runtime.arguments.stream import stream_leaf
from irpasses.runtime.arguments.structs import struct_check
from irpasses.runtime.errors import ArgumentError, refusal, wrong_kind
from irpasses.runtime.signature import Slot

_STEP = re.compile(r"[^.\[\]]+")
_INIT_PARAMETER = re.compile(r"\.[^.]*$")
_STREAM = "sycl::stream"
# Python gives one value for each of these, not the parameters of its __init.
_OUR_CLASSES = ("sycl::accessor", "sycl::local_accessor", _STREAM, "sycl::sampler")


class Parameters:
    """A struct or an array is given whole, as a sequence, a mapping or a record; or each leaf is given by itself."""

    def __init__(self, kernel: str, slots: Sequence[Slot]) -> None:
        self._kernel, self._slots = kernel, slots
        self.leaves = [_leaf(path, group) for path, group in _grouped(slots)]
        self._tops = _children(self.leaves, 0)
        self.names = [name for name, _ in self._tops]
        is_plain = [leaf.path for leaf in self.leaves] == self.names or len(self._tops) != len(self.leaves)
        self.usual_count = len(self.leaves) if is_plain else None
        """So many values by position are one for each leaf as they stand."""

    def bind(self, keys: Sequence[Any]) -> Binding:
        """`keys` are what the leaves that have a reader have read."""
        binding, remaining = Binding(), iter(keys)
        for leaf in self.leaves:
            binding.starts.append(len(binding.values))
            if isinstance(leaf, Leaf):
                leaf.bind(next(remaining), binding)
            else:
                binding.add()
        return binding

    def dtypes(self) -> dict[str, Dtype | None]:
        firsts = {path: group[0] for path, group in _grouped(self._slots)}
        opaque = {
            path for path, slot in firsts.items() if slot.kind in ("image", "sampler") or slot.special_class == _STREAM
        }
        return {path: None if path in opaque else dtype_of(slot) for path, slot in firsts.items()}

    def values(self, positional: Sequence[Any], named: Mapping[str, Any]) -> Sequence[Any]:
        """One value for each leaf."""
        if len(positional) + len(named) == len(self.leaves) != len(self._tops):
            return self._ordered([leaf.path for leaf in self.leaves], positional, named)
        values = self._ordered(self.names, positional, named)
        if self.usual_count == len(values):
            return values
        return [
            part for (_, leaves), value in zip(self._tops, values, strict=True) for part in _spread(leaves, 1, value)
        ]

    def _ordered(self, names: list[str], positional: Sequence[Any], named: Mapping[str, Any]) -> list[Any]:
        rest = names[len(positional) :]
        if len(positional) > len(names):
            cause = f"takes {len(names)} arguments, but {len(positional)} were given"
        elif stray := [name for name in named if name not in rest]:
            cause = f"got two values for '{stray[0]}'" if stray[0] in names else f"has no parameter '{stray[0]}'"
        elif missing := [name for name in rest if name not in named]:
            cause = f"takes {len(names)} arguments, but lacks {', '.join(map(repr, missing))}"
        else:
            return [*positional, *(named[name] for name in rest)]
        remedy = f"call {self._kernel}({', '.join([*names, 'groups=...', 'group_size=...'])})"
        raise ArgumentError(f"the kernel '{self._kernel}' {cause}", remedy)


def _grouped(slots: Sequence[Slot]) -> Iterator[tuple[str, list[Slot]]]:
    def owner(numbered: tuple[int, Slot]) -> tuple[str, int]:
        position, slot = numbered
        return (_INIT_PARAMETER.sub("", slot.path), -1) if slot.special_class in _OUR_CLASSES else (slot.path, position)

    for (path, _), group in groupby(enumerate(slots), owner):
        yield path, [slot for _, slot in group]


def _leaf(path: str, slots: list[Slot]) -> AnyLeaf:
    strides = sum(".strides[" in slot.path.removeprefix(path) for slot in slots)
    slot, dimensions = slots[0], len(slots) - 1 - strides
    makers: dict[str, Callable[[], AnyLeaf]] = {
        _STREAM: lambda: stream_leaf(path),
        "global": lambda: global_leaf(slot, path, dimensions, has_strides=strides > 0),
        "local": lambda: local_leaf(slot, path, dimensions),
        "image": lambda: image_leaf(slot, path, dimensions),
        "sampler": lambda: sampler_leaf(path),
        "struct": lambda: PlainLeaf(path, struct_check(slot)),
        "number": lambda: PlainLeaf(path, _number_check(slot)),
        "unknown": lambda: _unknown_leaf(slot),
    }
    return makers.get(slot.special_class, makers[slot.kind])()


def _number_check(slot: Slot) -> Callable[[Any], object]:
    dtype = dtype_and_lanes(slot.type)[0]
    if dtype is None or packed_dtype(slot) is None:
        return bytes_check(slot.path, slot.type, slot.knows_sign)
    return scalar_check(slot.path, dtype, slot.knows_sign)


def _unknown_leaf(slot: Slot) -> Leaf:
    """The driver does not describe the argument, so the value must say what it is."""
    pointer = global_leaf(slot, slot.path, 0)

    def read(value: Any) -> Reading:
        if isinstance(value, np.generic) or any(is_instance(value, "pyopencl", name) for name in ("Image", "Sampler")):
            return 0, value, None
        if isinstance(value, int | float):
            raise wrong_kind(slot.path, value, "a NumPy number: the driver does not tell the parameter's type")
        if is_instance(value, "pyopencl", "LocalMemory"):
            return value.size, value, None
        return pointer.readers.read(value)

    def bind(key: Any, binding: Binding) -> None:
        if isinstance(key, int):
            binding.local_bytes += key
            binding.add()
        else:
            pointer.bind(key, binding)

    return Leaf(slot.path, Readers.of_any_type(read), bind)


def _children(leaves: Sequence[AnyLeaf], depth: int) -> list[tuple[str, list[AnyLeaf]]]:
    """The leaves by their name or index at `depth`. Two leaves may have one path, as with a hidden field of a base."""
    children: list[tuple[str, list[AnyLeaf]]] = []
    open_name = None
    for leaf in leaves:
        name, *deeper = _STEP.findall(leaf.path)[depth:]
        if not deeper or name != open_name:
            children.append((name, []))
        children[-1][1].append(leaf)
        open_name = name if deeper else None
    return children


def _spread(leaves: Sequence[AnyLeaf], depth: int, value: Any) -> list[Any]:
    steps = list(_STEP.finditer(leaves[0].path))
    if len(steps) == depth:
        return [value]
    children = _children(leaves, depth)
    names = [name for name, _ in children]
    if names == ["real", "imag"] and isinstance(value, int | float | complex | np.number):
        value = value.real, value.imag
    if isinstance(value, np.ndarray | np.void) and value.dtype.names and value.size == 1:
        value = {name: value[name].reshape(value.dtype[name].shape)[()] for name in value.dtype.names}
    if isinstance(value, Mapping) and sorted(value) == sorted(names):
        parts = [value[name] for name in names]
    elif (isinstance(value, tuple | list) and len(value) == len(names)) or (
        isinstance(value, np.ndarray) and names[0].isdigit() and value.shape[:1] == (len(names),)
    ):
        parts = list(value)
    elif len(names) == 1 and not isinstance(value, Mapping):
        parts = [value]
    else:
        path = leaves[0].path[: steps[depth].start() - 1]
        remedy = f"pass a tuple of {len(names)} values"
        if not names[0].isdigit():
            remedy += f", or a dict of {', '.join(names)}"
        raise refusal(path, f"is not given as its {len(names)} parts", remedy)
    return [leaf for (_, group), part in zip(children, parts, strict=True) for leaf in _spread(group, depth + 1, part)]
