"""Bounds around any estimate of a distance, from answers that the estimate never saw.

This is split conformal prediction, conditional on the answers (Vovk 2012). Its guarantee has the
form of Ilvento's Definition 9, and its claim is ext.calibration.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, inf, log
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from submetric._arguments import require_function
from submetric.ruler.questions import ROUNDING

Floats: TypeAlias = NDArray[np.float64]

#: The share of pairs that a bound may miss, and the chance that it misses more.
EPSILON = DELTA = 0.05

_STEPS = (0.25, 0.2, 0.1, 0.05)  # in which people give a number from 0 to 1


class Distances(NamedTuple):
    """For each pair an estimate, and bounds on the distance that the expert would state."""

    estimate: Floats
    lower: Floats
    upper: Floats


@dataclass(frozen=True)
class Calibration:
    """The bounds lie `below` and `above` an estimate, in units of its spread.

    Where the expert answers in multiples of `step`, each bound moves inwards to such a multiple.
    """

    below: float
    above: float
    step: float | None = None

    @property
    def is_informative(self) -> bool:
        """With too few answers it is not, and the bounds are 0 and 1."""
        return self.below < inf

    def around(self, estimate: Floats, spread: Floats) -> Distances:
        lower = _up(estimate - self.below * spread - ROUNDING, self.step)
        upper = _down(estimate + self.above * spread + ROUNDING, self.step)
        return Distances(estimate, lower.clip(0, estimate), upper.clip(estimate, 1))


def widen(
    estimate: Floats,
    spread: Floats,
    stated: Floats,
    epsilon: float = EPSILON,
    delta: float = DELTA,
    step: float | None = None,
) -> Calibration:
    """The narrowest bounds that miss no more of the `stated` distances than is allowed."""
    misses = allowed_misses(len(stated), epsilon, delta)
    if misses < 0:
        return Calibration(inf, inf)
    too_high = np.sort((estimate - _down(stated, step)) / spread)
    too_low = np.sort((_up(stated, step) - estimate) / spread)
    return Calibration(float(too_high[-1 - misses]), float(too_low[-1 - misses]), step)


def allowed_misses(answers: int, epsilon: float = EPSILON, delta: float = DELTA) -> int:
    """How many answers a bound may miss, or -1 if there are too few for any bound.

    A bound that misses more than `epsilon` of all pairs misses so few with chance at most `delta`.

    >>> [allowed_misses(answers) for answers in (58, 59, 92, 93)]
    [-1, 0, 0, 1]
    """
    from scipy.special import bdtr  # slow to import; the chance of at most k successes

    return int(np.count_nonzero(bdtr(np.arange(answers), answers, epsilon) <= delta)) - 1


def fewest_answers(epsilon: float = EPSILON, delta: float = DELTA) -> int:
    """
    >>> fewest_answers()
    59
    """
    return ceil(log(delta) / log(1 - epsilon))


def step_of(stated: Floats) -> float | None:
    """The largest of the usual steps in which nine in ten of these distances are given.

    >>> step_of(np.array([0.1, 0.35, 0.5])), step_of(np.array([0.1, 0.37, 0.5]))
    (0.05, None)
    """
    for step in _STEPS:
        if 10 * np.count_nonzero(_up(stated, step) > _down(stated, step)) < len(stated):
            return step
    return None


def _down(values: Floats, step: float | None) -> Floats:
    return values if step is None else (np.floor(values / step + ROUNDING) * step).round(12)


def _up(values: Floats, step: float | None) -> Floats:
    return 0 - _down(-values, step)


class PairMetric(Protocol):
    """A learned metric, as metric-learn and our estimators have them."""

    def pair_distance(self, pairs: Any, /) -> ArrayLike: ...


#: Either kind takes whatever the user's individuals are: rows, ids or anything else.
AnyMetric: TypeAlias = PairMetric | Callable[[Any, Any], float]
Pairs: TypeAlias = Sequence[Sequence[object]] | NDArray[np.generic]


@dataclass(frozen=True)
class CalibratedMetric:
    """What `calibrate` returns. `knots` maps the metric's values to the expert's scale."""

    metric: AnyMetric
    calibration: Calibration
    knots: tuple[Floats, Floats] | None = None

    def distances(self, pairs: Pairs) -> Distances:
        """The estimate, the lower bound and the upper bound for each pair."""
        estimate = _on_scale(_measure(self.metric, pairs), self.knots)
        return self.calibration.around(estimate, np.ones_like(estimate))


def calibrate(
    metric: AnyMetric,
    pairs: Pairs,
    answers: ArrayLike,
    *,
    scale_on: tuple[Pairs, ArrayLike] | None = None,
    epsilon: float = EPSILON,
    delta: float = DELTA,
) -> CalibratedMetric:
    """Put bounds around any metric, from an expert's `answers`, from 0 to 1, about `pairs`.

    `metric` is a function of two individuals, or has a method `pair_distance`. If its values are
    not on the expert's scale, give other pairs and their answers as `scale_on`, such as those that
    it was fitted to. An increasing function is fitted to them.

    With confidence 1 - `delta`, the expert would state a distance below the lower bound for at
    most the share `epsilon` of pairs. The same holds above the upper bound. That is true however
    poor the metric is, if `pairs` are independent random draws of the pairs that you will ask
    about, and neither they nor their answers had any part in making or choosing the metric.

    >>> rng = np.random.default_rng(0)
    >>> pairs = rng.random((200, 2))
    >>> answers = (abs(pairs[:, 0] - pairs[:, 1]) + rng.normal(0, 0.05, 200)).clip(0, 1)
    >>> calibrated = calibrate(lambda a, b: abs(a - b), pairs, answers)
    >>> [round(float(values[0]), 1) for values in calibrated.distances([(0.25, 0.75)])]
    [0.5, 0.4, 0.6]
    """
    for name, chance in (("epsilon", epsilon), ("delta", delta)):
        if not 0 < chance < 1:
            raise ValueError(f"{name} must be above 0 and below 1, such as 0.05, not {chance!r}")
    stated, values = _stated(answers, pairs), _measure(metric, pairs)
    if allowed_misses(len(stated), epsilon, delta) < 0:
        raise ValueError(
            f"{len(stated)} answers are too few for epsilon = {epsilon} and delta = {delta}; it "
            f"takes {fewest_answers(epsilon, delta)}"
        )
    knots = None if scale_on is None else _knots(metric, *scale_on)
    if knots is None and values.max() > 1 + ROUNDING:
        warnings.warn(
            f"the metric gives values up to {values.max():.3g}, and the expert's scale ends at 1, "
            "so the bounds will be wide; give scale_on",
            stacklevel=2,
        )
    calibration = widen(_on_scale(values, knots), np.ones_like(values), stated, epsilon, delta)
    return CalibratedMetric(metric, calibration, knots)


def _measure(metric: AnyMetric, pairs: Pairs) -> Floats:
    if hasattr(metric, "pair_distance"):
        values = np.asarray(metric.pair_distance(pairs), np.float64)
    else:
        require_function("metric", metric, "two individuals, or have a method pair_distance")
        values = np.array([metric(a, b) for a, b in pairs], np.float64)
    if values.shape != (len(pairs),) or not (np.isfinite(values) & (values >= 0)).all():
        raise ValueError("the metric must give one finite number, 0 or more, for each pair")
    return values


def _stated(answers: ArrayLike, pairs: Pairs) -> Floats:
    stated = np.asarray(answers, np.float64)
    if stated.shape != (len(pairs),):
        raise ValueError(f"give one answer for each of the {len(pairs)} pairs, not {stated.shape}")
    if not ((stated >= 0) & (stated <= 1)).all():
        raise ValueError("each answer must be from 0 to 1; leave out the pairs that were skipped")
    return stated


def _knots(metric: AnyMetric, pairs: Pairs, answers: ArrayLike) -> tuple[Floats, Floats]:
    from sklearn.isotonic import IsotonicRegression

    fitted = IsotonicRegression().fit(_measure(metric, pairs), _stated(answers, pairs))
    return fitted.X_thresholds_, fitted.y_thresholds_


def _on_scale(values: Floats, knots: tuple[Floats, Floats] | None) -> Floats:
    return np.minimum(values, 1) if knots is None else np.interp(values, *knots)
