"""LinearVote. Each clause has its own invariant of the one loop."""

from collections.abc import Callable, Sequence

from z3 import Abs, And, ArithRef, BoolRef, If, Implies, Int, RealVal

from submetric_checks.engines.kernel import Fact, generalise, induct
from submetric_checks.engines.kit import (
    BOOL,
    INT,
    REAL,
    ArrayOf,
    Contract,
    Function,
    Ghost,
    Loop,
    Object,
    Scalar,
    SequenceOf,
    Verify,
    View,
    each,
)
from submetric_checks.ilvento.contracts.arguments import NUMBERS, are_thresholds, must_hold
from submetric_checks.lemmas.counting import count
from submetric_checks.lemmas.notation import SET, below
from submetric_spec.ilvento.rounding import is_rounded_down
from submetric_spec.logic import Number, between

_ANY_VOTES = "any hypotheses for any number of thresholds"


def agreement(votes: object, size: ArithRef, index: ArithRef | int) -> ArithRef:
    """The spec's function: those up to `index` that say no, and those after it that say yes."""
    up_to_it = count(votes, index + 1)
    return (index + 1 - up_to_it) + (count(votes, size) - up_to_it)


def _agreement(v: View, index: ArithRef | int) -> ArithRef:
    return agreement(v.votes, v.thresholds.size, index)


def _wins(v: View, among: ArithRef) -> dict[str, BoolRef]:
    most = _agreement(v, v.winner)
    return {
        "the winner is a threshold": below(among, v.winner),
        "none has more agreement": each(0, among, lambda i: _agreement(v, i) <= most),
        "each lower one has less": each(0, v.winner, lambda i: _agreement(v, i) < most),
    }


def _returns_the_winner(v: View, result: ArithRef) -> dict[str, BoolRef]:
    return {"it returns the winner": result == v.thresholds[v.winner]}


def _scored_so_far(v: View) -> dict[str, BoolRef]:
    return {
        **_wins(v, v.done + 1),
        "the score is relative agreement": v.score == _agreement(v, v.done) - _agreement(v, 0),
        "the best is the winner's": v.best == _agreement(v, v.winner) - _agreement(v, 0),
        "none is read twice": v.asked.__getitem__ <= If(v.watched <= v.done, 1, 0),
    }


#: It counts the reads of the hypothesis `watched`, which may be any.
_COUNTED_VOTES = Object(
    __len__=Function([], INT, lambda v: v.thresholds.size, cost=None),
    __getitem__=Function(
        [INT],
        BOOL,
        answer=lambda v, i: v.votes[i],
        requires=lambda v, i: below(v.thresholds.size, i),
        cost=lambda v, i: If(i == v.watched, 1, 0),
    ),
)

_MOST_AGREED = Contract(
    takes={"thresholds": NUMBERS, "below": _COUNTED_VOTES},
    ghosts={"votes": Scalar(SET), "watched": INT},
    requires=lambda v: {"there is a threshold": v.thresholds.size > 0},
    returns=REAL,
    shows={"winner": (INT, lambda v: v.winner)},
    ensures=lambda v: {
        **_wins(v, v.thresholds.size),
        **_returns_the_winner(v, v.result),
        "none is read twice": v.asked.__getitem__ <= 1,
    },
    loops={"for index": Loop(_scored_so_far, by=lambda v: [count.at(v.votes, v.index + 1)])},
)


def _sums_are_counts(v: View) -> list[Fact]:
    total, size, k = v.partial_sum, v.thresholds.size, Int("k")
    adds_up = each(0, size, lambda i: total(i + 1) == total(i) + If(v.votes[i], -1, 1))
    claim = Implies(And(total(0) == 0, adds_up, k <= size), total(k) == k - 2 * count(v.votes, k))
    by_induction = induct(claim, k, [count.at(v.votes, 0), count.at(v.votes, k + 1)])
    return [generalise(by_induction, k, patterns=[count(v.votes, k)])]


_MOST_AGREED_IN_BULK = Contract(
    takes={"thresholds": NUMBERS, "below": ArrayOf(SequenceOf(BOOL))},
    ghosts={"votes": Scalar(SET)},
    requires=lambda v: {
        **_MOST_AGREED.requires(v),
        "a row has a vote for each": v.below.row.size == v.thresholds.size,
        "these are the votes": each(0, v.thresholds.size, lambda i: v.below.row[i] == v.votes[i]),
    },
    returns=ArrayOf(REAL),
    shows={"winner": (INT, lambda v: v.winners.row)},
    ensures=lambda v: _wins(v, v.thresholds.size) | _returns_the_winner(v, v.result.row),
    by=_sums_are_counts,
)


def picks_the_most_agreed_threshold(
    vote: Callable[..., object], bulk: Callable[..., object]
) -> list[Verify]:
    return [
        Verify(vote, _MOST_AGREED, _ANY_VOTES),
        Verify(bulk, _MOST_AGREED_IN_BULK, f"{_ANY_VOTES}, in each row of any array"),
    ]


def _follows_the_distance(v: View) -> dict[str, BoolRef]:
    has_passed = (v.winner < v.done) & (v.distance < v.thresholds[v.winner + 1])
    return {
        "the winner is not above it": below(v.done + 1, v.winner)
        & (v.thresholds[v.winner] <= v.distance),
        "it leads, or the next is above": ((v.winner == v.done) & (v.score == v.best))
        | (has_passed & (v.score <= v.best)),
    }


def equals_rounding_down(vote: Callable[[Sequence[Number], Sequence[bool]], Number]) -> Verify:
    def holds(thresholds: Sequence[Number], distance: Number) -> bool:
        value = vote(thresholds, [distance < threshold for threshold in thresholds])
        return is_rounded_down(value, distance, thresholds)

    contract = must_hold(
        takes={"thresholds": NUMBERS, "distance": REAL},
        requires=lambda v: (
            are_thresholds(v.thresholds) | {"it is a distance": between(0, v.distance, 1)}
        ),
        loops={"linear_vote: for index": Loop(_follows_the_distance)},
    )
    return Verify(
        holds,
        contract,
        "every distance, and any number of thresholds",
        lambda v: v.thresholds.size == 2,
    )


def _stays_near(v: View) -> dict[str, BoolRef]:
    """Of the errors so far, `down` are at or below the right index, and `up` are above it."""
    passed = If(v.done <= v.right, v.done, v.right)
    return {
        "the errors are counted": And(
            v.down >= 0,
            v.up >= 0,
            v.down + v.up <= count(v.wrong, v.done + 1),
            Implies(v.done <= v.right, v.up == 0),
        ),
        "the score follows from them": v.score == 2 * passed - v.done - 2 * v.down + 2 * v.up,
        "the best is high enough": (passed - 2 * v.down <= v.best) & (v.score <= v.best),
        "the winner is near": And(
            v.best <= v.winner, below(v.done + 1, v.winner), v.winner <= v.right + 2 * v.up
        ),
    }


def _errors(are_above: bool) -> Ghost:
    def step(v: View) -> ArithRef:
        is_counted = v.wrong[v.index] & ((v.index > v.right) == are_above)
        return (v.up if are_above else v.down) + If(is_counted, 1, 0)

    return Ghost(INT, lambda v: 0, step)


def e_errors_move_it_at_most_2e_places(vote: Callable[..., object], steps: Number) -> Verify:
    contract = Contract(
        takes={"thresholds": NUMBERS, "below": SequenceOf(BOOL)},
        ghosts={"right": INT, "wrong": Scalar(SET)},
        requires=lambda v: {
            "each threshold has a vote": v.below.size == v.thresholds.size,
            "one threshold is right": below(v.thresholds.size, v.right),
            "these votes are wrong": each(
                0, v.below.size, lambda i: v.wrong[i] == (v.below[i] != (i > v.right))
            ),
        },
        returns=REAL,
        shows=_MOST_AGREED.shows,
        ensures=lambda v: {
            **_returns_the_winner(v, v.result),
            "it is near": Abs(v.winner - v.right)
            <= RealVal(str(steps)) * count(v.wrong, v.thresholds.size),
        },
        loops={
            "for index": Loop(
                _stays_near,
                ghosts={"down": _errors(are_above=False), "up": _errors(are_above=True)},
                before=lambda v: [count.at(v.wrong, 0), count.at(v.wrong, 1)],
                by=lambda v: [count.at(v.wrong, v.index + 1)],
            )
        },
    )
    return Verify(vote, contract, _ANY_VOTES)
