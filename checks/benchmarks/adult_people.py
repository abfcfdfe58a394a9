"""People from Adult, and two made-up metrics on them for a simulated arbiter to answer from.

The data is UCI Adult (Becker and Kohavi 1996, CC BY 4.0), in its original form.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist

from submetric_app.reading.datasets import ADULT
from submetric_app.reading.uci import read_features

Rows = NDArray[np.float64]


def find_file(folder: Path, name: str) -> Path:
    path = next((p for p in (folder / name, folder / f"{name}.gz") if p.exists()), None)
    if path is None:
        raise FileNotFoundError(f"{folder} holds neither {name} nor {name}.gz")
    return path


def read_people(folder: Path, name: str) -> Rows:
    """Six features from 0 to 1: age, education, hours, log capital gain, married, and male."""
    table = read_features(ADULT, find_file(folder, name), print)
    features = [
        (table["age"] - 17) / 73,
        (table["education-num"] - 1) / 15,
        (table["hours-per-week"] - 1) / 98,
        np.log1p(table["capital-gain"]) / np.log(100_000),
        table[ADULT.marital].isin(ADULT.married),
        table["sex"] == "male",
    ]
    return np.column_stack(features).astype(np.float64)


@dataclass(frozen=True)
class Truth:
    """An L1 or L2 distance between images of the features."""

    image: Callable[[Rows], Rows]
    norm: int

    def all_pairs(self, people: Rows) -> Rows:
        """The distance for each unordered pair, in the order of scipy's `pdist`."""
        return np.asarray(pdist(self.image(people), "minkowski", p=self.norm))

    def by_position(self, people: Rows) -> Callable[[int, int], float]:
        """The same distance, in plain Python because an arbiter is asked one pair at a time."""
        images, p = self.image(people).tolist(), self.norm

        def distance(i: int, j: int) -> float:
            total = sum(abs(a - b) ** p for a, b in zip(images[i], images[j], strict=True))
            return float(total ** (1 / p))

        return distance


def _linear(people: Rows) -> Rows:
    age, education, hours, gain, married, _ = people.T
    mixed = [0.5 * age, 0.6 * education + 0.1 * age, 0.5 * hours, 0.2 * gain, 0.1 * married]
    return np.column_stack(mixed)


def _nonlinear(people: Rows) -> Rows:
    age, education, hours, gain, _, _ = people.T
    prime_age = np.exp(-(((age - 0.4) / 0.25) ** 2))  # the young and the old are alike
    degree, overtime = education >= 0.79, hours > 0.4  # from a bachelor's; over 40 hours
    parts = [0.35 * prime_age, 0.3 * degree, 0.2 * overtime * education, 0.15 * gain]
    return np.column_stack(parts)


#: No two people in Adult are more than 1 apart, and neither metric looks at sex.
TRUTHS = {"mahalanobis": Truth(_linear, 2), "nonlinear": Truth(_nonlinear, 1)}
