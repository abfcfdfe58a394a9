"""A table whose rows are named by an id. Every id and cell is text, as it was typed."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from submetric.study import StudyError
from submetric.study.people import MOST_PEOPLE
from submetric_checks.own_matrix.errors import quoted
from submetric_checks.own_matrix.matrix import Remark
from submetric_checks.own_table.files import open_grids
from submetric_checks.own_table.footers import Rows, drop_footers
from submetric_checks.own_table.header import Header, find_header, find_name

MOST_FILE_COLUMNS = 1_000

_SPARE_ROWS = 500  # for footers, and headers that repeat
_SHOWN = 10
_RULE = frozenset("-+:| ")  # the line under a header, in Markdown or from a database


@dataclass(frozen=True)
class IdTable:
    """`columns` are those besides the id. `rows` numbers each id as a spreadsheet would."""

    id_column: str
    columns: Sequence[str]
    cells: Mapping[str, Sequence[str]]
    rows: Mapping[str, int]

    def column(self, name: str) -> dict[str, str]:
        """Each id's cell in the column of this name, whatever its letter case."""
        place = self.columns.index(find_name(name, self.columns))
        return {person: cells[place] for person, cells in self.cells.items()}


def read_table(
    path: Path, id_column: str, remark: Remark, sheet: str | None = None, most: int = MOST_PEOPLE
) -> IdTable:
    """Read up to `most` rows of CSV or a workbook, or raise a StudyError that names the file."""
    try:
        header = find_header(open_grids(path, remark), id_column, sheet, remark)
        return _tabulate(header, id_column, most, remark)
    except OSError as error:
        raise StudyError(f"cannot read {str(path)!r}: {error.strerror}") from None
    except StudyError as error:
        raise StudyError(f"{quoted(path.name)}: {error}") from None


def numbered_rows(numbers: Sequence[int]) -> str:
    """
    >>> numbered_rows([3]), numbered_rows([3, 5, 9])
    ('row 3', 'rows 3, 5 and 9')
    """
    words = [*map(str, numbers[:_SHOWN])]
    words += [f"{len(numbers) - _SHOWN:,} more"] if numbers[_SHOWN:] else []
    return f"rows {', '.join(words[:-1])} and {words[-1]}" if words[1:] else f"row {words[0]}"


def _tabulate(header: Header, id_column: str, most: int, remark: Remark) -> IdTable:
    names = header.names
    if len(names) > MOST_FILE_COLUMNS:
        raise StudyError(
            f"it has {len(names):,} columns, over the limit of {MOST_FILE_COLUMNS:,}; keep fewer"
        )
    id_column = find_name(id_column, list(names.values()))
    id_place = next(place for place, name in names.items() if name == id_column)
    del names[id_place]
    rows = _body(header, most, remark)
    drop_footers(rows, header, id_place, remark)
    if not rows:
        raise StudyError(f"there is nobody below the header in row {header.row}")
    if len(rows) > most:
        raise _too_many(most)
    _even_out(rows, header, remark)
    _require_one_table(rows, header, id_place)
    _require_ids({number: row[id_place] for number, row in rows.items()}, id_column)
    return IdTable(
        id_column,
        tuple(names.values()),
        {row[id_place]: [row[place] for place in names] for row in rows.values()},
        {row[id_place]: number for number, row in rows.items()},
    )


def _body(header: Header, most: int, remark: Remark) -> Rows:
    rows: Rows = {}
    skipped: list[int] = []
    for number, row in enumerate(header.grid.rows(), 1):
        if number == header.row or not any(row):
            continue
        if number == header.row + 1 and set("".join(row)) <= _RULE and "---" in "".join(row):
            continue
        if number < header.row or row == header.cells:
            skipped.append(number)
        else:
            rows[number] = row
        if len(rows) > most + _SPARE_ROWS:
            raise _too_many(most)
    if skipped:
        remark(f"The header is row {header.row}. Skipped as a title: {numbered_rows(skipped)}.")
    return rows


def _require_one_table(rows: Rows, header: Header, id_place: int) -> None:
    """Under another header the columns mean something else."""
    name, names = header.cells[id_place], sorted(header.cells)
    for number, row in rows.items():
        heads_ids = row[id_place] == name and not any(cell[:1].isdigit() for cell in row)
        if heads_ids or (name in row and sorted(row) == names):
            raise StudyError(
                f"row {number} is another header, unlike that in row {header.row}; keep one table, "
                "with one header"
            )


def _even_out(rows: Rows, header: Header, remark: Remark) -> None:
    width = len(header.cells)
    short = [number for number, row in rows.items() if len(row) < width]
    uneven = [number for number, row in rows.items() if any(row[width:])]
    uneven += short if header.grid.separator == " " else []  # spaces cannot show a missing cell
    if uneven:
        raise StudyError(
            f"the header has {width} cells, but row {uneven[0]} has {len(rows[uneven[0]])}; put "
            "quotes around a cell that holds the separator, and give each column a name"
        )
    if short := [number for number in short if len(rows[number]) <= max(header.names)]:
        remark(f"The last cells of {numbered_rows(short)} are absent, and were taken as missing.")
    for row in rows.values():
        row += [""] * (width - len(row))
    for place in (place for place, name in enumerate(header.cells) if not name):
        if example := next((row[place] for row in rows.values() if row[place]), None):
            remark(f"Column {place + 1} has no name, and was skipped; it holds {quoted(example)}.")


def _require_ids(ids: Mapping[int, str], id_column: str) -> None:
    places: defaultdict[str, list[int]] = defaultdict(list)
    for number, person in ids.items():
        places[unicodedata.normalize("NFC", person)].append(number)
    faults = [f"it is missing in {numbered_rows(places.pop(''))}"] if "" in places else []
    repeated = [(person, numbers) for person, numbers in places.items() if numbers[1:]]
    faults += [f"{quoted(person)} is in {numbered_rows(at)}" for person, at in repeated[:_SHOWN]]
    faults += [f"{len(repeated) - _SHOWN:,} more are repeated"] if repeated[_SHOWN:] else []
    if faults:
        raise StudyError(
            f"each row needs an id of its own in the column {quoted(id_column)}, but "
            + "; ".join(faults)
            + ". Correct the ids, or delete rows that are no person's, such as units"
        )


def _too_many(most: int) -> StudyError:
    return StudyError(f"it has more rows than the limit of {most:,} people; take a sample")
