"""The two groups of an experiment, and drawing samples and test pairs from them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from submetric.tsepenekas.bulk import Positions
from submetric_checks.experiments.oracles import Floats, Groups
from submetric_checks.experiments.plan import WEIGHTED, Setting

#: Our choice. A group is so large that a draw from it is nearly a draw from its mixture.
COMPONENTS, FEATURES, POPULATION = 8, 6, 200_000


def prepare(data: Groups | None, setting: Setting, seed: int, sample: int) -> Groups:
    """Real data, scaled over both groups as the setting's version does; or else a new mixture."""
    if data is None:
        assert setting.variance is not None
        return mixture(setting.variance, seed, sample)
    scaler = (StandardScaler if setting.oracle == WEIGHTED else MinMaxScaler)().fit(np.vstack(data))
    return scaler.transform(data[0]), scaler.transform(data[1])


@lru_cache(maxsize=1)
def mixture(variance: float, seed: int, sample: int) -> Groups:
    """Each group has its own Gaussians, each half as likely as the one before.

    Means are uniform in the unit cube, and each feature's variance is uniform up to `variance`.
    """
    rng, weights = generator(seed, "mixture", sample), 0.5 ** np.arange(COMPONENTS)

    def group() -> Floats:
        means, shares = rng.random((2, COMPONENTS, FEATURES))
        chosen = rng.choice(COMPONENTS, POPULATION, p=weights / weights.sum())
        return np.asarray(rng.normal(means[chosen], np.sqrt(variance * shares)[chosen]))

    return group(), group()


def generator(seed: int, purpose: str, run: int) -> np.random.Generator:
    """Random numbers that depend on no setting, so that settings are compared on the same draws."""
    return np.random.default_rng([run, *purpose.encode(), seed])


@dataclass(frozen=True)
class Draw:
    """The people drawn from one group, as row indices."""

    #: The people whom the oracle may be asked about.
    pool: Positions
    samples: Positions
    tests: Positions


def draw(size: int, setting: Setting, tests: int, held_out: bool, rng: np.random.Generator) -> Draw:
    """The test people are the same whether or not they are held out: at most a quarter of all.

    Without replacement, a pool that is too small gives everyone in it.
    """
    shuffled, count = rng.permutation(size), min(tests, size // 4)
    tested = rng.permutation(np.resize(shuffled[:count], tests))
    pool = shuffled[count:] if held_out else shuffled
    if setting.replacement:
        return Draw(pool, rng.choice(pool, setting.samples), tested)
    return Draw(pool, rng.permutation(pool)[: setting.samples], tested)
