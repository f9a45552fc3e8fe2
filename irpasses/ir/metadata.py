"""A module's metadata. Nodes stay text, and are picked apart only when asked for."""

import re

from irpasses.ir.names import quote, unquote

_PIECE = re.compile(r'"[^"]*"|[^",(){}]+|.')
_REFERENCE = re.compile(r'"[^"]*"|(![0-9]+)')


def string_node(text: str) -> str:
    return f"!{quote(text)}"


def references(text: str) -> list[str]:
    """The numbered nodes that `text` mentions."""
    return [reference for reference in _REFERENCE.findall(text) if reference]


def renumbered(text: str, mapping: dict[str, str]) -> str:
    return _REFERENCE.sub(lambda match: mapping.get(match[0], match[0]), text)


class Metadata:
    """Nodes are addressed as in the text, by "!12". Wherever a node is expected, "!{...}" will do as well."""

    def __init__(self) -> None:
        self.nodes: dict[str, str] = {}
        self.named: dict[str, list[str]] = {}

    def reserve(self) -> str:
        """A fresh reference, for a node that mentions itself or is mentioned before it is complete."""
        # LLVM prints nodes in ascending order, so the last one has the highest number.
        reference = f"!{int(next(reversed(self.nodes), '!-1')[1:]) + 1}"
        self.nodes[reference] = "!{}"
        return reference

    def add(self, text: str) -> str:
        reference = self.reserve()
        self.nodes[reference] = text
        return reference

    def add_tuple(self, *items: str) -> str:
        return self.add("!{" + ", ".join(items) + "}")

    def add_loop(self, hints: list[str]) -> str:
        """A loop's node begins with itself."""
        reference = self.reserve()
        self.nodes[reference] = "distinct !{" + ", ".join([reference, *hints]) + "}"
        return reference

    def kind(self, node: str) -> str:
        """ "DILocation" and the like; "" for a tuple."""
        return re.split(r"[({]", self.nodes.get(node, node).removeprefix("distinct "), maxsplit=1)[0][1:]

    def items(self, node: str) -> list[str]:
        """The comma-separated parts of a node: `i32 1`, `!"text"`, `!7`, `line: 3`."""
        items, depth = [""], 0
        for piece in _PIECE.findall(self.nodes.get(node, node)):
            depth -= piece in ")}"
            if depth == 1 and piece == ",":
                items.append("")
            elif depth:
                items[-1] += piece
            depth += piece in "({"
        return [item.strip() for item in items if item.strip()]

    def numbers(self, node: str) -> list[int]:
        """Those of a tuple such as `!{i32 16, i32 16}`."""
        return [int(item.split()[1]) for item in self.items(node)]

    def fields(self, node: str) -> dict[str, str]:
        """The fields of a debug-info node, with strings unquoted."""
        return {key: unquote(value) for key, _, value in (item.partition(": ") for item in self.items(node))}
