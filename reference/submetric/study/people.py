"""The people of a study, as the expert sees them, and the limits on their table."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, SupportsIndex

import numpy as np

from submetric.study.errors import StudyError

if TYPE_CHECKING:
    import pandas as pd

MOST_PEOPLE = 2_000_000
MOST_COLUMNS = 100
LONGEST_NAME = 200
LONGEST_CELL = 5_000

_SAMPLE = 5_000


@dataclass(frozen=True)
class People:
    """`rows` holds each id's cells in the order of `columns`. All is text, and "" is missing.

    `id_column` is what the user's table calls the ids.

    >>> people = People(["age", "sex"], {"007": ["31", "F"], "NA": ["", "M"]}, sensitive=["sex"])
    >>> people.ids, people.cells("NA")
    (('007', 'NA'), {'age': '', 'sex': 'M'})
    """

    columns: Sequence[str]
    rows: Mapping[str, Sequence[str]] = field(repr=False)
    sensitive: Sequence[str] = ()
    id_column: str = "id"

    def __post_init__(self) -> None:
        if not 1 <= len(self.rows) <= MOST_PEOPLE:
            raise StudyError(f"a study takes 2 to {MOST_PEOPLE:,} people, not {len(self.rows):,}")
        if not 1 <= len(self.columns) <= MOST_COLUMNS:
            raise StudyError(
                f"a study shows the expert 1 to {MOST_COLUMNS} columns besides the id, not "
                f"{len(self.columns):,}; choose the columns to show"
            )
        for name, count in Counter(self.columns).items():
            _require_text(name, "a column's name", 1, LONGEST_NAME)
            if count > 1:
                raise StudyError(f"{count} columns are named {name!r}; rename them")
        if unknown := set(self.sensitive) - set(self.columns):
            raise StudyError(f"the sensitive column {min(unknown)!r} is not among those shown")
        if set(self.sensitive) == set(self.columns):
            raise StudyError(
                "every column is sensitive, so hiding them would leave the expert nothing to "
                "compare; show one that is not"
            )
        if not isinstance(self.rows, PackedRows):
            for person, cells in self.rows.items():
                _require_row(person, cells, len(self.columns))

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(self.rows)

    def cells(self, person: str) -> dict[str, str]:
        return dict(zip(self.columns, self.rows[person], strict=True))

    @cached_property
    def indices(self) -> dict[str, int]:
        return {person: index for index, person in enumerate(self.ids)}

    def index(self, person: str) -> int:
        if person not in self.indices:
            raise StudyError(f"nobody has the id {person!r}; ids are text, as in the study's table")
        return self.indices[person]

    def rows_at(self, indices: Iterable[SupportsIndex]) -> list[Sequence[str]]:
        return [self.rows[self.ids[index]] for index in indices]

    def sample(self) -> dict[str, Sequence[str]]:
        """Each column's cells, for the same few thousand people whenever it is asked."""
        indices = np.random.default_rng(0).permutation(len(self.ids))[:_SAMPLE]
        return dict(zip(self.columns, zip(*self.rows_at(indices), strict=True), strict=True))

    def table(self, indices: Iterable[SupportsIndex]) -> "pd.DataFrame":
        import pandas as pd  # slow to load, and a question does not need it

        return pd.DataFrame(self.rows_at(indices), columns=list(self.columns), dtype=object)

    def joined(self, newcomers: "People") -> "People":
        """These people and then the newcomers. Whoever is in both must have the same cells."""
        if not isinstance(newcomers, People):
            raise StudyError(f"give new people as a People, not as {type(newcomers).__name__}")
        if tuple(newcomers.columns) != tuple(self.columns):
            raise StudyError(f"new people need the study's columns, in order: {self.columns}")
        for person in newcomers.ids:
            if person in self.rows and tuple(self.rows[person]) != tuple(newcomers.rows[person]):
                raise StudyError(
                    f"the id {person!r} is in the study, with other cells; give a new person an "
                    "id of their own"
                )
        packed = PackedRows.of(self).packed | PackedRows.of(newcomers).packed
        rows = PackedRows(packed, len(self.columns))
        return People(self.columns, rows, self.sensitive, self.id_column)


@dataclass(frozen=True, eq=False)
class PackedRows(Mapping[str, Sequence[str]]):
    """Each row as one JSON text, which is read and checked when it is needed.

    That takes about a tenth of the memory of a text for each cell.
    """

    packed: dict[str, str]
    width: int

    @staticmethod
    def of(people: People) -> "PackedRows":
        if isinstance(people.rows, PackedRows):
            return people.rows
        packed = {person: as_json(list(cells)) for person, cells in people.rows.items()}
        return PackedRows(packed, len(people.columns))

    def __getitem__(self, person: str) -> Sequence[str]:
        try:
            cells: list[str] = json.loads(self.packed[person])
            _require_row(person, cells, self.width)
        except (ValueError, TypeError) as error:
            raise StudyError(f"the row of {person!r} is damaged ({error})") from None
        return cells

    def __contains__(self, person: object) -> bool:
        return person in self.packed

    def __iter__(self) -> Iterator[str]:
        return iter(self.packed)

    def __len__(self) -> int:
        return len(self.packed)


as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def require_pairs(pairs: Iterable[Sized]) -> None:
    for pair in pairs:
        if isinstance(pair, str) or not isinstance(pair, Sized) or len(pair) != 2:
            raise StudyError(f"give a list of pairs of ids, such as [('a', 'b')]; {pair!r} is none")


def require_name(by: object) -> None:
    _require_text(by, "the name of who answers", 1, LONGEST_NAME)


def _require_row(person: str, cells: Sequence[str], width: int) -> None:
    _require_text(person, "an id", 1, LONGEST_NAME)
    if len(cells) != width:
        raise StudyError(f"{person!r} has {len(cells)} cells, not {width}")
    with suppress(TypeError):
        if len("".join(cells)) <= LONGEST_CELL:  # much quicker than a look at each cell
            return
    for cell in cells:
        _require_text(cell, f"a cell of {person!r}", 0, LONGEST_CELL)


def _require_text(text: object, what: str, shortest: int, longest: int) -> None:
    if not isinstance(text, str):
        raise StudyError(f"{what} must be text, not {type(text).__name__}")
    if not shortest <= len(text) <= longest:
        raise StudyError(f"{what} takes {shortest} to {longest:,} characters, not {len(text):,}")
