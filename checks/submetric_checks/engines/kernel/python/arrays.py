"""The little of numpy that has a model: operations on each row of an array, along its last axis.

An array with any number of axes is seen at one row, which may be any. No operation mixes two rows,
and none turns a row into a plain value, so what is proved of that row holds for each.
"""

from dataclasses import dataclass

import numpy as np
import z3

from submetric_checks.engines.kernel.python import library
from submetric_checks.engines.kernel.python.objects import Partial
from submetric_checks.engines.kernel.python.operations import item
from submetric_checks.engines.kernel.python.shapes import REAL, SequenceOf, Shape
from submetric_checks.engines.kernel.python.state import State
from submetric_checks.engines.kernel.python.values import (
    PROBE,
    Seq,
    Term,
    UnmodelledError,
    Value,
    either,
    integer,
    known,
)


@dataclass(frozen=True, eq=False)
class Array:
    """`row` is a sequence, or one term once the last axis is gone."""

    row: Value


@dataclass(frozen=True, eq=False)
class Axes:
    """An array's shape, of which only the last length is known."""

    last: Term


@dataclass(frozen=True, eq=False)
class Vector:
    """An array with just one axis."""

    entries: Seq


@dataclass(frozen=True)
class ArrayOf(Shape):
    """An array whose rows have this shape. A contract sees one of them, as `row`."""

    row: Shape

    def fresh(self, name: str, *at: Term) -> Value:
        return Array(self.row.fresh(name, *at))

    def is_valid(self, value: Value) -> Term:
        return self.row.is_valid(value.row)

    def _fit(self, value: Value) -> Value:
        return Array(self.row.fit(value.row)) if isinstance(value, Array) else None


def attribute(array: Array, name: str) -> Value:
    if name == "shape":
        return Axes(_row(array).size)
    _require(name in ("cumsum", "argmax"))
    return Partial(getattr(np.ndarray, name), (array,))


def subscript(state: State, whole: Axes | Vector, index: Value) -> Value:
    if isinstance(whole, Axes):
        _require(type(index) is slice and index.stop is None and _is_last(index.start))
        return (whole.last,)
    _require(isinstance(index, Array) and z3.is_int(index.row))
    return Array(item(state, whole.entries, index.row))


def _require(is_modelled: bool) -> None:
    if not is_modelled:
        raise UnmodelledError("this use of numpy")


def _is_last(axis: Value) -> bool:
    return bool(z3.is_int(axis) and known(axis) == -1)


def _row(array: Value) -> Seq:
    _require(isinstance(array, Array) and isinstance(array.row, Seq))
    row: Seq = array.row
    return row


@library.models(np.asarray)
def _asarray(state: State, array: Value, dtype: Value = None, /) -> Value:
    _require(isinstance(array, Array))
    _require(dtype is None or (dtype is np.bool_ and z3.is_bool(_row(array).at(PROBE))))
    return array


@library.models(np.array)
def _array(state: State, entries: Value, dtype: Value, /) -> Vector:
    _require(dtype is np.float64)
    return Vector(SequenceOf(REAL).fit(state.read(entries)))


@library.models(np.where)
def _where(state: State, array: Value, yes: Value, no: Value, /) -> Array:
    row = _row(array)
    _require(z3.is_bool(row.at(PROBE)) and all(type(each) is np.int8 for each in (yes, no)))
    return Array(Seq(row.size, lambda i: either(row[i], int(yes), int(no))))


@library.models(np.int8)
def _int8(state: State, value: Value, /) -> np.int8:
    """It stays numpy's own, so that no arithmetic, which could overflow, takes it."""
    _require((whole := known(integer(value))) is not None and -128 <= whole < 128)
    return np.int8(whole or 0)


@library.models(np.ndarray.cumsum)
def _cumsum(state: State, array: Value, /, *, axis: Value, dtype: Value) -> Array:
    row = _row(array)
    _require(_is_last(axis) and dtype is np.intp)
    are_steps = row.every(lambda x: z3.Abs(integer(x)) <= 1)
    state.oblige("no sum overflows", are_steps)  # since any array's length fits in np.intp
    total = library.partial_sums(state, row)
    return Array(Seq(row.size, lambda i: total(i + 1)))


@library.models(np.ndarray.argmax)
def _argmax(state: State, array: Value, /, *, axis: Value) -> Array:
    _require(_is_last(axis))
    return Array(library.first_extreme(state, _row(array), lambda a, b: a > b))
