"""The people of a study, as the expert sees them, and the limits on their table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from submetric.study.errors import StudyError

MOST_PEOPLE = 20_000
MOST_COLUMNS = 100
LONGEST_NAME = 200
LONGEST_CELL = 5_000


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
        if not 2 <= len(self.rows) <= MOST_PEOPLE:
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
        for person, cells in self.rows.items():
            _require_text(person, "an id", 1, LONGEST_NAME)
            if len(cells) != len(self.columns):
                raise StudyError(f"{person!r} has {len(cells)} cells, not {len(self.columns)}")
            what = f"a cell of {person!r}"
            for cell in cells:
                _require_text(cell, what, 0, LONGEST_CELL)

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(self.rows)

    def cells(self, person: str) -> dict[str, str]:
        return dict(zip(self.columns, self.rows[person], strict=True))


def require_name(by: object) -> None:
    _require_text(by, "the name of who answers", 1, LONGEST_NAME)


def _require_text(text: object, what: str, shortest: int, longest: int) -> None:
    if not isinstance(text, str):
        raise StudyError(f"{what} must be text, not {type(text).__name__}")
    if not shortest <= len(text) <= longest:
        raise StudyError(f"{what} takes {shortest} to {longest:,} characters, not {len(text):,}")
