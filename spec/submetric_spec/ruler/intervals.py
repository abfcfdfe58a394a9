"""What a ruler's intervals and questions must satisfy."""

from collections.abc import Mapping
from typing import TypeAlias

from submetric_spec.claims import Claim, Clause, Role, Subject
from submetric_spec.logic import Distance, Number, T, all_of, between

Interval: TypeAlias = tuple[Number, Number]

#: For each representative, an interval for its distance to each individual.
Intervals: TypeAlias = Mapping[T, Mapping[T, Interval]]

#: Of the comparisons for one distance: how many may follow the adviser, and how many may stall,
#: which is to be skipped or too close to call.
PATIENCE, STALLS = 6, 3


def holds(interval: Interval, distance: Number) -> bool:
    low, high = interval
    return (low >= 0) & between(low, distance, high) & (high <= 1)


def intervals_hold(intervals: Intervals[T], metric: Distance[T]) -> bool:
    return all_of(holds(row[u], metric(r, u)) for r, row in intervals.items() for u in row)


def are_narrow(intervals: Intervals[T], alpha: Number) -> bool:
    return all_of(high - low <= alpha for row in intervals.values() for low, high in row.values())


def distances_to_measure(size: int, representatives: int) -> int:
    """The distances from representatives, each counted once. It bounds the real queries.

    >>> distances_to_measure(10, 2)
    17
    """
    return representatives * (size - 1) - representatives * (representatives - 1) // 2


def most_comparisons(marks: int, may_stall: bool = False, patience: int = PATIENCE) -> int:
    """The most comparisons for one distance, after `marks` real queries have been answered.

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


_INDUCTION = "The induction over these two kinds of step, which alone change an interval."

RULER = Claim(
    id="ext.ruler",
    section=None,
    title="the ruler",
    statement="Ruler's guarantees are sure, for an exact or a legal relaxed arbiter. Whenever the "
    "questions stop, each interval contains its distance and no contradiction is reported. At the "
    "end, with no budget and no skip, each is at most alpha wide. No question is asked twice, so "
    "each distance takes at most one real query. With M real answers so far, an individual takes "
    "at most 7 + ceil(log2(M + 1)) comparisons for each representative, or 2 more if one is "
    "skipped or too close to call. NoisyRuler's guarantee is only probable: if comparisons are "
    "reversed at the stated rate, the chance that any one interval ever misses its distance is at "
    "most delta. Under noise that is approximate, and needs the true distances of the marks to be "
    "spread out. A mark is a pair whose distance the arbiter gave as a number.",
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
            "Suppose that the intervals contain their distances. After an exact or legal relaxed "
            "answer to any question they still do, none is wider, and no contradiction is "
            "reported.",
            unchecked=_INDUCTION,
        ),
        Clause(
            "a_triangle_keeps_the_truth_inside",
            Subject.CODE,
            "The same is true after one side of a triangle is narrowed by the other two.",
            unchecked=_INDUCTION,
        ),
        Clause(
            "sure_with_an_exact_arbiter",
            Subject.CODE,
            "With an exact arbiter, Ruler has intervals for each representative that it is given. "
            "After every answer they contain their distances, and no contradiction is reported. "
            "They end at most alpha wide, and the numbers of questions are within the claim's "
            "bounds.",
        ),
        Clause(
            "sure_with_a_relaxed_arbiter",
            Subject.CODE,
            "The same is true with any legal relaxed arbiter, if alpha >= 2 alpha_H.",
        ),
        Clause(
            "sure_across_relaxed_representatives",
            Subject.CODE,
            "The same is true with several representatives and a relaxed arbiter, where answers "
            "about one narrow the intervals of another, through triangles and quad queries.",
        ),
        Clause(
            "sure_despite_skips",
            Subject.CODE,
            "If questions are skipped, the same is true, except that an interval may end wider "
            "than alpha.",
        ),
        Clause(
            "sure_whatever_the_advice",
            Subject.CODE,
            "The guarantees do not depend on the adviser, the heuristic that picks which mark a "
            "distance is compared with. They are true whichever marks it picks.",
        ),
        Clause(
            "bad_advice_wastes_few_comparisons",
            Subject.CODE,
            "Among many marks, with the worst advice, and with advice followed for as many "
            "comparisons as Ruler follows it, one distance takes no more comparisons than the "
            "claim's bound.",
        ),
        Clause(
            "sure_within_a_budget",
            Subject.CODE,
            "Given a budget, every guarantee except the final width is true, whether Ruler is "
            "given its representatives or chooses them. It never exceeds the budget, and spends "
            "at most a twentieth of it on real queries.",
        ),
        Clause(
            "sure_among_hundreds",
            Subject.CODE,
            "Among hundreds of individuals, with Ruler's own adviser, the intervals contain their "
            "distances after 1, 16 and 256 answers and at the end. The guarantees on the width, "
            "the numbers of questions and the budget are kept too.",
        ),
        Clause(
            "sure_whatever_was_recorded",
            Subject.CODE,
            "Suppose that Ruler is first given legal answers that it did not ask for, as after an "
            "undo: a comparison before either distance in it is known, or one question twice. The "
            "intervals still contain their distances with no contradiction, and end at most alpha "
            "wide. It asks none of those questions again.",
        ),
        Clause(
            "a_replay_restores_it",
            Subject.CODE,
            "Ruler keeps the answers as they were given. Whenever the questions stop, a new ruler "
            "that is given those answers has the same representatives, intervals and next "
            "question, however often the first was asked for its bounds.",
        ),
        Clause(
            "its_reasons_prove_the_upper_bound",
            Subject.CODE,
            "The answers that the method reasons lists for a pair prove its upper bound: in every "
            "pseudometric that is consistent with those answers alone, the pair's distance is "
            "within that bound.",
        ),
        Clause(
            "probably_holds_under_reversals",
            Subject.CODE,
            "If each comparison is reversed independently with the stated chance, the chance that "
            "an interval of NoisyRuler ever misses its distance is at most delta.",
            unchecked="Beyond the instances tried, it rests on Ville's inequality for a likelihood "
            "ratio. Under reversals that argument is exact.",
        ),
        Clause(
            "the_exact_chance_under_reversals_is_within_delta",
            Subject.CODE,
            "With a few marks, that chance is computed exactly, as a sum over every sequence of "
            "answers. It is at most delta.",
            role=Role.EXAMPLE,
        ),
        Clause(
            "ends_narrow_under_reversals",
            Subject.CODE,
            "With no budget, no skip and no noise, an interval of NoisyRuler ends at most alpha "
            "wide, whichever comparisons are reversed. So it does not contain its distance merely "
            "by being wide.",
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
