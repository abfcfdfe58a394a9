"""Definition 18 and Assumption 1."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import TypeAlias

from numpy.random import Generator

from submetric.ilvento import (
    BallLearner,
    Budget,
    FiniteClassLearner,
    ThresholdLearner,
    ThresholdTask,
    largest_gap,
    round_down,
)
from submetric_checks.engines.kit import (
    Edit,
    Examples,
    Exhaust,
    Given,
    Mutant,
    Repair,
    Sample,
    Stated,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.instances.constants import HALF, TINY
from submetric_checks.ilvento.instances.symbolic import any_thresholds, explore
from submetric_checks.ilvento.judging.supports import supports
from submetric_checks.ilvento.printed.learning import (
    STOPS_SHORT,
    equally_far,
    keeps_half_of_three,
    perfectly_learned,
    printed_gap,
    printed_vote,
)
from submetric_spec.ilvento.threshold_learning import (
    ASSUMPTION_1,
    DEF_18,
    finite_class_sample_size,
    is_below,
)
from submetric_spec.logic import Distance, Number, all_of

Below: TypeAlias = Callable[[Distance[str], str, Number, str], bool]


def _within(metric: Distance[str], r: str, threshold: Number, u: str) -> bool:
    return metric(r, u) <= threshold


def _labels(below: Below, distance: Number, thresholds: Sequence[Number]) -> list[bool]:
    return [below(lambda r, u: distance, "r", t, "u") for t in thresholds]


@checks(DEF_18, Repair("< in place of <=", below=is_below))
def printed_labels_determine_the_rounding(below: Below = _within) -> Trials:
    thresholds, distances = (0, HALF), (Fraction(1, 4), HALF)
    labels = [_labels(below, d, thresholds) for d in distances]
    rounded = [round_down(d, thresholds) for d in distances]
    holds = labels[0] != labels[1] or rounded[0] == rounded[1]
    shown = {"thresholds": thresholds, "distances": distances, "labels": labels, "rounded": rounded}
    return [Witness([Verdict(holds, **shown)])]


_AS_PRINTED = Mutant("is true on the threshold, as printed", below=_within)
_R_IS_BELOW = Mutant("puts r below 0", below=lambda d, r, t, u: (d(r, u) < t) | (d(r, u) == 0))


@checks(
    DEF_18,
    _AS_PRINTED,
    _R_IS_BELOW,
    Mutant("is false just below", below=Edit("< threshold", "< threshold - Fraction(1, 10**20)")),
)
def is_false_on_the_threshold(below: Below = is_below) -> Trials:
    under, on, over = _labels(below, HALF, [HALF + TINY, HALF, HALF - TINY])
    (itself,) = _labels(below, 0, [0])
    false = {"on the threshold": on, "10^-30 above it": over, "r itself, at 0": itself}
    return [Stated({"10^-30 below the threshold": under}, false)]


@checks(
    DEF_18,
    _AS_PRINTED,
    _R_IS_BELOW,
    Mutant("puts everyone below 1", below=lambda d, r, t, u: (d(r, u) < t) | (t == 1)),
)
def labels_determine_the_rounding(below: Below = is_below) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        thresholds, d, e = any_thresholds(given, count), given.unit("d(u)"), given.unit("d(v)")
        pairs = zip(_labels(below, d, thresholds), _labels(below, e, thresholds), strict=True)
        rounded = round_down(d, thresholds), round_down(e, thresholds)
        return Verdict(all_of(a == b for a, b in pairs) == (rounded[0] == rounded[1]), to=rounded)

    domain = "any two distances and every set T"
    return explore(theorem, domain, (6, 14), measure="|T|")


@checks(ASSUMPTION_1, Repair("alpha_T counts the gap up to 1", gap=largest_gap))
def printed_gap_gives_nontriviality(
    gap: Callable[[Sequence[Number]], Number] = printed_gap,
) -> Trials:
    """Theorem 19's premise at gamma = 1/100 and c = 1/2 asks more than Theorem 17's."""
    learned = perfectly_learned(printed_vote, equally_far(1), "abc", STOPS_SHORT)
    is_far = 2 * (Fraction(6, 100) + gap(STOPS_SHORT)) < 1
    return keeps_half_of_three(learned, 1, is_far, thresholds=STOPS_SHORT)


@checks(ASSUMPTION_1, Repair("alpha_T counts the gap up to 1", gap=largest_gap))
def printed_gap_bounds_what_labels_hide(
    gap: Callable[[Sequence[Number]], Number] = printed_gap,
) -> Trials:
    near, far = Fraction(1, 5), Fraction(1)
    alike = _labels(_within, near, STOPS_SHORT) == _labels(_within, far, STOPS_SHORT)
    shown = {"thresholds": STOPS_SHORT, "distances": (near, far), "largest_gap": gap(STOPS_SHORT)}
    return [Witness([Verdict(not alike or far - near <= gap(STOPS_SHORT), **shown)])]


@checks(ASSUMPTION_1, Mutant("takes 9/10 as many", size=Edit("1 / Fraction(e", "0.9 / Fraction(e")))
def sample_size_meets_the_union_bound(
    size: Callable[[int, Number, Number], int] = finite_class_sample_size,
) -> Trials:
    def grid(limit: int) -> Iterator[tuple[int, Fraction, Fraction]]:
        probabilities = [Fraction(1, k) for k in range(1, limit + 1)]
        return product((1, 2, 100, 10**6), probabilities, probabilities)

    def judge(point: tuple[int, Fraction, Fraction]) -> Verdict:
        hypotheses, epsilon, delta = point
        holds = hypotheses * (1 - epsilon) ** size(*point) <= delta
        return Verdict(holds, H=hypotheses, epsilon=epsilon, delta=delta, m=size(*point))

    domain = "|H| of 1, 2, 100 and 10^6, with epsilon and delta each 1/k for k <= {}"
    return [Exhaust(judge, grid, domain, (20, 60))]


def subsets(members: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Every subset, the largest first."""
    return (s for count in range(len(members), -1, -1) for s in combinations(members, count))


def every_hypothesis(size: int) -> list[Callable[[int], bool]]:
    """In this order, the first that fits errs on every unseen individual who is not below."""
    return [subset.__contains__ for subset in subsets(range(size))]


IGNORES_CLASS_SIZE = Edit("len(self.hypotheses)", "1", FiniteClassLearner.sample_size)


def _exactly(learner_for: Callable[[int], ThresholdLearner[int]]) -> Examples[tuple[int, ...]]:
    """Individual u is at distance u from the representative 0, and `cut` of them are below."""

    def shapes(limit: int) -> Iterator[tuple[int, ...]]:
        for size in range(2, limit + 1):
            yield from product([size], range(size + 1), (size + 1, 2 * size), (3, 20), (1, 3))

    def judge(shape: tuple[int, ...]) -> Verdict:
        size, cut, over_epsilon, over_delta, skew = shape
        budget = Budget(Fraction(1, over_epsilon), Fraction(1, over_delta))
        weights = [Fraction(skew if u == 0 else 1, size - 1 + skew) for u in range(size)]
        learner, failure = learner_for(size), Fraction(0)
        for seen, probability in supports(weights, learner.sample_size(budget)):
            task = ThresholdTask(0, Fraction(cut, size), seen, [u < cut for u in seen], budget)
            hypothesis = learner.learn(task)
            error = sum(weights[u] for u in range(size) if hypothesis(u) != (u < cut))
            failure += probability * (error > budget.epsilon)
        shown = {"weights": weights, "below": cut, "budget": budget, "chance_of_failure": failure}
        return Verdict(failure <= budget.delta, **shown)

    domain = "up to {} individuals, even and uneven, with each threshold and four budgets"
    return Examples(judge, shapes, domain, (5, 7))


@checks(
    ASSUMPTION_1,
    Mutant("ignores the size of its class", learner=IGNORES_CLASS_SIZE),
    Mutant(
        "fits only the positive examples",
        learner=Edit("in known)", "in known if label)", FiniteClassLearner.learn),
    ),
)
def finite_class_learner_meets_it(
    learner: Callable[..., ThresholdLearner[int]] = FiniteClassLearner,
) -> Trials:
    return [_exactly(lambda size: learner(every_hypothesis(size)))]


@checks(
    ASSUMPTION_1,
    Mutant(
        "asks for 2/3 as many examples",
        learner=Edit("budget.epsilon", "budget.epsilon * 3 / 2", BallLearner.sample_size),
    ),
    Mutant("takes the nearest positive", learner=Edit("max(in", "min(in", BallLearner.learn)),
    Mutant(
        "widens the ball by a quarter",
        learner=Edit("u: proxy(r, u)", "u: 0.8 * proxy(r, u)", BallLearner.learn),
    ),
)
def ball_learner_meets_it(learner: Callable[..., ThresholdLearner[float]] = BallLearner) -> Trials:
    budget, balls = Budget(Fraction(1, 20), Fraction(1, 10)), learner(lambda r, u: abs(r - u))
    beyond, last_needed = 0.5, 0.45  # uniform on [0, 1], where [0, 1/2) is below the threshold

    def once(rng: Generator) -> Verdict:
        sample = rng.random(balls.sample_size(budget)).tolist()
        hypothesis = balls.learn(
            ThresholdTask(0, 0.25, sample, [u < beyond for u in sample], budget)
        )
        holds = hypothesis(last_needed) and not hypothesis(beyond)  # it is a ball round 0
        return Verdict(holds, largest_positive=max((u for u in sample if u < beyond), default=None))

    domain = "uniform draws from [0, 1] under the distance |u - v| / 2, at epsilon = 1/20"
    return [
        _exactly(lambda size: learner(lambda r, u: abs(r - u))),  # type: ignore[arg-type,return-value]
        Sample(once, budget.delta, domain, (1500, 6000), {"epsilon": budget.epsilon}),
    ]
