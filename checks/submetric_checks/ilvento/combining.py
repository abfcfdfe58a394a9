"""Algorithms 6 and 7, and the steps of Theorems 16 and 17 that involve no chance."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TypeAlias, cast

from submetric import Pseudometric
from submetric.ilvento import (
    Budget,
    combine_representatives,
    combine_thresholds,
    largest_gap,
    maxmerge,
    round_down,
)
from submetric.ilvento.voting import count_vote
from submetric_checks.engines.kit import (
    SIZE_IS_AN_INPUT,
    Edit,
    Explore,
    Given,
    Mutant,
    Prove,
    Repair,
    Trials,
    Verdict,
    Witness,
    checks,
    without_forks,
)
from submetric_checks.ilvento.instances.symbolic import (
    PAIR,
    any_table,
    any_three,
    any_thresholds,
    letters,
)
from submetric_checks.ilvento.judging import pointwise
from submetric_checks.ilvento.printed import learning as printed_learning
from submetric_checks.ilvento.printed.learning import RightVote, printed_vote, repaired_vote
from submetric_spec.ilvento.combining import ALG_6, ALG_7, THM_16, THM_17
from submetric_spec.ilvento.density import weight_of_pairs
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.threshold_learning import is_below
from submetric_spec.ilvento.voting import winning_place
from submetric_spec.logic import Distance, Number, absolute, all_of, is_maximum

Combine: TypeAlias = Callable[..., Distance[str]]


def any_budget(given: Given, kind: Callable[[Number, Number], Budget] = Budget) -> Budget:
    epsilon, delta = given.unit("epsilon"), given.unit("delta")
    given.assume((epsilon > 0) & (delta > 0))
    return kind(epsilon, delta)


def any_count(given: Given, name: str) -> int:
    """Any real number from 1 up, which covers every whole one."""
    count = given.real(name)
    given.assume(count >= 1)
    return cast(int, count)


def _adds_up(share: Budget, whole: Budget, errors: Number, failures: Number) -> bool:
    return (errors * share.epsilon == whole.epsilon) & (failures * share.delta == whole.delta)


@checks(
    ALG_6,
    Mutant(
        "forgets that a pair has two members", kind=Edit("2 * thr", "thr", Budget.per_threshold)
    ),
    Mutant("does not divide delta", kind=Edit("delta / thresholds", "delta", Budget.per_threshold)),
    clause="shares_add_up_to_the_budget",
)
def _threshold_shares(kind: Callable[[Number, Number], Budget] = Budget) -> Trials:
    def theorem(given: Given) -> Verdict:
        whole, count = any_budget(given, kind), any_count(given, "size of T")
        return Verdict(_adds_up(whole.per_threshold(count), whole, 2 * count, count))

    return [Prove(theorem, SIZE_IS_AN_INPUT)]


@checks(
    ALG_6,
    Mutant("passes on the whole budget", combine=Edit(".per_threshold(len(thresholds))", "")),
    Mutant("reads the hypotheses backwards", combine=Edit("in hypotheses", "in hypotheses[::-1]")),
    Mutant("asks for the threshold below", combine=Edit("thresholds[1:]]", "thresholds[:-1]]")),
)
def votes_on_what_each_learner_returns(combine: Combine = combine_thresholds) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        thresholds, whole = any_thresholds(given, count), any_budget(given)
        says = {
            u: [False, *(given.choice(f"h_{i}({u})", [False, True]) for i in range(1, count))]
            for u in PAIR
        }
        calls: list[tuple[Number, Budget]] = []

        def learn(threshold: Number, share: Budget) -> Callable[[str], bool]:
            calls.append((threshold, share))
            return partial(lambda place, u: says[u][place], len(calls))

        value = combine(thresholds, learn, whole)(*PAIR)
        first, second = (thresholds[winning_place(says[u])] for u in PAIR)
        called = len(calls) == count - 1 and all_of(
            (t == expected) & _adds_up(share, whole, 2 * count, count)
            for (t, share), expected in zip(calls, thresholds[1:], strict=True)
        )
        return Verdict(called & (value == absolute(first - second)), value=value)

    domain = "every budget, set T and pair of answers from each hypothesis"
    return [Explore(lambda verdict: verdict, theorem, domain, (4, 6), measure="|T|")]


@checks(
    ALG_7,
    Mutant(
        "does not divide delta",
        kind=Edit("delta / representatives", "delta", Budget.per_representative),
    ),
    Mutant(
        "does not divide epsilon",
        kind=Edit("epsilon / representatives", "epsilon", Budget.per_representative),
    ),
    clause="shares_add_up_to_the_budget",
)
def _representative_shares(kind: Callable[[Number, Number], Budget] = Budget) -> Trials:
    def theorem(given: Given) -> Verdict:
        whole, count = any_budget(given, kind), any_count(given, "size of R")
        return Verdict(_adds_up(whole.per_representative(count), whole, count, count))

    return [Prove(theorem, SIZE_IS_AN_INPUT)]


@checks(
    ALG_7,
    Mutant("passes on the whole budget", combine=Edit(".per_representative(len(chosen))", "")),
    Mutant("drops a third representative", combine=Edit("in chosen]", "in chosen[:2]]")),
    Mutant("trains the first one twice", combine=Edit("in chosen]", "in [*chosen, chosen[0]]]")),
    Mutant("takes the smallest", combine=Edit("max(part", "min(part", maxmerge)),
)
def merges_what_each_learner_returns(combine: Combine = combine_representatives) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        whole, parts = any_budget(given), {r: any_table(given, f"h_{r}") for r in letters(count)}
        calls: list[tuple[str, Budget]] = []

        def learn(r: str, share: Budget) -> Distance[str]:
            calls.append((r, share))
            return parts[r]

        merged = combine(iter(parts), learn, whole)
        values = {pair: without_forks(partial(merged, *pair)) for pair in product(PAIR, PAIR)}
        holds = (
            all_of(_adds_up(share, whole, count, count) for _, share in calls)
            & all_of(is_maximum(values[p], (h(*p) for h in parts.values())) for p in values)
            & ([r for r, _ in calls] == list(parts))
        )
        return Verdict(holds, values=values)

    domain = "every budget, and any hypotheses at any pair"
    return [Explore(lambda verdict: verdict, theorem, domain, (5, 7), measure="|R|")]


@checks(THM_16, Repair("linear_vote", vote=repaired_vote))
def printed_vote_stays_within_alpha(vote: RightVote = printed_vote) -> Trials:
    half, distance = Fraction(1, 2), Fraction(1, 4)
    metric, thresholds = Pseudometric.on_line({"r": 0, "u": distance}), (0, half, 1)
    voted, rounded = (
        printed_learning.perfectly_learned(how, metric, "r", thresholds)
        for how in (vote, round_down)
    )
    wrong = weight_of_pairs(
        dict.fromkeys("ru", half), lambda u, v: absolute(voted(u, v) - rounded(u, v)) >= half
    )
    shown = {"thresholds": thresholds, "distance": distance, "epsilon": printed_learning.EPSILON}
    return [Witness([Verdict(wrong <= printed_learning.EPSILON, **shown, weight_of_errors=wrong)])]


def with_right_hypotheses(
    combine: Combine, metric: Distance[str], thresholds: Sequence[Number], **options: Number
) -> Distance[str]:
    def learn(threshold: Number, _: Budget) -> Callable[[str], bool]:
        return partial(is_below, metric, "r", threshold)

    return combine(thresholds, learn, Budget(1, 1), **options)


def _to_the_nearest(distance: Number, thresholds: Sequence[Number]) -> Number:
    return min(thresholds, key=lambda t: absolute(t - distance))


@checks(
    THM_16,
    Mutant("promises 99/100 of alpha_T from D_r", from_d_r=Fraction(99, 100)),
    Mutant("promises 99/100 of alpha_T above D", above_d=Fraction(99, 100)),
    Mutant("promises the distances rounded to the nearest threshold", rounded=_to_the_nearest),
    Mutant("lags one place", combine=Edit("score, place) if", "score, place - 1) if", count_vote)),
)
def right_hypotheses_give_the_rounded_distance(
    combine: Combine = combine_thresholds,
    rounded: RightVote = round_down,
    from_d_r: Number = 1,
    above_d: Number = 1,
) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        (metric, r, u, v), thresholds = any_three(given), any_thresholds(given, count)
        value = with_right_hypotheses(combine, metric, thresholds)(u, v)
        first, second = (rounded(metric(r, x), thresholds) for x in (u, v))
        alpha = largest_gap(thresholds)
        holds = (
            (value == absolute(first - second))
            & (absolute(value - representative_distance(metric, r, u, v)) <= from_d_r * alpha)
            & (value < metric(u, v) + above_d * alpha)
        )
        return Verdict(holds, value=value)

    domain = "any pair of any pseudometric, and every set T"
    return [Explore(lambda verdict: verdict, theorem, domain, (3, 5), measure="|T|")]


checks(THM_17, *pointwise.NEAR_MISSES, clause="a_far_pair_with_a_representative_keeps_half")(
    partial(
        pointwise.holds_at_a_pair_without_error, gamma_and_c=pointwise.a_representative_in_the_pair
    )
)
