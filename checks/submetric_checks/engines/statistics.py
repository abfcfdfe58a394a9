"""An exact one-sided binomial test of a bound on a probability."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import comb
from zlib import crc32

import numpy as np
from numpy.random import Generator

from submetric_checks.engines.evidence import BrokenTrialError, Evidence, Kind, counted
from submetric_checks.engines.settings import Settings
from submetric_checks.engines.verdict import Verdict
from submetric_spec.logic import Number

#: The probability that a whole run rejects any true bound, and the most tests that a run may have.
#: Each test gets an equal part (Bonferroni), so no result depends on which other claims were run.
FALSE_ALARM, MOST_TESTS = Fraction(1, 10_000), 100
LEVEL = FALSE_ALARM / MOST_TESTS
POWER = Fraction(99, 100)


@dataclass(frozen=True)
class Sample:
    """Repeat an experiment, whose verdict is claimed to fail with probability at most `bound`.

    `experiment` must take all its randomness from its generator. `runs` is a pair for quick and
    deep. `promised` holds the other probabilities in the claim, by name. Like `bound`, each must be
    strictly between 0 and 1, or the instance is vacuous.
    """

    experiment: Callable[[Generator], Verdict]
    bound: Number
    domain: str
    runs: tuple[int, int]
    promised: Mapping[str, Number] = field(default_factory=dict)

    def run(self, settings: Settings) -> Evidence:
        require_meaningful({"the probability of failure": self.bound, **self.promised})
        bound, runs = Fraction(self.bound), settings.pick(*self.runs)
        too_many = rejection_count(runs, bound)
        if too_many > runs:
            raise BrokenTrialError(f"{counted(runs, 'run')} could never reject the bound {bound}")
        rng = np.random.default_rng([settings.seed, crc32(self.domain.encode())])
        failures: list[Verdict] = []
        made = 0
        while made < runs and len(failures) < too_many:  # no later run could undo a rejection
            made += 1
            if not (verdict := self.experiment(rng)).holds():
                failures.append(verdict)
        detectable = smallest_detected(runs, too_many)
        facts = {
            "domain": self.domain,
            "trials": runs,
            "failures": len(failures),
            "bound": str(bound),
            "rejects_at": too_many,
            "seed": settings.seed,
            "confidence": float(1 - LEVEL),
            "power": float(POWER),
            "smallest_violation_detected": detectable,
        }
        among = f"the first {made:,} of " * (made < runs) + counted(runs, "run")
        found = f"{len(failures):,} of {among} failed, against a bound of {bound}"
        test = f"an exact test at confidence {float(1 - LEVEL)}, seed {settings.seed}"
        if len(failures) >= too_many:
            account = f"{found}, which {test} rejects; {self.domain}"
            return Evidence(Kind.REFUTED, "", account, facts, (failures[0].witness(),))
        power = f"would catch a true rate of {detectable} with probability {float(POWER)}"
        account = f"{found}; {test}, {power}; {self.domain}"
        return Evidence(Kind.STATISTICAL, counted(runs, "run"), account, facts, reach=runs)


def require_meaningful(probabilities: Mapping[str, Number]) -> None:
    """A probability that is promised to be at least 0, or at most 1, checks nothing."""
    for name, value in probabilities.items():
        if not 0 < value < 1:
            raise BrokenTrialError(f"the instance is vacuous: {name} is {value}")


@cache
def rejection_count(runs: int, bound: Fraction) -> int:
    """The fewest failures that reject the bound at significance LEVEL, or `runs` + 1 if none do.

    >>> rejection_count(100, Fraction(1, 10))
    28
    """
    fail, whole = bound.numerator, bound.denominator
    ways = (comb(runs, k) * fail**k * (whole - fail) ** (runs - k) for k in range(runs, -1, -1))
    allowed = LEVEL * whole**runs
    return runs + 1 - sum(tail <= allowed for tail in accumulate(ways))


def smallest_detected(runs: int, too_many: int) -> float:
    """The least failure rate, in thousandths, that the test rejects with probability POWER."""
    from scipy.special import bdtrc  # slow to import; the probability of more than k failures

    return bisect_left(range(1001), POWER, key=lambda n: bdtrc(too_many - 1, runs, n / 1000)) / 1000
