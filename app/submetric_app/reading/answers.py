"""A table of answers that were collected elsewhere: our own export, triplets or rated pairs."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeAlias
from unicodedata import normalize

from submetric.study import Judgement, People, StudyError
from submetric.study.importing import as_answer
from submetric_app.reading.cells import as_number, is_blank
from submetric_app.reading.header import find_name
from submetric_app.reading.messages import ReadingError, listed, naming
from submetric_app.reading.table import read_table
from submetric_checks.own_matrix.errors import Remark, quoted
from submetric_checks.own_matrix.names import loosely, spelling_rule

_Row: TypeAlias = Mapping[str, str]

_EXPORTED = ("first_a", "first_b", "second_a", "second_b", "reply")
#: A person, the one who is more like them, and the one who is less.
_TRIPLETS = (
    ("head", "winner", "loser"),
    ("anchor", "positive", "negative"),
    ("head", "closer", "farther"),
)
_PAIRS = (("a", "b"), ("id_a", "id_b"), ("first", "second"), ("left", "right"))
_RATINGS = ("distance", "dissimilarity", "similarity", "rating")
_WHO = ("by", "expert", "rater", "annotator", "who")
_FORMS = "head,winner,loser for triplets, a,b,distance for rated pairs, or those of `study export`"


@dataclass
class AnswerRows:
    """The judgements by their rows' numbers, and the other rows' numbers by what is wrong."""

    usable: dict[int, Judgement] = field(default_factory=dict)
    unusable: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))


def read_answers(
    path: Path,
    people: People,
    by: str,
    remark: Remark,
    sheet: str | None = None,
    ends: tuple[float, float] | None = None,
    experts: Iterable[str] = (),
) -> AnswerRows:
    """`by` is for rows that name nobody. `ends` has the ratings that mean 0 and 1.

    A name is spelled as among the `experts`, or as it first stands, however its accents are stored.
    """
    signs = (_EXPORTED[0], *(names[1] for names in _TRIPLETS), *_RATINGS)
    table = read_table(path, signs, remark, sheet, has_unique_ids=False, needs=_FORMS)
    cells, names = table.cells, list(table.cells)
    with naming(path):
        ids, judge = _form(table.id_column, names, cells[table.id_column].tolist(), ends, remark)
    if judge is _exported:
        cells = cells.map(lambda cell: cell.removeprefix("'"))
    person = _speller(people, {name for column in ids for name in cells[column] if name})
    who, found = _first(names, [(name,) for name in _WHO]), AnswerRows()
    spelled = {normalize("NFC", name): name for name in experts}
    for number, *values in cells.itertuples():
        row = dict(zip(names, values, strict=True))
        try:
            name = (row[who[0]] if who else "") or by
            name = spelled.setdefault(normalize("NFC", name), name)
            judgement = judge(name, [row[column] for column in ids], row)
            pairs = [(person(u), person(v)) for u, v in judgement.pairs]
            as_answer(judgement := judgement._replace(pairs=pairs), people)
        except StudyError as error:
            found.unusable[str(error)].append(number)
        else:
            found.usable[number] = judgement
    return found


def _form(
    sign: str,
    names: Sequence[str],
    cells: Sequence[str],
    ends: tuple[float, float] | None,
    remark: Remark,
) -> tuple[list[str], Callable[[str, Sequence[str], _Row], Judgement]]:
    """The columns of ids, and what makes a judgement of a row. `cells` are those under `sign`."""
    is_rated = loosely(sign) in _RATINGS
    if ends and not is_rated:
        raise ReadingError("it holds no rated pairs; leave out --range")
    if loosely(sign) == loosely(_EXPORTED[0]):
        return [find_name(name, names) for name in _EXPORTED][:4], _exported
    if not (ids := _first(names, _PAIRS if is_rated else _TRIPLETS)):
        raise ReadingError(f"its columns are {listed(names)}; name them {_FORMS}")
    if not is_rated:
        return ids, _triplet
    return ids, partial(_rated, sign, ends or _plain_ends(sign, cells, remark))


def _first(names: Sequence[str], choices: Sequence[Sequence[str]]) -> list[str]:
    """The first choice of columns that the table has, as it spells them."""
    have = set(map(loosely, names))
    chosen = next((choice for choice in choices if have.issuperset(map(loosely, choice))), ())
    return [find_name(name, names) for name in chosen]


def _plain_ends(column: str, cells: Sequence[str], remark: Remark) -> tuple[float, float]:
    """On a scale from 1 to 7, each 1 would pass for the largest distance."""
    numbers = [number for number in map(as_number, cells) if math.isfinite(number)]
    outside = sum(not 0 <= number <= 1 for number in numbers)
    if loosely(column) == "similarity" or 2 * outside > len(numbers):
        raise ReadingError(
            f"the column {quoted(column)} holds no distances from 0 to 1; give --range with the "
            "rating for two who are the same, and then that for two with nothing in common"
        )
    if loosely(column) == "rating":
        remark("Ratings were read as distances: 0 is the same. If 1 is, give --range 1 0.")
    return 0, 1


def _speller(people: People, names: set[str]) -> Callable[[str], str]:
    """Gives each name as the study spells it."""
    key = str if all(name in people.rows for name in names) else spelling_rule(people.ids)
    known = {key(person): person for person in people.ids}

    def person(name: str) -> str:
        if name in people.rows:
            return name
        if key(name) not in known:
            raise StudyError(f"{quoted(name)} is not in the study" if name else "an id is missing")
        return known[key(name)]

    return person


def _triplet(by: str, ids: Sequence[str], row: _Row) -> Judgement:
    head, winner, loser = ids
    return Judgement(by, [(head, winner), (head, loser)], "first")


def _rated(
    column: str, ends: tuple[float, float], by: str, ids: Sequence[str], row: _Row
) -> Judgement:
    (same, apart), rating = ends, as_number(row[column])
    if not min(ends) <= rating <= max(ends):
        raise StudyError(f"its {column} is no number from {min(ends):g} to {max(ends):g}")
    return Judgement(by, [(ids[0], ids[1])], (rating - same) / (apart - same))


def _exported(by: str, ids: Sequence[str], row: _Row) -> Judgement:
    cell = {loosely(name): text for name, text in row.items()}
    for column, fault in (
        ("withdrawn_time", "it was withdrawn"),
        ("simulation", "it was simulated"),
        ("sensitive_hidden", "the sensitive columns were hidden"),
    ):
        text = cell.get(loosely(column), "")
        if not (is_blank(text) or as_number(text) == 0 or text.lower() == "false"):
            raise StudyError(fault)
    reply = cell["reply"].lower()
    if math.isnan(number := as_number(reply)):
        is_one_pair = all(map(is_blank, ids[2:])) and reply not in ("first", "second", "too-close")
        return Judgement(by, [(ids[0], ids[1]), (ids[2], ids[3])][: 2 - is_one_pair], reply)
    if not all(map(is_blank, ids[2:])):
        raise StudyError("it has a number for two pairs")
    return Judgement(by, [(ids[0], ids[1])], number)
