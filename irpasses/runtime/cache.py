"""The disk cache: one file of JSON for each entry, behind a checksum.

An entry appears by one rename, so threads and processes share the cache without a lock. Entries are spread over 16
folders, and a store trims only its own, least recently used first.
"""

import hashlib
import os
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from tempfile import mkstemp
from typing import TypeVar

import msgspec
from platformdirs import user_cache_dir

from irpasses.errors import LoweringError

FOLDER_VARIABLE = "SYCL_LOWER_CACHE"
MAX_BYTES = 512 << 20
_FOLDERS = 16
_OUR_FILE = re.compile(r"[0-9a-f]{64}(\.\w+)?")
"""An entry or a draft of one. The user may keep other files in the folder."""

Value = TypeVar("Value")
Loaded = TypeVar("Loaded")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def folder() -> str:
    """Empty if the cache is turned off."""
    return os.environ.get(FOLDER_VARIABLE, user_cache_dir("sycl-lower"))


def cached(key: object, kind: type[Value], compute: Callable[[], Value]) -> Value:
    """What `compute` gives, from the cache if it is there.

    `key` is compared by its `repr`. `kind` is plain data: bytes, text, numbers, and annotated records of them.
    """
    return cached_and_loaded(key, kind, compute, lambda value: value)


def cached_and_loaded(
    key: object, kind: type[Value], compute: Callable[[], Value], load: Callable[[Value], Loaded]
) -> Loaded:
    """`load` of the cached value. An entry that it rejects with a `LoweringError` is computed again."""
    if (found := lookup(key, kind)) is not None:
        with suppress(LoweringError):
            return load(found)
    value = compute()
    loaded = load(value)
    store(key, value)
    return loaded


def lookup(key: object, kind: type[Value]) -> Value | None:
    """None if the entry is absent or damaged."""
    if not folder():
        return None
    path = _path(key)
    try:
        checksum, _, text = path.read_bytes().partition(b"\n")
        if checksum != _checksum(path, text):
            return None
        with suppress(OSError):  # a read-only cache still serves
            os.utime(path)
        return msgspec.json.decode(text, type=kind)
    except (OSError, msgspec.DecodeError):
        return None


def store(key: object, value: object) -> None:
    if not folder():
        return
    path = _path(key)
    try:
        text = msgspec.json.encode(value)
    except UnicodeEncodeError:  # it names a file whose name is not UTF-8
        return
    content = _checksum(path, text) + b"\n" + text
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _trim(path.parent, MAX_BYTES // _FOLDERS - len(content))
        descriptor, draft = mkstemp(prefix=f"{path.name}.", dir=path.parent)
        try:
            with open(descriptor, "wb") as file:
                file.write(content)
            os.chmod(draft, path.parent.stat().st_mode & 0o666)
            os.replace(draft, path)
        except BaseException:
            Path(draft).unlink(missing_ok=True)
            raise
    except OSError as error:
        remedy = f"delete it or set {FOLDER_VARIABLE}"
        warnings.warn(f"the cache in {folder()} is not used: {error.strerror}; {remedy}", stacklevel=1)


def _path(key: object) -> Path:
    name = digest(ascii((_package_state(), key)).encode())
    return Path(folder(), name[0], name)


def _checksum(path: Path, text: bytes) -> bytes:
    """It covers the name too, so that one entry cannot pass for another."""
    return digest(path.name.encode() + text).encode()


def _trim(subfolder: Path, room: int) -> None:
    files = []
    for name in filter(_OUR_FILE.fullmatch, os.listdir(subfolder)):
        with suppress(FileNotFoundError):  # another process trims too
            status = os.stat(os.path.join(subfolder, name))
            files.append((status.st_mtime_ns, status.st_size, name))
    for _, size, name in sorted(files, reverse=True):
        room -= size
        if room < 0:
            (subfolder / name).unlink(missing_ok=True)


@cache
def _package_state() -> str:
    """Tells installations of this package and of LLVM apart. Their versions would miss an edited checkout."""
    llvm = PathFinder.find_spec("llvmlite")
    sources = [llvm.origin] if llvm and llvm.origin else []
    for parent, folders, names in os.walk(Path(__file__).parents[1]):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        sources += [f"{parent}/{name}" for name in sorted(names)]
    return digest(ascii([(status.st_mtime_ns, status.st_size) for status in map(os.stat, sources)]).encode())
