"""Finding a study's people among the names in another file."""

from collections.abc import Container, Sequence
from functools import partial

from submetric.study.exporting import spreadsheet_text
from submetric_app.reading.messages import ReadingError, listed
from submetric_checks.own_matrix.errors import Remark, quoted
from submetric_checks.own_matrix.names import spelling_rule


def unguarded(name: str, ids: Container[str]) -> str:
    """An id without the apostrophe that our own tables put before a formula.

    >>> [unguarded(name, {"@kim", "ann"}) for name in ("'@kim", "'ann", "'@lee")]
    ['@kim', "'ann", "'@lee"]
    """
    is_guarded = name not in ids and name[1:] in ids and spreadsheet_text(name[1:]) == name
    return name[1:] if is_guarded else name


def find_ids(ids: Sequence[str], names: Sequence[str], source: str, remark: Remark) -> list[int]:
    """The index of each id among the names. Those that are missing are named in a ReadingError.

    Letter case, spacing and a number's ".0" may differ, unless they tell two people apart.
    """
    if not set(names).issuperset(ids):
        names = list(map(partial(unguarded, ids=set(ids)), names))
    key = str if set(names).issuperset(ids) else spelling_rule(ids, names)
    indices = {key(name): index for index, name in enumerate(names)}
    if missing := [person for person in ids if key(person) not in indices]:
        known = set(map(key, ids))
        spare = [name for name in names if key(name) not in known]
        is_padded = {u.lstrip("0") for u in missing} & {name.lstrip("0") for name in spare}
        raise ReadingError(
            f"{source} lacks {len(missing):,} of the study's {len(ids):,} ids: {listed(missing)}. "
            + (f"It has these, which are not in the study: {listed(spare)}. " if spare else "")
            + ("Some differ only in leading zeros, and 007 is not 7. " if is_padded else "")
            + "Give everyone a row, named as in the table of people"
        )
    found = [indices[key(person)] for person in ids]
    if respelled := [(u, names[i]) for u, i in zip(ids, found, strict=True) if u != names[i]]:
        person, name = respelled[0]
        more = f", and so for {len(respelled) - 1:,} more" if respelled[1:] else ""
        remark(f"{quoted(name)} in {source} was taken to be {quoted(person)}{more}.")
    if len(names) > len(ids):
        remark(
            f"The study has {len(ids):,} of the {len(names):,} people in {source}. The other "
            f"{len(names) - len(ids):,} were left out."
        )
    return found
