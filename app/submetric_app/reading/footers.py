"""Telling totals and notes from people, among the rows below a header."""

import math
import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import cache
from itertools import takewhile

import pandas as pd

from submetric_app.reading.cells import is_blank, is_summary
from submetric_app.reading.header import Header
from submetric_checks.own_matrix.errors import Remark, quoted
from submetric_checks.own_matrix.names import loosely


def find_footers(cells: pd.DataFrame, header: Header, id_index: int, remark: Remark) -> list[int]:
    """The rows of totals, and lone cells at the foot that are set apart or are unlike an id.

    Someone may be called Sum or Mean, so the name alone does not make a total.
    """
    if cells.empty:
        return []
    ids, labels, filled = cells[id_index], cells[0], (cells != "").astype(bool)
    for index in cells:  # a row's label is its first cell that is not empty
        labels = labels.where(labels != "", cells[index])
    named = set(cells.index[((ids == "") | (ids == labels)) & labels.map(is_summary)])
    is_lone = (filled.sum(axis=1) == 1) & (filled[0] | filled[id_index]) & (len(header.names) > 1)
    foot = set(takewhile(lambda number: number in named or is_lone[number], cells.index[::-1]))
    if not foot | named:
        return []
    is_person = ~cells.index.isin(foot | named)
    is_apart = pd.Series(~(cells.index - 1).isin([header.row, *cells.index]), cells.index)
    is_spaced = 2 * is_apart[is_person].sum() >= is_person.sum()  # then no row is set apart
    ids_have_spaces = ids[is_person].str.contains(" ").any()
    patterns = set(map(_pattern, ids[is_person]))
    full = {index for index in header.names if filled[index][is_person].all()} - {id_index}

    @cache
    def numbers(index: int, mark: str) -> list[float]:
        read = (_number(cell, mark) for cell in cells[index][is_person])
        return [float(number) for number in read if number is not None]

    def is_total(number: int) -> bool:
        label, row = labels[number], enumerate(cells.loc[number])
        values = {at: cell for at, cell in row if cell != label and not is_blank(cell)}
        if ids[number] and any(map(_is_word, values.values())):
            return False
        has_gap = not ids[number] or not full <= values.keys()
        stands_out = number in foot and (has_gap or (is_apart[number] and not is_spaced))
        return stands_out or (
            bool(values)
            and all(
                any(_sums_up(label, _number(cell, mark), numbers(at, mark)) for mark in ".,")
                for at, cell in values.items()
            )
        )

    def is_note(number: int) -> bool:
        text = labels[number]
        is_code = any(map(str.isdigit, ids[number])) and _pattern(ids[number]) in patterns
        is_prose = (" " in text and not ids_have_spaces) or not any(map(str.isalnum, text))
        return not is_code and (is_prose or is_apart[number])

    footers: list[int] = []
    for number in sorted(foot | named):
        in_footer = bool(footers) and footers[-1] in foot
        if is_total(number) if number in named else in_footer or is_note(number):
            footers.append(number)
            text = quoted(" ".join(filter(None, cells.loc[number])))
            kind, remedy = (
                ("total", "give it another id") if number in named else ("footer", "move it up")
            )
            remark(f"Row {number} was skipped as a {kind}: {text}. If it is a person, {remedy}.")
    return footers


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not any(map(str.isdigit, cell))


def _pattern(person: str) -> str:
    """What ids of one series have in common.

    >>> [_pattern(person) for person in ("007", "a3f9", "AB-12", "Page 1")]
    ['0', '0', 'AB-0', 'Page 0']
    """
    return re.sub(r"\w+", lambda word: word[0] if word[0].isalpha() else "0", person)


def _sums_up(label: str, own: Decimal | None, column: list[float]) -> bool:
    """It is its column's sum or mean, as the label says, to the digits that it shows."""
    if own is None or not column:
        return False
    due = sum(column) / (len(column) if loosely(label).startswith(("average", "mean")) else 1)
    return math.isclose(own, due, rel_tol=1e-3, abs_tol=float(f"0.5e{own.as_tuple().exponent}"))


def _number(cell: str, mark: str) -> Decimal | None:
    """
    >>> print(_number("$1,234.50", "."), _number("1.234,5 kg", ","), _number("n/a", "."))
    1234.50 1234.5 None
    """
    with suppress(InvalidOperation):
        digits = re.findall(rf"(?<=\d)[eE](?=[-+]?\d)|[-\d{mark}]", cell)
        return Decimal("".join(digits).replace(",", "."))
    return None
