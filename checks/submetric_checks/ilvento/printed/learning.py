"""The vote and the learner as the paper prints them, with perfect threshold learners."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

from submetric.ilvento import linear_vote
from submetric_checks.engines.kit import Trials, Verdict, Witness
from submetric_spec.ilvento.submetrics import is_nontrivial
from submetric_spec.logic import Distance, Number, absolute

#: The vote when every hypothesis is right, from the distance and the thresholds.
RightVote: TypeAlias = Callable[[Number, Sequence[Number]], Number]
#: What a result is compared with: `true_distance` or `representative_distance`.
Target: TypeAlias = Callable[[Distance[str], str, str, str], Number]

#: Thresholds that end far below 1.
STOPS_SHORT = (Fraction(0), Fraction(1, 10))
THREE = dict.fromkeys("abc", Fraction(1, 3))
EPSILON = Fraction(1, 10)


def printed_gap(thresholds: Sequence[Number]) -> Number:
    return max((above - below for below, above in pairwise(thresholds)), default=0)


def printed_label(distance: Number, threshold: Number) -> int:
    """Definition 18 as printed."""
    return 1 if distance <= threshold else 0


def printed_point(candidate: Number, voter: Number, says: int) -> int:
    """What the hypothesis for the threshold `voter` adds to a candidate's score, as printed."""
    return 1 - says if voter < candidate else says


def printed_vote(distance: Number, thresholds: Sequence[Number]) -> Number:
    """Definition 10 as printed, with ties to the lowest. Thresholds are compared by index."""
    labels = [printed_label(distance, t) for t in thresholds]
    scores = [
        sum(printed_point(i, *vote) for vote in enumerate(labels)) for i in range(len(labels))
    ]
    return thresholds[scores.index(max(scores))]


def repaired_vote(distance: Number, thresholds: Sequence[Number]) -> Number:
    return linear_vote(thresholds, [distance < t for t in thresholds])


def perfectly_learned(
    vote: RightVote, metric: Distance[str], representatives: str, thresholds: Sequence[Number]
) -> Distance[str]:
    return lambda u, v: max(
        absolute(vote(metric(r, u), thresholds) - vote(metric(r, v), thresholds))
        for r in representatives
    )


def true_distance(metric: Distance[str], representative: str, u: str, v: str) -> Number:
    """D, which the text writes in several results where it means D_r."""
    return metric(u, v)


def equally_far(distance: Number) -> Distance[str]:
    return lambda u, v: distance * (u != v)


def keeps_half_of_three(
    hypothesis: Distance[str], distance: Number, is_far: bool, **shown: object
) -> Trials:
    """Whether it is (p - epsilon, 1/2)-nontrivial on three representatives, equally far apart."""
    promised = Fraction(2, 3) * is_far - EPSILON
    holds = is_nontrivial(hypothesis, equally_far(distance), THREE, promised, Fraction(1, 2))
    values = {"distance": distance, "learned": hypothesis("a", "b"), "promised_weight": promised}
    return [Witness([Verdict(holds, **shown, **values)])]
