"""A model's scores, joined by id to the people of a study."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from unicodedata import normalize

from submetric_app.reading.header import find_name
from submetric_app.reading.matching import find_ids
from submetric_app.reading.messages import ReadingError, some
from submetric_app.reading.table import Table
from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_matrix.matrix import Remark
from submetric_checks.own_matrix.names import loosely

_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,4})?)\s*(%?)")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")

Range = tuple[float, float]


def join_scores(
    table: Table, column: str, ids: Sequence[str], remark: Remark, score_range: Range | None = None
) -> dict[str, float]:
    """Everyone's score from 0 to 1, or a ReadingError that names each kind of fault at once.

    The ends of `score_range` become 0 and 1. People who are not in the study are passed over.
    """
    if loosely(column) == loosely(table.id_column):
        raise ReadingError(f"{quoted(column)} holds the ids; give the column of scores as --column")
    name = find_name(column, [name for name in table.cells if name != table.id_column])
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
    shares = (abs((_number(cell) or 0) - low) / (high - low) for cell in rows[name])
    return dict(zip(ids, shares, strict=True))


def _number(cell: str) -> float | None:
    """
    >>> [_number(cell) for cell in ("0,25", "1e-3", "7 %", "nan", "0_1")]
    [0.25, 0.001, 0.07, None, None]
    """
    found = _NUMBER.fullmatch(normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-"))
    return found and float(Decimal(found[1].replace(",", ".")) / (100 if found[2] else 1))


def _faults(rows: Sequence[tuple[int, str, str]], score_range: Range | None) -> Iterator[str]:
    low, high = score_range or (0, 1)
    decimal = {m for m in ".," if any(m in c and not _GROUPED.fullmatch(c) for _, _, c in rows)}
    kinds: dict[tuple[str, str], list[str]] = {}
    for row, person, cell in rows:
        number, grouped = _number(cell), _GROUPED.fullmatch(cell)
        if not cell:
            kind = "missing", "score everyone"
        elif number is None:
            kind = "not a number", "write each like 0.25, with no thousands separators"
        elif "%" in cell and (low, high) != (0, 1):
            kind = "a percentage", "leave out either the percent signs or --score-range"
        elif grouped and grouped[1] not in decimal and low <= round(1000 * number) <= high:
            kind = "decimals or thousands", "remove thousands separators, or add a fourth decimal"
        elif low <= number <= high:
            continue
        elif score_range:
            kind = "out of range", f"--score-range is from {low:g} to {high:g}"
        else:
            kind = (
                "out of range",
                "give chances from 0 to 1, or the scale as --score-range LOW HIGH",
            )
        place = f"{quoted(person)} in row {row}"
        kinds.setdefault(kind, []).append(f"{quoted(cell)} for {place}" if cell else place)
    for (fault, remedy), places in kinds.items():
        yield f"{fault}: {some(places)}; {remedy}"
