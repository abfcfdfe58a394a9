"""Theorem 27: the queries of the whole relaxed learner.

The ghost `v.drawn` lists the representatives that are drawn, each once, and `v.sample` is the one
sample that is drawn after them.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from z3 import And, ArithRef, BoolRef, If, Implies, Int, is_true, simplify

from submetric.ilvento import Budget, ThresholdTask
from submetric_checks.engines.kernel import Fact, prove
from submetric_checks.engines.kernel.python.values import Map, Record
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    INT,
    REAL,
    Allowance,
    Call,
    Contract,
    DictOf,
    Function,
    MapOf,
    Object,
    Seq,
    SequenceOf,
    TupleOf,
    Verify,
    View,
    each,
    same,
)
from submetric_checks.ilvento.contracts import group_counts, grouping
from submetric_checks.ilvento.contracts.arguments import (
    DISTINCT,
    METRIC,
    NUMBERS,
    PEOPLE,
    REQUIRE_THRESHOLDS,
    are_thresholds,
    is_a_set,
)
from submetric_checks.lemmas.counting import count_is_the_length, is_a_listing
from submetric_checks.lemmas.helpers import CEIL_TIMES_LN, EXACT_CHANCE, WITHOUT_REPEATS
from submetric_checks.lemmas.naming import table_of
from submetric_checks.lemmas.notation import EVERYONE, below

_ARBITER = grouping.legal_arbiter("compare_pairs")
_BUDGET = Object(Budget, epsilon=REAL, delta=REAL)
_k = Int("k")


def _are_spaced(thresholds: Seq, alpha_h: ArithRef) -> dict[str, BoolRef]:
    def are_apart(i: ArithRef, j: ArithRef) -> BoolRef:
        return Implies(j == i + 1, thresholds[j] - thresholds[i] > 2 * alpha_h)

    return {**are_thresholds(thresholds), "they are apart": each(0, thresholds.size, are_apart)}


_REQUIRE_SPACING = Contract(
    takes={"thresholds": NUMBERS, "alpha_h": REAL},
    requires=lambda v: _are_spaced(v.thresholds, v.alpha_h),
    calls={"require_thresholds": Call(REQUIRE_THRESHOLDS)},
)


def _costs(v: View) -> dict[str, ArithRef]:
    bounds = group_counts.grouping_query_bounds(v.pairs.size, v.arbiter.alpha_l)
    return {"estimate": bounds["real"], "compare_pairs": bounds["relative"]}


def _are_within_bounds(v: View) -> dict[str, BoolRef]:
    return {f"calls of {n} are few": getattr(v.asked, n) <= most for n, most in _costs(v).items()}


_UNAMBIGUOUS_LABELS = Contract(
    takes={"arbiter": _ARBITER, "sample": PEOPLE, "representatives": PEOPLE, "thresholds": NUMBERS},
    ghosts={"metric": METRIC, **group_counts.LISTED_PAIRS},
    requires=lambda v: {
        **grouping.is_a_relaxed_setting(v),
        **_are_spaced(v.thresholds, v.arbiter.alpha_h),
        "the sample is not empty": v.sample.size > 0,
        "the representatives are a set": is_a_set(v.representatives),
        "each pair is listed": group_counts.lists_each_pair(v, v.representatives, v.sample),
    },
    returns=DictOf(INDIVIDUAL, SequenceOf(SequenceOf(TupleOf(INDIVIDUAL, BOOL)))),
    ensures=lambda v: {
        **_are_within_bounds(v),
        "each representative has examples for each threshold": v.representatives.every(
            lambda r: v.result.has(r) & (v.result[r].size == v.thresholds.size)
        ),
    },
    forgets=["[for t]"],
    calls={
        "require_spacing": Call(_REQUIRE_SPACING),
        "distinct": Call(DISTINCT),
        "without_repeats": Call(WITHOUT_REPEATS),
        "label_by_groups": grouping.labelling_by_groups({"is_counted": True}),
    },
)


def _has_the_members(v: View, members: Seq) -> BoolRef:
    return v.drawn.every(members.has) & members.every(lambda r: _is_drawn(v, r))


def _is_drawn(v: View, r: object) -> BoolRef:
    return below(v.drawn.size, v.rank(r)) & (v.drawn[v.rank(r)] == r)


def _are_numbered(v: View) -> BoolRef:
    """There is a representative, and `v.rank` gives each one's index. So none is listed twice."""
    return (v.drawn.size > 0) & each(0, v.drawn.size, lambda i: v.rank(v.drawn[i]) == i)


def _counting(v: View) -> list[Fact | BoolRef]:
    """The result lists the same members as `v.drawn`, each once, so it is as long."""
    result, size, ranks = v.result, v.drawn.size, table_of(_k, v.rank(v.result[_k]))
    steps = [result.is_distinct(), result.every(partial(_is_drawn, v)), v.drawn.every(result.has)]
    premises = And(*steps, result.size >= 0, _are_numbered(v))
    arguments = ranks.term, result.size, EVERYONE, size
    unfolded = is_a_listing.at(*arguments)
    parts = [
        prove(Implies(premises, part), [ranks.everywhere])
        for part in unfolded.formula.arg(1).children()
    ]
    by = [unfolded, *parts, count_is_the_length(*arguments), group_counts.count_of_everyone(size)]
    return [*steps, prove(Implies(premises, result.size == size), by)]


_REPRESENTATIVES = {"drawn": PEOPLE, "rank": MapOf(INDIVIDUAL, INT)}

#: `without_repeats` again, on the draws of representatives.
_WITHOUT_REPEATS = replace(
    WITHOUT_REPEATS,
    ghosts=_REPRESENTATIVES,
    requires=lambda v: {"these are drawn": _are_numbered(v) & _has_the_members(v, v.members)},
    equals={"result": lambda v: Seq(v.drawn.size, v.listed)},
    shows={"listed": (MapOf(INT, INDIVIDUAL), lambda v: v.result.at)},
    ensures=lambda v: {
        "nobody is repeated": v.result.is_distinct(),
        "each was drawn": v.result.every(lambda r: _is_drawn(v, r)),
    },
    by=_counting,
)


def _is_for_the_sample(v: View) -> bool:
    return bool(is_true(simplify(v.cache == 1)))


def _some_draws(v: View, count: ArithRef) -> Seq:
    if _is_for_the_sample(v):
        sample: Seq = v.sample
        return sample
    size = v.drawn.size
    return Seq(If(count < size, size, count), lambda i: v.drawn[If(i < size, i, 0)])


def _may_be_drawn(v: View, count: ArithRef, draws: Seq) -> BoolRef:
    if _is_for_the_sample(v):
        return same(draws, v.sample)
    return (draws.size >= count) & _has_the_members(v, draws)


def _is_expected(v: View, count: ArithRef) -> BoolRef:
    """It draws twice: the representatives, and one sample of the size that the learner needs."""
    is_the_sample = And(v.key == count, count == v.sample.size)
    return (v.call == 0) & (is_the_sample if _is_for_the_sample(v) else v.cache == 0)


def _is_the_share(v: View, budget: Record) -> BoolRef:
    parts = 2 * v.drawn.size * v.thresholds.size
    return And(budget.epsilon * parts == v.budget.epsilon, budget.delta * parts == v.budget.delta)


_DRAW = Function([INT], PEOPLE, _some_draws, _is_expected, _may_be_drawn, None, is_random=True)
_TASK = Object(ThresholdTask, representative=INDIVIDUAL, threshold=REAL)
_HYPOTHESIS = MapOf(INDIVIDUAL, BOOL)
_LEARNER = Object(
    sample_size=Function([_BUDGET], INT, lambda v, _: v.sample.size, _is_the_share, cost=None),
    learn=Function(
        [_TASK], _HYPOTHESIS, lambda *_: Map(lambda u: True), allows=lambda *_: True, cost=None
    ),
)


def _requires(v: View) -> dict[str, BoolRef]:
    chances = v.b, v.budget.epsilon, v.budget.delta
    return {
        **grouping.is_a_relaxed_setting(v),
        **_are_spaced(v.thresholds, v.arbiter.alpha_h),
        "b, epsilon and delta are chances": And([(x > 0) & (x <= 1) for x in chances]),
        "the representatives are a set": _are_numbered(v),
        "the learner needs an example": v.sample.size > 0,
        **group_counts.are_the_pairs(v, v.drawn, v.sample),
    }


_TRAINING = Contract(
    takes={
        **{"arbiter": _ARBITER, "draw": _DRAW, "learner": _LEARNER},
        **{"thresholds": NUMBERS, "b": REAL, "budget": _BUDGET},
    },
    ghosts={"metric": METRIC, "sample": PEOPLE, **_REPRESENTATIVES, **group_counts.EXACT_PAIRS},
    requires=_requires,
    ensures=lambda v: {
        **_are_within_bounds(v),
        "there are at most |R| m pairs": v.pairs.size <= v.drawn.size * v.sample.size,
    },
    pure_caches=True,
    allowances={1: Allowance(lambda v: v.sample.size, _costs)},
    forgets=["combine_thresholds: [for t]", "combine_representatives: [for r]"],
    calls={
        "require_spacing": Call(_REQUIRE_SPACING),
        "require_thresholds": Call(REQUIRE_THRESHOLDS),
        "exact_chance": Call(EXACT_CHANCE),
        "ceil_times_ln": Call(CEIL_TIMES_LN),
        "distinct": Call(DISTINCT),
        "without_repeats": Call(_WITHOUT_REPEATS),
        "unambiguous_labels": Call(_UNAMBIGUOUS_LABELS),
    },
    lemmas=lambda v: [group_counts.bounds_are_not_negative(v.pairs.size, v.arbiter.alpha_l)],
    by=lambda v: group_counts.pairs_are_few(v, v.drawn, v.sample),
)


def _is_small(v: View) -> BoolRef:
    sizes = v.drawn.size, v.sample.size, v.pairs.size
    return And(v.thresholds.size == 2, *(size == 1 for size in sizes))


def queries_within_bounds(learn: Callable[..., object]) -> Verify:
    def train(
        arbiter: object,
        draw: object,
        learner: object,
        thresholds: object,
        b: object,
        budget: object,
    ) -> None:
        learn(arbiter, draw, learner, thresholds, b, budget)

    covers = "every pseudometric, legal arbiter, learner and budget, and any thresholds and draws"
    return Verify(train, _TRAINING, covers, _is_small)
