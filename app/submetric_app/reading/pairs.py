"""A table with two people's ids in each row."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from submetric_app.reading.header import find_name
from submetric_app.reading.matching import unguarded
from submetric_app.reading.messages import ReadingError, naming, some
from submetric_app.reading.table import read_table
from submetric_checks.own_matrix.errors import Remark, quoted
from submetric_checks.own_matrix.names import spelling_rule


def read_pairs(
    path: Path, ids: Sequence[str], remark: Remark, sheet: str | None = None
) -> tuple[pd.DataFrame, list[tuple[str, str]]]:
    """The table's cells, and the ids in its columns a and b as `ids` spells them."""
    table = read_table(path, ["a"], remark, sheet, has_unique_ids=False, needs="of ids a and b")
    with naming(path):
        columns = [table.id_column, find_name("b", list(table.cells))]
        table.cells[columns] = sides = table.cells[columns].map(partial(unguarded, ids=set(ids)))
        names = pd.unique(sides.to_numpy().ravel()).tolist()
        key = str if set(ids).issuperset(names) else spelling_rule(ids)
        known = {key(person): person for person in ids}
        if unknown := {name for name in names if key(name) not in known}:
            rows = sides[sides.isin(unknown).any(axis=1)].itertuples()
            faults = [
                f"{quoted(name) if name else 'an empty cell'} in row {row}"
                for row, *pair in rows
                for name in pair
                if name in unknown
            ]
            raise ReadingError(
                f"these name nobody in the study: {some(faults)}. Correct them, or give new people "
                "as --people"
            )
    spelled = {name: known[key(name)] for name in names}
    return table.cells, [(spelled[a], spelled[b]) for a, b in sides.itertuples(index=False)]
