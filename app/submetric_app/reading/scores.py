"""A model's scores, joined by id to the people of a study."""

import math
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache
from unicodedata import normalize

from submetric.scores import SUM_TOLERANCE, Score
from submetric_app.reading.cells import AMBIGUOUS, as_number, shows_decimals
from submetric_app.reading.header import find_name
from submetric_app.reading.matching import find_ids
from submetric_app.reading.messages import ReadingError, some
from submetric_app.reading.table import Table
from submetric_checks.own_matrix.errors import Remark, quoted
from submetric_checks.own_matrix.names import loosely

Range = tuple[float, float]


def score_columns(table: Table, wanted: Sequence[str]) -> list[str]:
    """These columns' names, as the table spells them."""
    names: list[str] = []
    for column in wanted:
        if loosely(column) == loosely(table.id_column):
            raise ReadingError(
                f"{quoted(column)} holds the ids; give the column of scores as --column"
            )
        names.append(find_name(column, [name for name in table.cells if name != table.id_column]))
    return list(dict.fromkeys(names))


def join_classes(
    table: Table, columns: Sequence[str], ids: Sequence[str], remark: Remark, scale: Range | None
) -> Mapping[str, Score]:
    """`join_scores` for one column. For several, everyone's probability of each class."""
    if len(columns) == 1:
        return join_scores(table, columns[0], ids, remark, scale)
    remark_once = cache(remark)
    each = [[*join_scores(table, name, ids, remark_once, scale).values()] for name in columns]
    rows = dict(zip(ids, zip(*each, strict=True), strict=True))
    totals = ((person, sum(row)) for person, row in rows.items())
    if wrong := [f"{t:.6g} for {quoted(u)}" for u, t in totals if abs(t - 1) > SUM_TOLERANCE]:
        raise ReadingError(
            f"several columns are the probabilities of classes, and must add up to 1, but they "
            f"give {some(wrong)}; give --column once for every class, or once for a single score"
        )
    return rows


def join_cells(table: Table, column: str, ids: Sequence[str]) -> list[str]:
    """Another column's cell for each id. Joining the scores has made any remark on the ids."""
    rows = find_ids(ids, table.cells[table.id_column].tolist(), "the file", lambda _: None)
    return list(table.cells[find_name(column, list(table.cells))].iloc[rows].tolist())


def join_scores(
    table: Table, column: str, ids: Sequence[str], remark: Remark, score_range: Range | None = None
) -> dict[str, float]:
    """Everyone's score from 0 to 1, or a ReadingError that names each kind of fault at once.

    The ends of `score_range` become 0 and 1. People who are not in the study are passed over.
    """
    (name,) = score_columns(table, [column])
    rows, faults = table.cells[[table.id_column, name]], []
    try:
        rows = rows.iloc[find_ids(ids, rows[table.id_column].tolist(), "the file", remark)]
    except ReadingError as error:
        faults.append(str(error))
    faults += _faults(sorted(rows.itertuples(name=None)), score_range)
    if faults:
        raise ReadingError(
            "\n  ".join([f"the scores in {quoted(column)} cannot be used:", *faults])
        )
    for mark, reading in ((",", "Commas were read as decimal marks"), ("%", "100 % was read as 1")):
        if any(mark in cell for cell in rows[name]):
            remark(f"{reading}.")
    low, high = score_range or (0, 1)
    shares = (abs(_score(cell) - low) / (high - low) for cell in rows[name])
    return dict(zip(ids, shares, strict=True))


def _score(cell: str) -> float:
    """
    >>> [_score(cell) for cell in ("0,25", "0.7 %", "high")]
    [0.25, 0.007, nan]
    """
    text = normalize("NFKC", cell)
    number = as_number(text.removesuffix("%"))
    return float(Decimal(str(number)) / 100) if text.endswith("%") else number


def _faults(rows: Sequence[tuple[int, str, str]], score_range: Range | None) -> Iterator[str]:
    low, high = score_range or (0, 1)
    decimal = {m for m in ".," if any(shows_decimals(cell, m) for _, _, cell in rows)}
    range_remedy = "give probabilities from 0 to 1, or the scale as --score-range LOW HIGH"
    if score_range:
        range_remedy = f"--score-range is from {low:g} to {high:g}"
    kinds: dict[tuple[str, str], list[str]] = {}
    for row, person, cell in rows:
        number, ambiguous = _score(cell), AMBIGUOUS.fullmatch(cell)
        could_be_thousands = ambiguous and ambiguous[1] not in decimal
        if not cell:
            kind = "missing", "score everyone"
        elif not math.isfinite(number):
            kind = "not a number", "write each like 0.25, with no thousands separators"
        elif "%" in cell and (low, high) != (0, 1):
            kind = "a percentage", "leave out either the percent signs or --score-range"
        elif could_be_thousands and low <= round(1000 * number) <= high:
            kind = "decimals or thousands", "remove thousands separators, or add a fourth decimal"
        elif low <= number <= high:
            continue
        else:
            kind = "out of range", range_remedy
        whose = f"{quoted(person)} in row {row}"
        kinds.setdefault(kind, []).append(f"{quoted(cell)} for {whose}" if cell else whose)
    for (fault, remedy), examples in kinds.items():
        yield f"{fault}: {some(examples)}; {remedy}"
