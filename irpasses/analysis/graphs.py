"""networkx, loaded on first use: importing it takes longer than lowering a small module."""

import importlib.util
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING or "networkx" in sys.modules:
    import networkx as nx
else:
    _spec = importlib.util.find_spec("networkx")
    _spec.loader = importlib.util.LazyLoader(_spec.loader)
    nx = sys.modules["networkx"] = importlib.util.module_from_spec(_spec)
    _spec.loader.exec_module(nx)

__all__ = ["nx"]
