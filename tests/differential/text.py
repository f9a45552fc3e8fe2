"""A program's text, with marks round the parts that can go without adding a race or undefined behaviour."""

import re

_NAME = re.compile(r"\b[a-z]+\d+\b")
_SIMPLEST = {"«": "", "‹": "1u"}  # noqa: RUF001
_CLOSING = "»›"  # noqa: RUF001


def optional(statement):
    return f"«{statement}\n»"


def replaceable(expression):
    return f"‹{expression}›"  # noqa: RUF001


def plain(marked):
    """Indented C++."""
    lines, depth = [], 0
    for line in filter(None, re.sub(f"[{''.join(_SIMPLEST)}{_CLOSING}]", "", marked).splitlines()):
        lines.append("  " * (depth - line.startswith("}")) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"


def _parts(marked):
    opened = []
    for position, character in enumerate(marked):
        if character in _SIMPLEST:
            opened.append(position)
        elif character in _CLOSING:
            yield opened.pop(), position + 1


def shrink(marked, still_fails):
    """Drop statements, then expressions, for as long as `still_fails`.

    Outer and later parts go first, so uses go before their declarations and one sweep does most of the work.
    """
    for mark, simplest in _SIMPLEST.items():
        done = len(marked) + 1
        while parts := [(end, start) for start, end in _parts(marked) if marked[start] == mark and end < done]:
            done, start = max(parts)
            before, part, after = marked[:start], marked[start:done], marked[done:]
            declared = set(_NAME.findall(part)) - set(_NAME.findall(before))
            if declared.isdisjoint(_NAME.findall(after)) and still_fails(before + simplest + after):
                marked, done = before + simplest + after, start + 1
    return marked
