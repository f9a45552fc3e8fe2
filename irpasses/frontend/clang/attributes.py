"""SYCL's kernel attributes, which stock clang does not know.

A macro of the header puts an annotation between the attribute's brackets. Clang takes that before a declaration. After
the parameters, which is SYCL's own place for an attribute, it takes it only without the brackets.
"""

import re
from string import ascii_uppercase

PLACEHOLDER = b"read_by_sycl_lower"
"""Stands in the attribute's name, so clang's diagnostics mention it."""
_LITERAL = rb"""R"([^(\s]*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"""
_NAME = rb"(?:\w+\s*::\s*)?" + PLACEHOLDER
_LEFT_OVER = re.compile(rb"%b|(\[\[[\s,]*(?:%b)?\]\]|%b)" % (_LITERAL, _NAME, _NAME), re.DOTALL)


def without_brackets(preprocessed: bytes) -> bytes:
    """The source with what the macro has left of such attributes blanked out.

    [[sycl::read_by_sycl_lower]] __attribute__((annotate(...))) [[]]    =>    __attribute__((annotate(...)))
    """
    text = _LEFT_OVER.sub(lambda match: re.sub(rb"\S", b" ", match[0]) if match[2] else match[0], preprocessed)
    # Clang preprocesses it again, now without the header's guard against -DN=256 and the like.
    return b"".join(b"#undef %c\n" % letter for letter in ascii_uppercase.encode()) + text
