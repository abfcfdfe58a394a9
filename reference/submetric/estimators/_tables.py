"""Tables of features: checking them, naming their rows, and restoring their columns."""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias

import narwhals as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array

from submetric._arguments import distinct
from submetric._frames import is_pandas_like, other_frame

#: An array, a sparse matrix or a data frame. They share no type, and scikit-learn declares none.
Table: TypeAlias = Any

#: A column's position, and what stands for a missing cell in it.
Blanks: TypeAlias = tuple[tuple[int, object], ...]


def as_table(X: Table) -> Table:
    """Two dimensions and at least one row. Which cells are allowed is left to the classifier."""
    X = in_pandas(X)
    if is_pandas_like(X) and X.size:
        return X
    table = check_array(X, dtype=None, accept_sparse="csr", ensure_all_finite=False)
    # numpy turns the numbers in a list into text if any cell is text.
    return np.array(X, object) if table.dtype.kind == "U" else table


def in_pandas(X: Table) -> Table:
    """Another library's frame as one of pandas, so that a model can be fitted on either."""
    frame = other_frame(X)
    if frame is None:
        return X
    # Column by column, since polars' own conversion needs pyarrow.
    return pd.DataFrame({column.name: _pandas_column(column) for column in frame.iter_columns()})


def _pandas_column(column: nw.Series[Any]) -> Table:
    """A null becomes NaN, which is what scikit-learn takes for a missing cell."""
    kind = column.dtype
    if kind.is_integer() or kind.is_float() or kind == nw.Boolean:
        return (column.cast(nw.Float64) if column.null_count() else column).to_numpy()
    cells = [np.nan if cell is None else cell for cell in column.to_list()]
    if isinstance(kind, nw.Enum):
        return pd.Categorical(cells, kind.categories)
    if kind == nw.Categorical:
        return pd.Categorical(cells)
    return pd.Series(cells, dtype=object if column.null_count() == len(cells) else None)


def row_names(X: Table, individuals: Iterable[Hashable] | None) -> list[Hashable]:
    """What the arbiter calls each row: `individuals`, or else the index, or else the position."""
    if individuals is None:
        if is_pandas_like(X):
            return distinct("the index of X, which names its rows to the arbiter,", X.index)
        return list(range(X.shape[0]))
    if isinstance(individuals, set | frozenset) or getattr(individuals, "ndim", 1) != 1:
        raise TypeError("individuals must list one name for each row of X, in the order of X")
    names = distinct("individuals", plain(individuals))
    if len(names) != X.shape[0]:
        raise ValueError(
            f"individuals has {len(names)} names for the {X.shape[0]} rows of X; give one for each"
        )
    return names


def plain(names: Iterable[Hashable]) -> Iterable[Hashable]:
    """Python's own numbers and text, for an arbiter that prints, stores or looks them up."""
    if hasattr(names, "to_pylist"):  # pyarrow
        return list(names.to_pylist())
    return names.tolist() if isinstance(names, np.ndarray) and names.dtype.kind != "M" else names


def layout_of(X: Table) -> Table | None:
    """A frame's columns and their types, without its rows. An array has no layout."""
    return X.iloc[:0].copy() if is_pandas_like(X) else None


def blanks_of(X: Table) -> Blanks:
    """The value that marks a missing cell in each object column. Encoders tell None from NaN."""
    if not is_pandas_like(X):
        return ()
    columns = {k: X.iloc[:, k] for k, kind in enumerate(X.dtypes) if kind == np.dtype(object)}
    kinds = {k: {type(c): c for c in column[column.isna()]} for k, column in columns.items()}
    return tuple((k, found.popitem()[1]) for k, found in kinds.items() if len(found) == 1)


def in_layout(X: Table, layout: Table | None, blanks: Blanks) -> Table:
    """The rows as the classifiers saw them in training, since a metric is handed bare arrays."""
    if layout is None:
        return as_table(X.to_numpy()) if is_pandas_like(X) else X
    if is_pandas_like(X):
        frame = X.copy(deep=False)
    else:
        frame = type(layout)(X.toarray() if hasattr(X, "toarray") else X, columns=layout.columns)
    for k, trained in enumerate(layout.dtypes):
        if isinstance(trained, pd.CategoricalDtype):
            frame.isetitem(k, _as_categories(frame.iloc[:, k], trained))
        elif not is_pandas_like(X):
            frame.isetitem(k, _as_type(frame.iloc[:, k], trained))
    for k, blank in blanks:
        cells = frame.iloc[:, k].to_numpy(object, copy=True)
        cells[pd.isna(cells)] = blank
        frame.isetitem(k, pd.Series(cells, frame.index, dtype=object))
    return frame


def _as_type(column: Table, trained: Any) -> Table:
    """The column with the type that it had in training, or as floats if that would change a number.

    A ball tree asks about the mean of some rows, which has fractions where they had integers.
    """
    if trained.kind not in "biuf":
        return column.astype(trained)
    floats = column.mask(column.isna(), np.nan).astype(np.float64)
    with suppress(TypeError, ValueError, OverflowError), np.errstate(all="ignore"):
        cast = column.astype(trained)
        if np.array_equal(cast.to_numpy(np.float64, na_value=np.nan), floats, equal_nan=True):
            return cast
    return floats


def _as_categories(column: Table, trained: Any) -> Table:
    """Each category keeps the code that it had in training, and any new ones come after."""
    cells = column.to_numpy(object, na_value=np.nan).tolist()
    known = set(trained.categories)
    new = [cell for cell in dict.fromkeys(cells) if cell not in known and pd.notna(cell)]
    kind = pd.CategoricalDtype([*trained.categories, *new], trained.ordered) if new else trained
    code = {category: index for index, category in enumerate(kind.categories)}
    return pd.Categorical.from_codes([code.get(cell, -1) for cell in cells], dtype=kind)


def in_order(rows: Any, layout: Table | None) -> Any:
    """The cells of a frame, a Series or a dict, in the order of the fit. Others have no labels."""
    if isinstance(rows, Mapping):
        rows = pd.Series(dict(rows), dtype=object)
    if isinstance(rows, np.ndarray) or not hasattr(rows := in_pandas(rows), "iloc"):
        return rows
    cells, labels = np.asarray(rows), list(rows.axes[-1])
    if layout is None or labels == (columns := list(layout.columns)):
        return cells
    if len(labels) == len(columns) and set(labels) == set(columns):
        return cells[..., [labels.index(column) for column in columns]]
    if all(isinstance(label, str) for label in (*labels, *columns)):
        raise ValueError(f"a row has the features {labels}, but the fit had {columns}")
    return cells


def pairs_in_order(pairs: Any, layout: Table | None) -> Any:
    """`in_order` for a list of pairs, each of which is two rows or a frame of two rows."""
    if not isinstance(pairs, list | tuple):
        return pairs
    return [
        [in_order(row, layout) for row in pair]
        if isinstance(pair, list | tuple)
        else in_order(pair, layout)
        for pair in pairs
    ]


def as_cells(rows: object) -> NDArray[Any]:
    """An array that keeps numbers as numbers when they stand beside text."""
    cells = np.asarray(rows)
    return np.array(rows, object) if cells.dtype.kind == "U" else cells
