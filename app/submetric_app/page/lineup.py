"""The people of a question as a table: a column for each person, and their differences marked."""

from dataclasses import dataclass
from typing import Literal

from submetric.study import People, Prompt
from submetric.study.wording import Wording

#: So few columns fit on any screen, and are easiest to read if each keeps its place.
_MOST_IN_PLACE = 8


@dataclass(frozen=True)
class Cell:
    text: str
    differs: bool


@dataclass(frozen=True)
class Lineup:
    """All that the template learns of people, so it cannot show an id or a hidden column.

    Rows are by their headings. Of many, those that hold no difference are `alike`, not `rows`.
    """

    shape: Literal["pair", "triplet", "quad"]
    rows: dict[str, list[Cell]]
    alike: dict[str, list[Cell]]


def line_up(people: People, prompt: Prompt, wording: Wording) -> Lineup:
    """Someone who is in both pairs stands once, in the middle. The first pair is on the left."""
    if prompt.kind == "triplet":
        first, second = map(set, prompt.pairs)
        (middle,), (left,), (right,) = first & second, first - second, second - first
        partners = [(left, middle), (middle, middle), (right, middle)]
    else:
        partners = [both for u, v in prompt.pairs for both in ((u, v), (v, u))]
    cells = [(people.cells(person), people.cells(partner)) for person, partner in partners]
    rows = {
        wording.heading(name): [Cell(own[name], own[name] != other[name]) for own, other in cells]
        for name in prompt.columns
    }
    differing = {name: row for name, row in rows.items() if any(cell.differs for cell in row)}
    shown = rows if len(rows) <= _MOST_IN_PLACE else differing
    alike = {name: row for name, row in rows.items() if name not in shown}
    return Lineup("pair" if prompt.kind == "real" else prompt.kind, shown, alike)
