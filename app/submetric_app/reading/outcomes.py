"""What really happened to each person, from a column beside their scores."""

from collections.abc import Sequence

from submetric_app.reading.cells import as_number, is_blank
from submetric_app.reading.messages import ReadingError, listed
from submetric_app.reading.scores import join_cells
from submetric_app.reading.table import Table
from submetric_checks.own_matrix.errors import Remark, quoted
from submetric_checks.own_matrix.names import loosely

_NO_AND_YES = {"no": 0, "false": 0, "yes": 1, "true": 1}


def join_outcomes(
    table: Table, column: str, ids: Sequence[str], classes: Sequence[str], remark: Remark
) -> dict[str, int]:
    """For one column of scores, 0 or 1. For several, the index of the one that an outcome names."""
    cells = join_cells(table, column, ids)
    meanings = {cell: _outcome(cell, classes) for cell in dict.fromkeys(cells)}
    if unclear := [cell for cell, k in meanings.items() if k is None and not is_blank(cell)]:
        expected = "1 or 0, yes or no, or true or false"
        if classes[1:]:
            expected = f"the name of a column of scores ({listed(classes)})"
        raise ReadingError(
            f"the outcomes in {quoted(column)} must each be {expected}, or else empty; not "
            f"{listed(unclear)}"
        )
    known = {u: k for u, cell in zip(ids, cells, strict=True) if (k := meanings[cell]) is not None}
    if len(set(known.values())) < 2:
        raise ReadingError(f"{quoted(column)} has no two different outcomes, so shows no accuracy")
    if len(known) < len(ids):
        remark(f"The accuracy leaves out the {len(ids) - len(known):,} who have no outcome.")
    return known


def _outcome(cell: str, classes: Sequence[str]) -> int | None:
    """
    >>> _outcome("YES", ["risk"]), _outcome("0,0", ["risk"]), _outcome("2.0", ["1", "2", "3"])
    (1, 0, 1)
    """
    if not classes[1:]:
        return {0.0: 0, 1.0: 1}.get(as_number(cell), _NO_AND_YES.get(loosely(cell)))
    named = [k for k, name in enumerate(classes) if name == cell] or [
        k
        for k, name in enumerate(classes)
        if loosely(name) == loosely(cell) or as_number(name) == as_number(cell)
    ]
    return named[0] if len(named) == 1 else None
