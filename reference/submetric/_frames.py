"""Data frames of any library: recognising them, and checking the order of their columns."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import narwhals as nw


def is_pandas_like(X: Any) -> bool:
    """Whether it is a frame with an index, whose column labels need not be distinct or text."""
    return hasattr(X, "iloc") and X.ndim == 2


def other_frame(X: Any) -> nw.DataFrame[Any] | None:
    """X, if it is a frame without an index, such as one of polars or pyarrow."""
    if is_pandas_like(X):
        return None
    if nw.dependencies.get_pyarrow() and isinstance(X, nw.dependencies.get_pyarrow().RecordBatch):
        return nw.from_arrow(X, backend="pyarrow")
    frame = nw.from_native(X, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        raise TypeError(f"a lazy frame ({type(X).__name__}) holds no rows yet; collect it first")
    return frame if isinstance(frame, nw.DataFrame) else None


def columns_of(X: Any) -> list[Hashable]:
    """A frame's column labels. An array has none."""
    frame = X if is_pandas_like(X) else other_frame(X)
    return [] if frame is None else list(frame.columns)


def require_order(name: str, X: Any, expected: Sequence[Hashable]) -> None:
    """Columns are read by position, so the expected ones in another order would be misread."""
    columns = columns_of(X)
    if columns != list(expected) and Counter(columns) == Counter(expected):
        raise ValueError(
            f"the columns of {name} must be in the same order as {list(expected)}, not {columns}"
        )
