"""What the vote gives at one pair, for any number of thresholds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import z3
from z3 import And, BoolRef, Implies, Or

from submetric.ilvento import Budget, largest_gap, round_down
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    INT,
    REAL,
    Call,
    Contract,
    Loop,
    MapOf,
    Seq,
    SequenceOf,
    Shape,
    Verify,
    View,
    each,
    some,
)
from submetric_checks.engines.lifting import lift
from submetric_checks.ilvento.chance.arguments import CALLS
from submetric_checks.ilvento.chance.learner_code import A_BUDGET
from submetric_checks.ilvento.chance.learners import has_the_gap
from submetric_checks.ilvento.contracts.arguments import (
    METRIC,
    NUMBERS,
    REQUIRE_THRESHOLDS,
    are_thresholds,
    must_hold,
)
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.threshold_learning import is_below
from submetric_spec.ilvento.unambiguous import is_clear
from submetric_spec.logic import Distance, Number, absolute, all_of, implies
from submetric_spec.metrics import is_triangle

Combine = Callable[..., Distance[str]]


def _is_a_turn(at: View, among: z3.ArithRef) -> dict[str, BoolRef]:
    winner, says_below = at.winner, at.below
    return {
        "the winner is a threshold": And(winner >= 0, winner < among),
        "its hypothesis says no": Or(winner == 0, ~says_below[winner]),
        "the next one says yes": Or(winner + 1 == among, says_below[winner + 1]),
    }


#: The vote is for a threshold at which the hypotheses turn from no to yes. That is all we need.
VOTE = Contract(
    takes={"thresholds": NUMBERS, "below": SequenceOf(BOOL)},
    requires=lambda at: {
        "each threshold has a vote": And(at.below.size == at.thresholds.size, at.below.size > 0)
    },
    returns=REAL,
    shows={"winner": (INT, lambda at: at.winner)},
    equals={"result": lambda at: at.thresholds[at.winner]},
    ensures=lambda at: _is_a_turn(at, at.below.size),
    loops={
        "for index": Loop(
            lambda at: {
                **_is_a_turn(at, at.done + 1),
                "no score is above the best": at.score <= at.best,
                "the last leads if it won": Implies(at.winner == at.done, at.score == at.best),
            }
        )
    },
)


def has_no_gap_above(thresholds: Seq, alpha: z3.ArithRef) -> BoolRef:
    def is_narrow(j: z3.ArithRef, k: z3.ArithRef) -> BoolRef:
        return Implies(k == j + 1, thresholds[k] - thresholds[j] <= alpha)

    return And(1 - thresholds[thresholds.size - 1] <= alpha, each(0, thresholds.size, is_narrow))


def _is_close(at: View) -> dict[str, BoolRef]:
    top, lost = at.thresholds[at.thresholds.size - 1], at.distance - at.result
    is_near = And(-at.margin < lost, lost < at.gap + at.margin)
    is_rounded = And(lost >= 0, lost <= at.gap, (lost < at.gap) | (at.result == top))
    return {
        "it is a threshold's size": And(at.result >= 0, at.result <= top),
        "it is close": Implies(at.is_right, z3.If(at.margin > 0, is_near, is_rounded)),
    }


def _can_be_close(at: View) -> dict[str, BoolRef]:
    def is_right(i: z3.ArithRef) -> BoolRef:
        counts = z3.Abs(at.distance - at.thresholds[i]) >= at.margin
        return Implies(counts, at.below[i] == (at.distance < at.thresholds[i]))

    return {
        **VOTE.requires(at),
        **are_thresholds(at.thresholds),
        "no gap is wider": has_no_gap_above(at.thresholds, at.gap),
        "the numbers are in range": And(at.margin >= 0, at.distance >= 0, at.distance <= 1),
        "the hypotheses are right": Implies(at.is_right, each(1, at.below.size, is_right)),
    }


#: `is_right` says that no hypothesis errs whose threshold is `margin` or more from the distance.
CLOSE_VOTE = replace(
    VOTE,
    ghosts={"distance": REAL, "gap": REAL, "margin": REAL, "is_right": BOOL},
    requires=_can_be_close,
    shows={},
    equals={},
    ensures=_is_close,
)


_LARGEST_GAP = Contract(
    takes={"thresholds": NUMBERS},
    requires=lambda at: are_thresholds(at.thresholds),
    returns=REAL,
    ensures=lambda at: {
        "no gap is larger": has_no_gap_above(at.thresholds, at.result),
        "it is a gap": has_the_gap(at.thresholds, at.result),
    },
)


def _is_last(at: View, j: z3.ArithRef) -> BoolRef:
    next_is_above = Or(j + 1 == at.thresholds.size, at.distance < at.thresholds[j + 1])
    return And(at.result == at.thresholds[j], at.result <= at.distance, next_is_above)


_ROUND_DOWN = Contract(
    takes={"distance": REAL, "thresholds": NUMBERS},
    requires=lambda at: {
        **are_thresholds(at.thresholds),
        "it is a distance": And(at.distance >= 0, at.distance <= 1),
    },
    returns=REAL,
    ensures=lambda at: {
        "it is the last threshold that is not above": some(
            0, at.thresholds.size, partial(_is_last, at)
        )
    },
)


VOTING = {
    **CALLS,
    "largest_gap": Call(_LARGEST_GAP),
    "linear_vote": Call(VOTE),
    "require_thresholds": Call(REQUIRE_THRESHOLDS),
}


def _at_a_pair(
    holds: Callable[..., bool],
    more: dict[str, Shape],
    premises: Callable[[View], BoolRef],
) -> Verify:
    def requires(at: View) -> dict[str, BoolRef]:
        epsilon, delta = at.budget.epsilon, at.budget.delta
        sides = at.metric(at.r, at.u), at.metric(at.r, at.v), at.metric(at.u, at.v)
        return {
            **are_thresholds(at.thresholds),
            "it is a triangle": And(is_triangle(*sides), *(side <= 1 for side in sides)),
            "it is a budget": And(epsilon > 0, epsilon <= 1, delta > 0, delta <= 1),
            "the hypotheses are as stated": premises(at),
        }

    contract = must_hold(
        takes={"thresholds": NUMBERS, "budget": A_BUDGET, "metric": METRIC, **more}
        | dict.fromkeys("ruv", INDIVIDUAL),
        requires=requires,
        calls={**VOTING, "round_down": Call(_ROUND_DOWN)},
        pure_caches=True,
    )
    covers = "any pair of any pseudometric, and any number of thresholds"
    return Verify(holds, contract, covers, lambda at: at.thresholds.size == 2)


def right_hypotheses_give_the_rounded_distance(combine: Combine) -> Verify:
    def holds(
        thresholds: Sequence[Number], budget: Budget, metric: Distance[str], r: str, u: str, v: str
    ) -> bool:
        value = combine(thresholds, lambda t, _: partial(is_below, metric, r, t), budget)(u, v)
        first, second = round_down(metric(r, u), thresholds), round_down(metric(r, v), thresholds)
        if value != absolute(first - second):
            return False
        alpha = largest_gap(thresholds)
        return (absolute(value - representative_distance(metric, r, u, v)) <= alpha) & (
            value < metric(u, v) + alpha
        )

    return _at_a_pair(holds, {}, lambda _: z3.BoolVal(True))


def _is_right_where_clear(at: View, x: z3.ExprRef) -> BoolRef:
    def is_right(t: z3.ArithRef) -> BoolRef:
        counts = lift(is_clear, at.metric(at.r, x), t, at.alpha_h)
        return Implies(counts, at.says(t, x) == is_below(at.metric, at.r, t, x))

    return And(at.alpha_h > 0, at.alpha_h <= 1, at.thresholds.every(is_right))


def _with_any_hypotheses(holds: Callable[..., bool]) -> Verify:
    return _at_a_pair(
        holds,
        {"says": MapOf(REAL, INDIVIDUAL, BOOL), "alpha_h": REAL},
        lambda at: And(_is_right_where_clear(at, at.u), _is_right_where_clear(at, at.v)),
    )


def a_pair_without_clear_errors_is_close(combine: Combine, bound: Callable[..., Number]) -> Verify:
    def holds(
        thresholds: Sequence[Number],
        budget: Budget,
        metric: Distance[str],
        says: Callable[[Number, str], bool],
        alpha_h: Number,
        r: str,
        u: str,
        v: str,
    ) -> bool:
        value = combine(thresholds, lambda t, _: partial(says, t), budget)(u, v)
        error = absolute(value - representative_distance(metric, r, u, v))
        promised = bound(thresholds, alpha_h)
        return (error < promised) & (promised <= largest_gap(thresholds) + 8 * alpha_h)

    return _with_any_hypotheses(holds)


def lies_between(value: Number, distance: Number, t: Number, alpha_h: Number) -> bool:
    """If the distance is clear of the threshold t, then the vote is on the same side of it."""
    return implies(is_clear(distance, t, alpha_h), (value < t) == (distance < t))


def votes_are_on_the_right_side(
    vote: Callable[..., Number], bound: Callable[..., Number]
) -> Verify:
    def holds(
        thresholds: Sequence[Number],
        budget: Budget,
        metric: Distance[str],
        says: Callable[[Number, str], bool],
        alpha_h: Number,
        r: str,
        u: str,
        v: str,
    ) -> bool:
        first = vote(thresholds, [says(t, u) for t in thresholds])
        second = vote(thresholds, [says(t, v) for t in thresholds])
        error = absolute(first - second) - representative_distance(metric, r, u, v)
        is_close = absolute(error) < bound(largest_gap(thresholds), alpha_h)
        return is_close & all_of(lies_between(first, metric(r, u), t, alpha_h) for t in thresholds)

    return _with_any_hypotheses(holds)
