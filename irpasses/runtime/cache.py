"""The disk cache. SQLite makes it safe for processes to share."""

import hashlib
import os
import sqlite3
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_dir
from pytools.persistent_dict import PersistentDict

from irpasses.version import __version__

FOLDER_VARIABLE = "SYCL_LOWER_CACHE"
Result = TypeVar("Result")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def cached(
    key: tuple[object, ...], compute: Callable[[], Result], is_current: Callable[[Result], bool] = lambda result: True
) -> Result:
    """What `compute` gave for `key` earlier, if that is still current. `key` is compared by its `repr`."""
    folder = os.environ.get(FOLDER_VARIABLE, user_cache_dir("sycl-lower"))
    if not folder:
        return compute()
    name = digest(ascii((_package_state(), key)).encode())
    found: Result | None = _use(folder, lambda store: store.get(name))
    if found is not None and is_current(found):
        return found
    result = compute()
    _use(folder, lambda store: store.store(name, result))
    return result


def _use(folder: str, action: Callable[[PersistentDict[str, Any]], Any]) -> Any:
    try:
        os.makedirs(folder, exist_ok=True)
        return action(PersistentDict("sycl-lower", container_dir=folder, safe_sync=False))
    except (OSError, sqlite3.Error) as error:
        warnings.warn(f"the cache in {folder} is not used: {error}; delete it or set {FOLDER_VARIABLE}", stacklevel=1)
        return None


@cache
def _package_state() -> str:
    """The version alone would miss an edited checkout."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return digest(ascii([__version__, *(source.stat().st_mtime_ns for source in sources)]).encode())
