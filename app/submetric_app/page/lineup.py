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
    first, last = prompt.pairs[0], prompt.pairs[-1]
    shared = set(first) & set(last)
    shape: Literal["pair", "triplet", "quad"]
    if len(shared) == 1:
        (middle,), (left,), (right,) = shared, set(first) - shared, set(last) - shared
        shape, partners = "triplet", [(left, middle), (middle, middle), (right, middle)]
    else:
        shape = "pair" if len(prompt.pairs) == 1 else "quad"
        partners = [both for u, v in prompt.pairs for both in ((u, v), (v, u))]
    cells = [(people.cells(person), people.cells(partner)) for person, partner in partners]
    rows = {
        column: [Cell(own[column], own[column] != other[column]) for own, other in cells]
        for column in prompt.columns
    }
    return Lineup(shape, rows)
