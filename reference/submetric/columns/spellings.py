"""The number, date or category that a cell's text stands for, however its table spells it."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from enum import Enum
from math import isnan, nan
from unicodedata import normalize

_READABLE = 0.95  # the share of a column's filled cells that makes it one of numbers or dates
_BLANKS = frozenset(["", "?", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "unknown"])
_ORNAMENTS = str.maketrans({"\N{MINUS SIGN}": "-"} | dict.fromkeys("$€£%' "))
_NUMBER = r"[-+]?(\d*|[1-9]\d{{0,2}}({group}\d{{3}})+)({mark}\d*)?"
_WITH_POINT = re.compile(_NUMBER.format(group=",", mark=r"\."))
_WITH_COMMA = re.compile(_NUMBER.format(group=r"\.", mark=","))
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_DATE = re.compile(r"(\w{1,9})[-/. ]+(\w{1,9})[-/., ]+(\d{1,4})(?:[ T,]+\d+:.*)?")
_CLEAR_DATES = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Spelling(Enum):
    """How a column writes its numbers, or its dates, which are read as days since 1970."""

    POINT = "decimal points"
    COMMA = "decimal commas"
    DAY_FIRST = "dates with the day first"
    MONTH_FIRST = "dates with the month first"

    @property
    def is_of_dates(self) -> bool:
        return self in (Spelling.DAY_FIRST, Spelling.MONTH_FIRST)

    def read(self, cell: str) -> float:
        """NaN if the cell is not spelled so.

        >>> [spelling.read("1.250") for spelling in Spelling]
        [1.25, 1250.0, nan, nan]
        >>> [spelling.read("2/1/1970") for spelling in Spelling]
        [nan, nan, 1.0, 31.0]
        """
        if self is Spelling.POINT and cell.replace(".", "", 1).isdecimal():
            return float(cell)  # most cells, and much the quickest
        text = normalize("NFKC", cell).strip()
        return self._days(text) if self.is_of_dates else self._number(text.translate(_ORNAMENTS))

    def write(self, value: float) -> str:
        """The value in a form that is not ambiguous, for any spelling of this kind."""
        return (_EPOCH + timedelta(value)).isoformat() if self.is_of_dates else f"{value:.17e}"

    def _number(self, text: str) -> float:
        if self is Spelling.POINT and _WITH_POINT.fullmatch(text):
            text = text.replace(",", "")
        elif self is Spelling.COMMA and _WITH_COMMA.fullmatch(text):
            text = text.replace(".", "").replace(",", ".")
        elif not any(map(str.isalpha, text)):  # a letter may be an exponent's
            return nan
        with suppress(ValueError):
            return float(text.replace(",", ".") if self is Spelling.COMMA else text)
        return nan

    def _days(self, text: str) -> float:
        if _ISO_DATE.match(text):
            with suppress(ValueError):
                return _since_epoch(datetime.fromisoformat(text))
        if parts := _DATE.fullmatch(text):
            own = "%d %m" if self is Spelling.DAY_FIRST else "%m %d"
            for form in (f"{own} %Y", f"{own} %y", *_CLEAR_DATES):
                with suppress(ValueError):
                    return _since_epoch(datetime.strptime(" ".join(parts.groups()), form))
        return nan


def spellings_of(cells: Iterable[str]) -> list[Spelling]:
    """Those that read the most of a column's cells. A column of categories has none.

    >>> [spelling.name for spelling in spellings_of(["0,5", "1.250", "", "n/a"])]
    ['COMMA']
    """
    filled = {cell: count for cell, count in Counter(cells).items() if not is_blank(cell)}
    readable = {
        spelling: sum(count for cell, count in filled.items() if not isnan(spelling.read(cell)))
        for spelling in Spelling
    }
    most = max(*readable.values(), _READABLE * sum(filled.values()), 1)
    return [spelling for spelling in Spelling if readable[spelling] >= most]


def category(cell: str) -> str:
    """What is left of a category without its letter case, its spacing and a full stop.

    >>> category(" New  York.")
    'new york'
    """
    return " ".join(normalize("NFKC", cell).casefold().split()).removesuffix(".")


def is_blank(cell: str) -> bool:
    return category(cell) in _BLANKS


def _since_epoch(moment: datetime) -> float:
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) / timedelta(1)
