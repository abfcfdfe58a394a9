"""Instances on which a legal relaxed arbiter causes as much error as the bounds allow."""

from collections.abc import Iterable
from fractions import Fraction

from submetric._arguments import precision_of, require_precision, universe
from submetric.ilvento.merging import LabelledSubmetric
from submetric.metrics import Pseudometric
from submetric.relaxed_arbiters import RelaxedArbiter, SimulatedArbiter, ask_estimate
from submetric_spec.logic import Number, T


def ask_every_estimate(
    arbiter: RelaxedArbiter[T], individuals: Iterable[T], representatives: Iterable[T]
) -> LabelledSubmetric[T]:
    """The naive method: one noisy real query for each representative and other individual.

    Ilvento, Proposition 23. Its `alpha` is 2 alpha_h.

    >>> arbiter = SimulatedArbiter.never_unsure(lambda a, b: abs(a - b) / 4, 0.05, 0.1)
    >>> ask_every_estimate(arbiter, range(5), [0])(1, 4)
    0.75
    """
    _, alpha_h = precision_of(arbiter)
    everyone, chosen = universe(individuals, representatives)
    labels = {
        r: {u: 0 if u == r else ask_estimate(arbiter, r, u) for u in everyone} for r in chosen
    }
    return LabelledSubmetric(labels, 2 * alpha_h)


def noise_instance(
    alpha_l: Number, alpha_h: Number, error: Number
) -> tuple[Pseudometric[str], SimulatedArbiter[str]]:
    """Individuals x and y at distance 0, whom `ask_every_estimate` puts `error` apart.

    Ilvento, Proposition 23. Any error below 2 alpha_h is possible, up to 1.

    >>> metric, arbiter = noise_instance(0.0625, 0.125, error=0.1875)
    >>> ask_every_estimate(arbiter, metric.individuals, ["r"])("x", "y"), metric("x", "y")
    (0.1875, Fraction(0, 1))
    """
    _require_error(alpha_l, alpha_h, error, times=2)
    return _twins(alpha_l, alpha_h, {}, {"x": -error / 2, "y": error / 2})


def grouping_instance(
    alpha_l: Number, alpha_h: Number, error: Number
) -> tuple[Pseudometric[str], SimulatedArbiter[str]]:
    """Individuals x and y at distance 0, whom `group_then_label` puts `error` apart.

    The construction is ours. They join two groups, one nearer to r and one farther, and the noise
    moves those groups' labels farther apart still. Any error strictly between 4 alpha_l and 4
    alpha_h is possible, for alpha_h up to 1/4.

    >>> from submetric.ilvento import group_then_label
    >>> metric, arbiter = grouping_instance(0.0625, 0.125, error=0.46875)
    >>> group_then_label(arbiter, metric.individuals, "r")("x", "y"), metric("x", "y")
    (0.46875, Fraction(0, 1))
    """
    _require_error(alpha_l, alpha_h, error, times=4)
    if not (error > 4 * alpha_l and 4 * alpha_h <= 1):
        raise ValueError("the instance needs an error above 4 alpha_l, and alpha_h at most 1/4")
    outwards = {"near": -error / 4, "far": error / 4}
    return _twins(alpha_l, alpha_h, outwards, outwards)


def _twins(
    alpha_l: Number, alpha_h: Number, offsets: dict[str, Number], noise: dict[str, Number]
) -> tuple[Pseudometric[str], SimulatedArbiter[str]]:
    """A line with r at 0, x and y at 1/2, and others offset from 1/2. Only r's distances err."""
    half = Fraction(1, 2)
    others = {name: half + offset for name, offset in offsets.items()}
    metric = Pseudometric.on_line({"r": 0, **others, "x": half, "y": half})

    def is_unsure(a: str, b: str, x: str, y: str) -> bool:
        return {a, b, x, y} - {"r"} in ({"x", "near"}, {"y", "far"})

    def noise_of(a: str, b: str) -> Number:
        return noise.get(a, 0) + noise.get(b, 0) if "r" in (a, b) else 0

    return metric, SimulatedArbiter(metric, alpha_l, alpha_h, is_unsure, noise_of)


def _require_error(alpha_l: Number, alpha_h: Number, error: Number, times: int) -> None:
    require_precision(alpha_l, alpha_h)
    if not (0 <= error <= 1 and error < times * alpha_h):
        raise ValueError(f"error must be from 0 to 1 and below {times} alpha_h, not {error!r}")
