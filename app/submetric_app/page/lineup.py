"""The people of a question as a table: a column for each person, and their differences marked."""

from dataclasses import dataclass
from typing import Literal

from submetric.study import People, Prompt


@dataclass(frozen=True)
class Cell:
    text: str
    differs: bool


@dataclass(frozen=True)
class Lineup:
    """All that the template learns of people, so it cannot show an id or a hidden column."""

    shape: Literal["pair", "triplet", "quad"]
    rows: dict[str, list[Cell]]


def line_up(people: People, prompt: Prompt) -> Lineup:
    """Someone who is in both pairs stands once, in the middle. The first pair is on the left."""
    if prompt.kind == "triplet":
        first, second = map(set, prompt.pairs)
        (middle,), (left,), (right,) = first & second, first - second, second - first
        partners = [(left, middle), (middle, middle), (right, middle)]
    else:
        partners = [both for u, v in prompt.pairs for both in ((u, v), (v, u))]
    cells = [(people.cells(person), people.cells(partner)) for person, partner in partners]
    rows = {
        column: [Cell(own[column], own[column] != other[column]) for own, other in cells]
        for column in prompt.columns
    }
    return Lineup("pair" if prompt.kind == "real" else prompt.kind, rows)
