"""The `llvm.loop` metadata on a loop's back edges."""

from collections.abc import Sequence
from typing import Literal

from irpasses.ir.instructions import Instruction
from irpasses.ir.module import Module

Unrolling = Literal["disable", "full"] | int
_UNROLL = "llvm.loop.unroll."
_SCALAR = '!{!"llvm.loop.vectorize.width", i32 1}'


def loop_hints(module: Module, back_edges: Sequence[Instruction]) -> dict[str, str]:
    """Each hint's node, with its text."""
    metadata = module.metadata
    hints = (hint for branch in back_edges for hint in metadata.items(branch.metadata.get("llvm.loop", ""))[1:])
    return {hint: metadata.nodes.get(hint, hint) for hint in hints}


def force_unrolling(module: Module, back_edges: Sequence[Instruction], how: Unrolling) -> None:
    """Tell optimisers how to unroll the loop that these branches close."""
    hints = loop_hints(module, back_edges)
    wanted = f'!{{!"{_UNROLL}count", i32 {how}}}' if isinstance(how, int) else f'!{{!"{_UNROLL}{how}"}}'
    if wanted not in hints.values():
        node = module.metadata.add_loop([*(hint for hint, text in hints.items() if _UNROLL not in text), wanted])
        for branch in back_edges:
            branch.metadata["llvm.loop"] = node


def hint_unrolling(module: Module, back_edges: Sequence[Instruction], how: Unrolling) -> None:
    """The same, unless the user has said something else."""
    if not any(_UNROLL in text for text in loop_hints(module, back_edges).values()):
        force_unrolling(module, back_edges, how)


def forbid_vectors(module: Module, back_edge: Instruction) -> None:
    back_edge.metadata["llvm.loop"] = module.metadata.add_loop([*loop_hints(module, [back_edge]), _SCALAR])


def stays_scalar(module: Module, branch: Instruction) -> bool:
    return _SCALAR in loop_hints(module, [branch]).values()
