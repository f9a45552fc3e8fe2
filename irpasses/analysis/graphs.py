"""networkx, loaded on first use: importing it takes longer than lowering a small module."""

import os
from functools import cache
from importlib import import_module
from threading import Thread
from typing import TYPE_CHECKING


class _OnFirstUse:
    def __getattr__(self, name: str) -> object:
        return vars(self).setdefault(name, getattr(import_module("networkx"), name))


if TYPE_CHECKING:
    import networkx as nx
else:
    nx = _OnFirstUse()


@cache
def start_loading() -> None:
    """Import it in a thread, which runs while this one waits for LLVM."""
    thread = Thread(target=import_module, args=["networkx"])
    thread.start()
    os.register_at_fork(before=thread.join)  # or the child would wait for ever on the module's lock


__all__ = ["nx", "start_loading"]
