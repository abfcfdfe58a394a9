"""Refusing a file that is faulty or too large, and the phrases that the messages share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from submetric_checks.own_matrix.errors import quoted

_LISTED = 20
_MOST_CELLS = 50_000_000


class ReadingError(ValueError):
    """A file cannot be used. The message names the position, the cause and the remedy."""


class TooLargeError(ReadingError):
    """A file has more people or bytes than its reader was told to take."""


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name in front of any refusal."""
    try:
        yield
    except OSError as error:
        raise ReadingError(f"cannot read {str(path)!r}: {error.strerror}") from None
    except ReadingError as error:
        raise type(error)(f"{quoted(path.name)}: {error}") from None


def require_at_most(count: int, most: int, unit: str) -> None:
    """Reading stops once a limit is passed, so the file may hold more than `count`."""
    if count > most:
        raise (TooLargeError if unit == "people" else ReadingError)(
            f"it has at least {count:,} {unit}, over the limit of {most:,} {unit}; keep fewer"
        )


def require_cells(count: int) -> None:
    require_at_most(count, _MOST_CELLS, "cells")


def require_bytes(count: int, most: int) -> None:
    if count > most:
        raise TooLargeError(
            f"it holds more than the limit of {most >> 20} MiB; keep fewer rows or columns"
        )


def some(phrases: Sequence[str], between: str = ", ") -> str:
    more = f" and {len(phrases) - _LISTED:,} more" if phrases[_LISTED:] else ""
    return between.join(phrases[:_LISTED]) + more


def listed(names: Sequence[str]) -> str:
    return some([quoted(name) for name in names])


def numbered_rows(numbers: Sequence[int]) -> str:
    """
    >>> numbered_rows([3]), numbered_rows([3, 5, 9])
    ('row 3', 'rows 3, 5 and 9')
    """
    *others, last = words = [str(number) for number in numbers]
    if len(words) > _LISTED:
        return f"rows {some(words)}"
    return f"rows {some(others)} and {last}" if others else f"row {last}"
