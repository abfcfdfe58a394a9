"""Reading a table's cells, whether typed or text, as one number each."""

import zlib
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from submetric._frames import is_pandas_like, other_frame
from submetric.columns.spellings import Spelling, category, spellings_of

#: A data frame of any library, an array or a list of rows. They share no type.
Table: TypeAlias = Any
Cells: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]

#: Rarer categories than these are only ever the same or different.
MOST_LEVELS = 30

#: A float32 holds every whole number up to twice this.
_CODES = 2**23

#: Squares and ratios of numbers up to this size do not overflow.
_LARGEST = 1e100


def split(X: Table) -> tuple[list[Hashable], list[Cells]]:
    """The labels of the columns, if they have any, and each column's cells."""
    if is_pandas_like(X):
        return list(X.columns), [X.iloc[:, k].to_numpy() for k in range(X.shape[1])]
    if (frame := other_frame(X)) is not None:
        return list(frame.columns), [
            column.to_numpy() if column.dtype.is_float() else np.fromiter(column.to_list(), object)
            for column in frame.iter_columns()
        ]
    if hasattr(X, "toarray"):
        raise TypeError("sparse data is not supported; pass X.toarray()")
    cells = np.asarray(X) if isinstance(X, np.ndarray) else np.array(X, object)
    if cells.ndim != 2:
        raise ValueError(
            f"X must be a table whose rows have equal lengths, but its shape is {cells.shape}; "
            "write a single row as [row]"
        )
    return [], list(cells.T)


@dataclass(frozen=True)
class Numbers:
    """A column of numbers or dates. A cell that is neither is missing, and reads as NaN."""

    spelling: Spelling = Spelling.POINT

    def read(self, cells: Cells) -> Floats:
        if cells.dtype.kind in "iuf":
            values = cells.astype(np.float64)
        else:
            indices, distinct = _factorise(cells)
            values = np.array([self.number(cell) for cell in distinct])[indices]
        return np.clip(values, -_LARGEST, _LARGEST)

    def number(self, cell: object) -> float:
        is_typed = isinstance(cell, int | float | np.number) and not isinstance(cell, bool)
        return (Spelling.POINT if is_typed else self.spelling).read(str(cell))


@dataclass(frozen=True)
class Categories:
    """A column of categories. The commonest count from 0, and any other gets a larger code."""

    levels: Mapping[str, int]

    def read(self, cells: Cells) -> Floats:
        indices, distinct = _factorise(cells)
        return np.array([self._code(category(_text(cell))) for cell in distinct], np.float64)[
            indices
        ]

    def _code(self, text: str) -> int:
        if text in self.levels:
            return self.levels[text]
        return MOST_LEVELS + zlib.crc32(text.encode(errors="replace")) % _CODES


Column: TypeAlias = Numbers | Categories


def recognise(cells: Cells) -> Column:
    """A column holds numbers if 95 % of the cells that are not blank do."""
    if cells.dtype.kind == "c":
        raise ValueError("Complex data not supported; give each part a column of its own")
    if cells.dtype.kind in "iuf":
        return Numbers()
    indices, distinct = _factorise(cells)
    texts = np.array([_text(cell) for cell in distinct], object)[indices].tolist()
    if spellings := spellings_of(texts):
        return Numbers(spellings[0])
    counts = Counter(map(category, texts))
    return Categories({text: k for k, (text, _) in enumerate(counts.most_common(MOST_LEVELS))})


def read(columns: Sequence[Column], cells: Sequence[Cells]) -> Floats:
    """An array of shape (columns, rows)."""
    return np.array([column.read(each) for column, each in zip(columns, cells, strict=True)])


def fingerprints(table: Floats) -> Floats:
    """A code for each row, which equal rows share and others almost never do."""
    mixed = np.zeros(table.shape[1], np.uint64)
    for column in table:
        # Adding 0 makes -0 into 0, and NaN has many bit patterns.
        bits = np.where(np.isnan(column), np.inf, column + 0.0).view(np.uint64)
        mixed = pd.util.hash_array(mixed ^ bits)
    return (mixed % np.uint64(_CODES)).astype(np.float64)


def _factorise(cells: Cells) -> tuple[NDArray[np.intp], list[object]]:
    """Each cell's index among the distinct cells, of which the last stands for a missing one."""
    try:
        indices, distinct = pd.factorize(cells)
    except TypeError as error:
        raise TypeError(f"a cell must be a number, text, a date or missing ({error})") from error
    return np.where(indices < 0, len(distinct), indices), [*distinct, ""]


def _text(cell: object) -> str:
    """The same text for 3 and 3.0, since one missing cell turns integers into floats."""
    is_whole = isinstance(cell, float | np.floating) and float(cell).is_integer()
    return str(cell).removesuffix(".0") if is_whole else str(cell).strip()
