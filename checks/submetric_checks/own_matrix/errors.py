"""Refusing a matrix, remarking on an input, and quoting a user's text safely."""

from collections.abc import Callable
from typing import TypeAlias

#: Receives each sentence on how the input was understood.
Remark: TypeAlias = Callable[[str], None]

_LONGEST_QUOTE = 60


class MatrixError(ValueError):
    """The file or an option cannot be used. The message names the place and the cause."""


def quoted(text: str) -> str:
    r"""Text from a file, shortened, with nothing left in it that a terminal would obey.

    >>> print(quoted(".-"), quoted("\x1b[31mred"))
    '.-' '\x1b[31mred'
    """
    if len(text) <= _LONGEST_QUOTE:
        return repr(text)
    return f"{text[:_LONGEST_QUOTE]!r}..."
