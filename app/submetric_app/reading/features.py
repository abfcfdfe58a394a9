"""From the rows of a UCI file to a checked table of features, with a row for each person."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

from submetric_app.reading.cells import GROUPED, as_number, is_blank
from submetric_app.reading.datasets import Dataset
from submetric_app.reading.messages import ReadingError
from submetric_checks.own_matrix.errors import Remark


def tabulate(
    dataset: Dataset, name: str, cells: Iterable[tuple[int, list[str]]], remark: Remark
) -> pd.DataFrame:
    """Find the columns by their header, or else by their published order."""
    rows: dict[int, list[str]] = {}
    skipped: list[int] = []
    columns: list[int] = []
    width = dataset.width
    known = set(map(_key, dataset.features + dataset.synonyms))
    for line, row in cells:
        filled = len(row) - row.count("")
        while row and not row[-1]:
            row.pop()
        if " ".join(row).lower().lstrip("| ").startswith("1x3 cross"):
            continue  # adult.test opens with this comment
        if not any(map(str.isdigit, row)) and len(known.intersection(map(_key, row))) > 2:
            if not (columns and rows):  # Credit has two headers, and joined files repeat theirs
                columns, width = _find_columns(dataset, name, row), len(row)
        elif filled <= 2 or (not rows and 2 * filled < dataset.width):
            skipped.append(line)
        else:
            rows[line] = row
    if not rows:
        raise ReadingError(f"{name} has no rows of people. {_expected(dataset)}")
    columns = columns or list(range(dataset.offset, dataset.width - 1))  # the last is the label
    for line, row in rows.items():
        if not max(columns) < len(row) <= width:
            raise ReadingError(
                f"{name}, line {line} has {len(row)} cells, not {width}. {_expected(dataset)}"
            )
    if skipped:
        more = f", and so were {len(skipped) - 1:,} more" if skipped[1:] else ""
        remark(f"{name}, line {skipped[0]} holds no person and was skipped{more}.")
    table = pd.DataFrame.from_dict(rows, orient="index")[columns]
    table.columns = dataset.features
    return pd.DataFrame({key: _column(dataset, name, table[key]) for key in dataset.features})


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _expected(dataset: Dataset) -> str:
    return (
        f"{dataset.title} is published as {' and '.join(dataset.parts)}, in {dataset.width} "
        f"columns; those needed are {', '.join(dataset.features)}"
    )


def _find_columns(dataset: Dataset, name: str, header: Sequence[str]) -> list[int]:
    keys = [_key(cell) for cell in header]
    indices = {
        feature: [index for index, key in enumerate(keys) if key in (_key(feature), _key(synonym))]
        for feature, synonym in zip(dataset.features, dataset.synonyms, strict=True)
    }
    if missing := [feature for feature, found in indices.items() if not found]:
        raise ReadingError(f"{name} lacks these columns of {dataset.title}: {', '.join(missing)}")
    if repeated := [feature for feature, found in indices.items() if found[1:]]:
        raise ReadingError(f"{name} has more than one column for {', '.join(repeated)}; keep one")
    return [found[0] for found in indices.values()]


def _column(dataset: Dataset, name: str, cells: pd.Series) -> pd.Series:
    """Categories in lower case, with "?" for unknown; everything else a whole number."""
    feature, distinct = cells.name, cells.drop_duplicates()

    def require(good: pd.Series, reason: str) -> None:
        if not good.all():
            line = good.idxmin()
            raise ReadingError(f"{name}, line {line}: {feature} is {cells[line]!r}, {reason}")

    text = distinct.str.normalize("NFKC").str.lower()
    if feature in dataset.categories:
        values = text.mask(text.map(is_blank), "?")
    else:
        require(
            text.map(GROUPED.fullmatch).isna(),
            "which could hold decimals or thousands; write whole numbers with no separators",
        )
        values = text.map(as_number)
        require(values % 1 == 0, "which is not a whole number")
    if feature == dataset.marital:
        statuses = dataset.married | dataset.unmarried
        require(values.isin(statuses), f"which is none of {', '.join(sorted(map(str, statuses)))}")
    return cells.map(values.set_axis(distinct))
