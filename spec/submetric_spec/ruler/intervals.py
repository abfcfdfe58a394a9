"""What a ruler's intervals and questions must satisfy."""

from collections.abc import Mapping
from typing import TypeAlias

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Distance, Number, T, all_of, between

Interval: TypeAlias = tuple[Number, Number]

#: For each representative, an interval for its distance to each individual.
Intervals: TypeAlias = Mapping[T, Mapping[T, Interval]]

#: In one distance's turn: the comparisons that may follow advice, and those that may be skipped or
#: too close to call.
PATIENCE, STALLS = 6, 3


def holds(interval: Interval, distance: Number) -> bool:
    low, high = interval
    return (low >= 0) & between(low, distance, high) & (high <= 1)


def intervals_hold(intervals: Intervals[T], metric: Distance[T]) -> bool:
    return all_of(holds(row[u], metric(r, u)) for r, row in intervals.items() for u in row)


def are_narrow(intervals: Intervals[T], alpha: Number) -> bool:
    return all_of(high - low <= alpha for row in intervals.values() for low, high in row.values())


def distances_to_measure(size: int, representatives: int) -> int:
    """One between two representatives counts once. It bounds the real queries.

    >>> distances_to_measure(10, 2)
    17
    """
    return representatives * (size - 1) - representatives * (representatives - 1) // 2


def most_comparisons(marks: int, may_stall: bool = False, patience: int = PATIENCE) -> int:
    """In one distance's turn, with so many real answers before it.

    After the advised ones, each comparison halves the marks inside the interval, or stalls. With
    no stall there may be one more, to test for a tie. A second, at the top, follows only if no
    answer was CLOSER, and then the halving was shorter by one.

    >>> most_comparisons(7), most_comparisons(8), most_comparisons(8, may_stall=True)
    (10, 11, 13)
    """
    return patience + marks.bit_length() + (STALLS if may_stall else 1)


def is_within_budget(questions: int, real: int, budget: int) -> bool:
    """`questions` counts every kind, and skips too."""
    return (questions <= budget) & (20 * real <= budget)


_INDUCTION = "The induction over the steps, which alone change an interval."

RULER = Claim(
    id="ext.ruler",
    paper=None,
    section=None,
    title="the ruler",
    statement="Ruler's guarantees are sure, for an exact or a legal relaxed arbiter. Whenever the "
    "questions stop, each interval holds its distance and no contradiction is reported. At the "
    "end, with no budget and no skip, each is at most alpha wide. No question is asked twice, so "
    "each distance takes at most one real query. With M real answers so far, an individual takes "
    "at most 7 + ceil(log2(M + 1)) comparisons for each representative, or 2 more if one is "
    "skipped or too close to call. NoisyRuler's guarantee is only probable: if comparisons are "
    "reversed at the stated rate, any one interval ever misses its distance with chance at most "
    "delta. Under noise that is approximate, and needs marks whose true distances are spread out.",
    uses=("ilvento.def-2", "ilvento.def-19", "ilvento.def-20", "ilvento.def-21"),
    code=(
        "submetric.ruler.sure.Ruler",
        "submetric.ruler.noisy.NoisyRuler",
        "submetric_spec.ruler.intervals.intervals_hold",
        "submetric_spec.ruler.intervals.most_comparisons",
    ),
    clauses=(
        Clause(
            "an_answer_keeps_the_truth_inside",
            Subject.CODE,
            "From any intervals that hold, an exact or legal relaxed answer to any question leaves "
            "intervals that hold and are no wider, and no contradiction.",
            unchecked=_INDUCTION,
        ),
        Clause(
            "a_triangle_keeps_the_truth_inside",
            Subject.CODE,
            "So does narrowing one side of a triangle by the other two.",
            unchecked=_INDUCTION,
        ),
        Clause(
            "sure_with_an_exact_arbiter",
            Subject.CODE,
            "With an exact arbiter, it has intervals for each representative that it is given. "
            "They hold after every answer with no contradiction, they end at most alpha wide, and "
            "the questions are within their bounds.",
        ),
        Clause(
            "sure_with_a_relaxed_arbiter",
            Subject.CODE,
            "The same is true with any legal relaxed arbiter, if alpha >= 2 alpha_H.",
        ),
        Clause(
            "sure_across_relaxed_representatives",
            Subject.CODE,
            "It stays true where a relaxed arbiter's answers about one representative serve "
            "another, through triangles and quad queries.",
        ),
        Clause(
            "sure_despite_skips",
            Subject.CODE,
            "If questions are skipped, all of that but the width is still true.",
        ),
        Clause(
            "sure_whatever_the_advice",
            Subject.CODE,
            "It is all true whichever marks the adviser picks.",
        ),
        Clause(
            "bad_advice_wastes_few_comparisons",
            Subject.CODE,
            "Among many marks, with the worst advice and the patience that ships, one distance "
            "takes no more comparisons than its bound.",
        ),
        Clause(
            "sure_within_a_budget",
            Subject.CODE,
            "Given a budget, all but the width is true of the representatives that it is given or "
            "chooses. It never exceeds the budget, and at most a twentieth of that is real.",
        ),
        Clause(
            "sure_among_hundreds",
            Subject.CODE,
            "Among hundreds, with the adviser that ships, the intervals hold after 1, 16 and 256 "
            "answers and at the end, and the width, the questions and the budget are as above.",
        ),
        Clause(
            "sure_whatever_was_recorded",
            Subject.CODE,
            "Let it first be given legal answers that it did not ask for, as after an undo: a "
            "comparison before its numbers, or a question twice. The intervals still hold with no "
            "contradiction, and end at most alpha wide. It asks none of those questions again.",
        ),
        Clause(
            "a_replay_restores_it",
            Subject.CODE,
            "It keeps the answers as they were given. At every stop, a new ruler that is given "
            "them has the same representatives, intervals and next question, however often the "
            "first one was read.",
        ),
        Clause(
            "its_reasons_prove_the_upper_bound",
            Subject.CODE,
            "Every pseudometric that allows the answers which reasons names for a pair, whatever "
            "it makes of the others, is within that pair's upper bound.",
        ),
        Clause(
            "probably_holds_under_reversals",
            Subject.CODE,
            "If each comparison is reversed afresh with the stated chance, an interval of "
            "NoisyRuler ever misses its distance with chance at most delta.",
            unchecked="Beyond the instances tried, it rests on Ville's inequality for a likelihood "
            "ratio. Under reversals that argument is exact.",
        ),
        Clause(
            "the_exact_chance_under_reversals_is_within_delta",
            Subject.CODE,
            "Summed over every run of answers among a few marks, that chance is at most delta.",
        ),
        Clause(
            "ends_narrow_under_reversals",
            Subject.CODE,
            "With no budget, no skip and no noise, an interval of NoisyRuler ends at most alpha "
            "wide, whichever comparisons are reversed. So it does not hold by being wide.",
        ),
        Clause(
            "probably_holds_under_noise",
            Subject.CODE,
            "If each distance is perceived afresh with normal noise of the stated deviation, and "
            "the marks' true distances are spread out, an interval ever misses its distance with "
            "chance at most delta.",
            unchecked="Beyond the instance tried, it rests on Ville's inequality. Under noise that "
            "argument is only approximate, since a mark's own error counts as fresh noise. It "
            "fails where many marks share one true distance, as a mutant shows.",
        ),
    ),
    note="Delta is for one interval, not for all at once: a pair's bounds rest on two intervals "
    "for each representative. Error rates that are estimated from repeats carry no guarantee, and "
    "neither do NoisyRuler's estimates. How they fare is measured, and is no part of this claim.",
)
