"""A model's scores, joined by id to the people of a study."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from unicodedata import normalize

from submetric.study import StudyError
from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_matrix.matrix import Remark
from submetric_checks.own_matrix.names import loosely, spelling_rule
from submetric_checks.own_table.header import listed
from submetric_checks.own_table.table import IdTable

# No score reaches 1,000, so a comma can only be a decimal mark.
_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,4})?)\s*(%?)")
_SHOWN = 10


def join_scores(
    table: IdTable, column: str, ids: Sequence[str], remark: Remark
) -> dict[str, float]:
    """Everyone's score, or a StudyError that names each kind of fault at once."""
    if loosely(column) == loosely(table.id_column):
        raise StudyError(f"{quoted(column)} holds the ids; give the column of scores as --column")
    cells = table.column(column)
    spelling = spelling_rule(ids, cells)
    known = {spelling(person): person for person in ids}
    matched = {own: known[spelling(own)] for own in cells if spelling(own) in known}
    numbers = {own: _number(cell) for own, cell in cells.items()}
    faults = _unmatched(ids, list(cells), matched) + _unusable(table, cells, numbers)
    if faults:
        raise StudyError("\n  ".join([f"the scores in {quoted(column)} cannot be used:", *faults]))
    if respelt := next((pair for pair in matched.items() if pair[0] != pair[1]), None):
        remark(f"Some ids are spelt another way: {' was taken as '.join(map(quoted, respelt))}.")
    for mark, reading in ((",", "Commas were read as decimal marks"), ("%", "100 % was read as 1")):
        if any(mark in cell for cell in cells.values()):
            remark(f"{reading}.")
    return {matched[own]: abs(number) for own, number in numbers.items() if number is not None}


def _number(cell: str) -> float | None:
    """
    >>> [_number(cell) for cell in ("0,25", "1e-3", "7 %", "nan", "0_1")]
    [0.25, 0.001, 0.07, None, None]
    """
    found = _NUMBER.fullmatch(normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-"))
    return found and float(Decimal(found[1].replace(",", ".")) / (100 if found[2] else 1))


def _unmatched(ids: Sequence[str], own: Sequence[str], matched: Mapping[str, str]) -> list[str]:
    scored = set(matched.values())
    absent = [person for person in ids if person not in scored]
    strangers = [person for person in own if person not in matched]
    faults = []
    if absent:
        faults.append(f"in the study, but not in the file: {listed(absent)}; score everyone")
    if strangers:
        faults.append(f"in the file, but not in the study: {listed(strangers)}; remove those rows")
    if {person.lstrip("0") for person in absent} & {person.lstrip("0") for person in strangers}:
        faults.append("some of those differ only in leading zeros; save both sets of ids as text")
    return faults


def _unusable(
    table: IdTable, cells: Mapping[str, str], numbers: Mapping[str, float | None]
) -> list[str]:
    kinds: dict[tuple[str, str], list[str]] = {}
    for person, number in numbers.items():
        place = f"{quoted(person)} in row {table.rows[person]}"
        if not cells[person]:
            kinds.setdefault(("missing", "score everyone"), []).append(place)
            continue
        if number is None:
            kind = "not a number", "write each like 0.25"
        elif not 0 <= number <= 1:
            kind = "out of range", "give chances from 0 to 1"
        else:
            continue
        kinds.setdefault(kind, []).append(f"{quoted(cells[person])} for {place}")
    return [
        f"{fault}: {', '.join(places[:_SHOWN])}"
        + (f" and {len(places) - _SHOWN:,} more" if places[_SHOWN:] else "")
        + f"; {remedy}"
        for (fault, remedy), places in kinds.items()
    ]
