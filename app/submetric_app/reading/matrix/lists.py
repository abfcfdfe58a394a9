"""Saying what a file is, once it has failed as a matrix."""

import re
from collections.abc import Sequence
from statistics import mode

from submetric_app.reading.matrix.rows import Row

_REMEDY = "give a square of distances, with one row and one column for each individual"
_TRIPLETS = f"it looks like a list of triplets, which say who is closer but not how far; {_REMEDY}"
_PAIRS = f"it looks like a list of pairs; {_REMEDY}, not one row for each pair"
_PEOPLE = f"it looks like a table of people, with a column for each attribute; {_REMEDY}"
_TRIPLET_NAME = re.compile(r"winner|loser|anchor|positive|negative|closer|nearer|f[au]rther")
_PAIR_NAME = re.compile(r"dist(ance)?|(dis)?similarity")


def other_kind(opening: Sequence[list[str]]) -> str | None:
    """The refusal for a list of triplets, of pairs or of people, if the opening rows are one."""
    width = mode(map(len, opening)) if opening else 0
    rows = [row for row in opening if len(row) == width and 2 * row.count("") < width]
    if len(rows) < 3 or 2 * len(rows) < len(opening) or not 1 < width < 100:
        return None
    names, firsts = [name.lower() for name in rows[0]], {row[0].lower() for row in rows[1:]}
    has_header = Row(0, [*filter(None, names)]).words.all() and firsts.isdisjoint(names)
    body = rows[1:] if has_header else rows
    if has_header and sum(bool(_TRIPLET_NAME.fullmatch(name)) for name in names) > 1:
        return _TRIPLETS
    tips = [Row(0, row) for row in body[:3]]
    if any(all(tip.number(at + i) == 0 for i, tip in enumerate(tips)) for at in range(3)):
        return None  # a diagonal starts there
    columns = list(zip(*body, strict=True))
    links = [at for at in range(min(3, width - 1)) if _name_the_same(*columns[at : at + 2])]
    if any(map(_PAIR_NAME.fullmatch, names[2:])) and (links or width == 3):
        return _PAIRS
    has_words = has_header and all(tip.words[2:].any() for tip in tips)
    if links and (len(body) > width + 2 or has_words):
        are_trios = all(len(set(row[links[0] :][:3])) == 3 for row in body)
        return _TRIPLETS if links[0] + 1 in links and are_trios else _PAIRS
    if not has_header:
        return _PAIRS if width == 3 and len(body) > width + 2 else None
    return _PEOPLE if (abs(len(body) - width) > 2 or has_words) else None


def _name_the_same(first: Sequence[str], second: Sequence[str]) -> bool:
    """Both hold words or whole numbers from one pool. Numbers that never repeat are row ids."""
    shared = set(first) & set(second) - {""}
    cells = Row(0, [*first, *second])
    is_pool = bool(shared) and 3 * len(shared) >= min(len(set(first)), len(set(second)))
    repeats = len(set(first)) < len(first) or not cells.count
    differ = 3 * sum(a == b for a, b in zip(first, second, strict=True)) <= len(first)
    return is_pool and repeats and differ and not re.search(r"\d[.,]\d*[1-9]", cells.packed)
