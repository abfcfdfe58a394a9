"""Telling totals and notes from people, among the rows below a header."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import cache, partial
from itertools import takewhile

from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_matrix.matrix import Remark
from submetric_checks.own_matrix.names import loosely
from submetric_checks.own_matrix.reading.rows import BLANKS
from submetric_checks.own_table.header import Header

Rows = dict[int, list[str]]
_Column = Callable[[int, str], tuple[float, int]]

_SUMMARY = re.compile(
    r"((grand |sub)?total[es]?|sum(me)?|gesamt|(?P<mean>average|mean)):?( \(.*\))?"
)


def is_summary(name: str) -> bool:
    return _SUMMARY.fullmatch(loosely(name)) is not None


def drop_footers(rows: Rows, header: Header, id_place: int, remark: Remark) -> None:
    """Drop totals, and lone cells at the foot that are set apart or are unlike an id.

    Someone may be called Sum or Mean, so the name alone does not make a total.
    """
    ids = {number: _cell(row, id_place) for number, row in rows.items()}
    labels = {number: next(filter(None, row)) for number, row in rows.items()}
    named = {n for n, label in labels.items() if ids[n] in ("", label) and is_summary(label)}
    lone = {n for n, row in rows.items() if _is_lone(row, header) and (row[0] or ids[n])}
    foot = set(takewhile((named | lone).__contains__, reversed(rows)))
    others = rows.keys() - foot - named
    people = [rows[number] for number in sorted(others)]
    apart = {number for number in rows if number - 1 not in rows and number - 1 != header.row}
    is_spaced = 2 * len(apart & others) >= len(others)  # then an empty row sets nothing apart
    ids_have_spaces = any(" " in ids[number] for number in others)
    patterns = {_pattern(ids[number]) for number in others}
    full = [place for place in header.names if all(_cell(row, place) for row in people)]
    column = cache(partial(_sum_and_count, people))

    def is_total(number: int) -> bool:
        row, label = rows[number], labels[number]
        cells = {at: cell for at, cell in enumerate(row) if cell != label and _has_value(cell)}
        if ids[number] and any(map(_is_word, cells.values())):
            return False
        has_gap = not ids[number] or any(place not in cells for place in full if place != id_place)
        stands_out = number in foot and (has_gap or (number in apart and not is_spaced))
        return stands_out or _sums_up(label, cells, column)

    def is_note(number: int) -> bool:
        text = labels[number]
        is_code = any(map(str.isdigit, ids[number])) and _pattern(ids[number]) in patterns
        is_prose = (" " in text and not ids_have_spaces) or not any(map(str.isalnum, text))
        return not is_code and (is_prose or number in apart)

    in_footer = False
    for number in sorted(foot | named):
        is_dropped = is_total(number) if number in named else in_footer or is_note(number)
        in_footer |= is_dropped and number in foot
        if is_dropped:
            text = " ".join(filter(None, rows.pop(number)))
            kind = "total" if number in named else "footer"
            remark(
                f"Row {number} was skipped as a {kind}: {quoted(text)}. If it is a person, "
                + ("give it another id." if number in named else "move it higher up.")
            )


def _cell(row: Sequence[str], place: int) -> str:
    return row[place] if place < len(row) else ""


def _has_value(cell: str) -> bool:
    return cell.lower() not in BLANKS


def _is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not any(map(str.isdigit, cell))


def _is_lone(row: Sequence[str], header: Header) -> bool:
    return len(row) - row.count("") == 1 < len(header.names)


def _pattern(person: str) -> str:
    """What ids of one series have in common.

    >>> [_pattern(person) for person in ("007", "a3f9", "AB-12", "Page 1")]
    ['0', '0', 'AB-0', 'Page 0']
    """
    return re.sub(r"\w+", lambda word: word[0] if word[0].isalpha() else "0", person)


def _sums_up(label: str, cells: Mapping[int, str], column: _Column) -> bool:
    """Each cell is its column's sum or mean, as the label says, to the digits that it shows."""
    found = _SUMMARY.fullmatch(loosely(label))
    is_mean = found is not None and found["mean"] is not None

    def fits(place: int, mark: str) -> bool:
        own, (total, count) = _number(cells[place], mark), column(place, mark)
        if own is None or not count:
            return False
        rounding = float(f"0.5e{own.as_tuple().exponent}")
        due = total / count if is_mean else total
        return math.isclose(own, due, rel_tol=1e-3, abs_tol=rounding)

    return bool(cells) and all(fits(place, ".") or fits(place, ",") for place in cells)


def _sum_and_count(people: Sequence[Sequence[str]], place: int, mark: str) -> tuple[float, int]:
    read = (_number(_cell(row, place), mark) for row in people)
    numbers = [float(number) for number in read if number is not None]
    return sum(numbers), len(numbers)


def _number(cell: str, mark: str) -> Decimal | None:
    """
    >>> print(_number("$1,234.50", "."), _number("1.234,5 kg", ","), _number("n/a", "."))
    1234.50 1234.5 None
    """
    with suppress(InvalidOperation):
        digits = re.findall(rf"(?<=\d)[eE](?=[-+]?\d)|[-\d{mark}]", cell)
        return Decimal("".join(digits).replace(",", "."))
    return None
