"""A data set as two groups of rows: the married, and everyone else."""

import warnings
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import fetch_openml

from submetric_checks.experiments.data.datasets import DataError, Dataset, Remark
from submetric_checks.experiments.data.files import find_files, read_cells
from submetric_checks.experiments.data.tables import tabulate
from submetric_checks.experiments.oracles import Groups

#: With a quarter held out, this leaves over 1,000 pairs to ask about.
FEWEST = 50


@dataclass(frozen=True)
class Loaded:
    dataset: Dataset
    groups: Groups
    #: Empty if the data came from OpenML.
    files: list[Path]

    @property
    def is_whole(self) -> bool:
        return sum(map(len, self.groups)) == self.dataset.size


def load(dataset: Dataset, path: Path | None, remark: Remark) -> Loaded:
    """Read a file or a folder, or else fetch from OpenML. Raises DataError.

    Each category becomes its place in alphabetical order, so that the codes depend neither on the
    order of the rows nor on where they came from.
    """
    files = [] if path is None else find_files(dataset, path, remark)
    tables = [read_table(dataset, file, remark) for file in files] or [_fetch(dataset, remark)]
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
    if min(map(len, loaded.groups)) < FEWEST:
        raise DataError(
            f"{path} has {married.sum():,} married people and {(~married).sum():,} others, and "
            f"each group needs at least {FEWEST}; give all of {' and '.join(dataset.parts)}"
        )
    if not loaded.is_whole:
        remark(
            f"There are {len(rows):,} people here, and {dataset.size:,} in "
            f"{' and '.join(dataset.parts)} as published. Is a file or a part of one missing?"
        )
    return loaded


def read_table(dataset: Dataset, path: Path, remark: Remark) -> pd.DataFrame:
    """The features in one file or archive, under their published names."""
    parts = read_cells(dataset, path, remark)
    return pd.concat([tabulate(dataset, name, cells, remark) for name, cells in parts.items()])


def _fetch(dataset: Dataset, remark: Remark) -> pd.DataFrame:
    source = f"OpenML data set {dataset.openml_id}"
    remark(f"No --data was given, so scikit-learn fetches {source}, unless it has a copy.")
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "A network error")  # the message below says more
            frame = fetch_openml(data_id=dataset.openml_id, as_frame=True, n_retries=1).data
    except (OSError, HTTPException, ValueError) as error:
        raise DataError(
            f"cannot fetch {source} ({error}). Without a network, get {dataset.title} from the "
            f"UCI Machine Learning Repository on another machine, and give --data its zip, "
            f"{' and '.join(dataset.parts)}, or their folder"
        ) from None
    cells = frame.astype(object).where(frame.notna(), "").astype(str).to_numpy().tolist()
    return tabulate(dataset, source, [list(frame.columns), *cells], remark)
