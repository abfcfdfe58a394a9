"""A cell as text, and what that text means: a number, a blank, or the label of a total."""

import math
import re
from datetime import datetime, time

from submetric_checks.own_matrix.names import loosely

#: A number that may have thousands separators, such as 20.000 or 1 234,5.
GROUPED = re.compile(r"[-+]?\d{1,3}(?:[.,'\s]\d{3})+(?:[.,]\d+)?")
#: A number whose only mark could stand for decimals or for thousands, such as 1,250.
AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")

_BLANKS = frozenset(["", "na", "n/a", "#n/a", "nan", "null", "none", ".", *"-\u2013\u2014\u2212"])
_SUMMARY = re.compile(
    r"(grand |row |column |sub)?(totale?|sum|summe|gesamt|average|mean)s?:?( \(.*\))?"
)


def as_text(cell: object) -> str:
    """A cell as a spreadsheet shows it in its general format.

    >>> [as_text(cell) for cell in (7.0, 0.1 + 0.2, True, datetime(2020, 1, 31), " 007 ", None)]
    ['7', '0.3', 'TRUE', '2020-01-31', '007', '']
    """
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() and abs(cell) < 1e20 else f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return "" if cell is None else str(cell)


def as_number(cell: str) -> float:
    """The number in the cell, written with either decimal mark, or else NaN.

    >>> [as_number(cell) for cell in ("0,25", "1e-3", "0_1", "about 3")]
    [0.25, 0.001, nan, nan]
    """
    # float() would skip "_", and knows no decimal comma, full-width point or true minus.
    plain = cell.replace("_", "?").replace(",", ".").replace("\uff0e", ".").replace("\u2212", "-")
    try:
        return float(plain)
    except ValueError:
        return math.nan


def shows_decimals(cell: str, mark: str) -> bool:
    """The number has this mark, and the mark cannot be a thousands separator."""
    return mark in cell and not is_blank(cell) and not AMBIGUOUS.fullmatch(cell)


def is_blank(cell: str) -> bool:
    """It is empty, or is what people write for "no value". As a name, such a cell is a name."""
    return cell.lower() in _BLANKS


def is_summary(name: str) -> bool:
    return _SUMMARY.fullmatch(loosely(name)) is not None
