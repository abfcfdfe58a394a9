"""Adult or Credit as two groups of rows, from a file, a folder, an archive or OpenML."""

import re
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import HTTPException
from io import BytesIO
from pathlib import Path, PurePath
from typing import IO
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd
from sklearn.datasets import fetch_openml

from submetric_app.reading.datasets import Dataset
from submetric_app.reading.features import tabulate
from submetric_app.reading.files import likeliest, open_grids, read_bytes
from submetric_app.reading.messages import ReadingError, naming
from submetric_checks.experiments.oracles import Groups
from submetric_checks.own_matrix.errors import Remark

_FEWEST = 50  # with a quarter held out, this leaves over 1,000 pairs to ask about
_MOST_BYTES = 2**24  # the largest published file has 5.3 MiB
#: A table's endings. Of two forms of one file, the earlier is read.
_ENDINGS = [
    "",
    *[".data", ".test", ".xls", ".xlsx", ".ods", ".csv", ".tsv", ".txt", ".zip", ".parquet"],
]


@dataclass(frozen=True)
class Loaded:
    """The married, and everyone else. `files` is empty if the data came from OpenML."""

    dataset: Dataset
    groups: Groups
    files: list[Path]

    @property
    def is_whole(self) -> bool:
        return sum(map(len, self.groups)) == self.dataset.size


def load(dataset: Dataset, path: Path | None, remark: Remark) -> Loaded:
    """Read a file or a folder, or else fetch from OpenML.

    Each category becomes its position in alphabetical order, so that the codes depend neither on
    the order of the rows nor on where they came from.
    """
    files = [] if path is None else _find_files(dataset, path, remark)
    tables = [read_features(dataset, file, remark) for file in files] or [_fetch(dataset, remark)]
    table = pd.concat(tables, ignore_index=True)
    married = table[dataset.marital].isin(dataset.married).to_numpy()
    for feature, published in dataset.categories.items():
        counts = table[feature].value_counts()
        if len(counts) != published and (len(counts) > published or len(table) == dataset.size):
            remark(
                f"{feature} has {len(counts)} values, and {published} as published, which changes "
                f"their codes. The rarest is {counts.index[-1]!r}."
            )
        table[feature] = pd.factorize(table[feature], sort=True)[0] + 1
    rows = np.ascontiguousarray(table.to_numpy(np.float64))
    loaded = Loaded(dataset, (rows[married], rows[~married]), files)
    if min(map(len, loaded.groups)) < _FEWEST:
        raise ReadingError(
            f"{path} has {married.sum():,} married people and {(~married).sum():,} others, and "
            f"each group needs at least {_FEWEST}; give all of {' and '.join(dataset.parts)}"
        )
    if not loaded.is_whole:
        remark(
            f"There are {len(rows):,} people here, and {dataset.size:,} in "
            f"{' and '.join(dataset.parts)} as published. Is a file or a part of one missing?"
        )
    return loaded


def read_features(dataset: Dataset, path: Path, remark: Remark) -> pd.DataFrame:
    """The features in one file or archive, under their published names."""
    with naming(path), path.open("rb") as file:
        try:
            return pd.concat(_tables(dataset, path.name, file, remark))
        except (BadZipFile, EOFError, zlib.error) as error:
            raise ReadingError(f"it is damaged or misnamed ({error})") from None
        except RuntimeError as error:  # zipfile's word for a password, or a method that it lacks
            raise ReadingError(f"{error}; unpack it first") from None


def _tables(dataset: Dataset, name: str, file: IO[bytes], remark: Remark) -> Iterator[pd.DataFrame]:
    content = read_bytes(file, _MOST_BYTES)
    if _ending(name) == ".zip":
        archive = ZipFile(BytesIO(content))
        for member in _choose(dataset, archive.namelist(), name, remark):
            yield from _tables(dataset, member, archive.open(member), remark)
    else:
        grids = open_grids(content, name, _MOST_BYTES, remark, strict=False)
        grid = likeliest(grids, lambda row: 2 * (len(row) - 1) >= dataset.width, remark)
        yield tabulate(dataset, name, grid.rows(), remark)


def _find_files(dataset: Dataset, path: Path, remark: Remark) -> list[Path]:
    """The files in a folder; or the file itself, with any other part that stands beside it."""
    named = re.match("|".join(dataset.parts.values()), path.name, re.IGNORECASE)
    if not (path.is_dir() or (named and len(dataset.parts) > 1 and path.exists())):
        return [path]
    folder = path if path.is_dir() else path.parent
    with naming(folder):
        names = [file.name for file in folder.iterdir() if file.is_file()]
    if path.is_dir() or not named:
        return [path / name for name in _choose(dataset, names, str(path), remark)]
    twins = [n for n in names if n[named.end() :].lower() == path.name[named.end() :].lower()]
    found = _parts(dataset, twins) or [path.name]
    for name in sorted(set(found) - {path.name}):
        remark(f"{name} stands beside {path.name}, and was read too.")
    return [folder / name for name in found]


def _choose(dataset: Dataset, names: list[str], source: str, remark: Remark) -> list[str]:
    if parts := _parts(dataset, names):
        return parts
    copies = _matching(dataset.copies, names)
    if not copies:
        raise ReadingError(
            f"{source} lacks {' and '.join(dataset.parts)}; if {dataset.title} is there under "
            "another name, give that file itself as --data"
        )
    if len(copies) > 1:
        remark(f"{source} holds {', '.join(copies)}. Only {copies[0]} was read.")
    return copies[:1]


def _parts(dataset: Dataset, names: list[str]) -> list[str]:
    return [name for part in dataset.parts.values() for name in _matching(part, names)[:1]]


def _matching(pattern: str, names: list[str]) -> list[str]:
    start = re.compile(rf"(?!\.|~\$)({pattern})", re.IGNORECASE)
    tables = [name for name in names if _ending(name) in _ENDINGS and not name.endswith("/")]
    found = [name for name in sorted(tables) if start.match(PurePath(name).name)]
    return sorted(found, key=lambda name: _ENDINGS.index(_ending(name)))


def _ending(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _fetch(dataset: Dataset, remark: Remark) -> pd.DataFrame:
    source = f"OpenML data set {dataset.openml_id}"
    remark(f"No --data was given, so scikit-learn fetches {source}, unless it has a copy.")
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "A network error")  # the message below says more
            frame = fetch_openml(data_id=dataset.openml_id, as_frame=True, n_retries=1).data
    except (OSError, HTTPException, ValueError) as error:
        raise ReadingError(
            f"cannot fetch {source} ({error}). Without a network, get {dataset.title} from the "
            f"UCI Machine Learning Repository on another machine, and give --data its zip, "
            f"{' and '.join(dataset.parts)}, or their folder"
        ) from None
    cells = frame.astype("string").fillna("").to_numpy().tolist()
    return tabulate(dataset, source, enumerate([list(frame.columns), *cells], 1), remark)
