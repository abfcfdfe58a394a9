"""Algorithms 6 and 7, and the deterministic steps of Theorems 16 and 17."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from submetric import Pseudometric
from submetric.ilvento import (
    Budget,
    combine_representatives,
    combine_thresholds,
    largest_gap,
    maxmerge,
    round_down,
)
from submetric_checks.engines.kit import (
    SIZE_IS_AN_INPUT,
    Edit,
    Given,
    Mutant,
    Prove,
    Repair,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.chance import voting_code
from submetric_checks.ilvento.instances.constants import HALF, NEARLY, QUARTER
from submetric_checks.ilvento.instances.symbolic import (
    PAIR,
    any_budget,
    any_count,
    any_table,
    any_three,
    any_thresholds,
    explore,
    letters,
    on_the_pair,
)
from submetric_checks.ilvento.judging import pointwise
from submetric_checks.ilvento.mutants.edits import editing
from submetric_checks.ilvento.printed import learning as printed
from submetric_checks.ilvento.voting import LAGS
from submetric_spec.ilvento.combining import ALG_6, ALG_7, THM_16, THM_17
from submetric_spec.ilvento.density import weight_of_pairs
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.threshold_learning import is_below
from submetric_spec.ilvento.voting import winning_place
from submetric_spec.logic import Distance, Number, absolute, all_of, is_maximum

Combine: TypeAlias = Callable[..., Distance[str]]


def _adds_up(share: Budget, whole: Budget, errors: Number, failures: Number) -> bool:
    return (errors * share.epsilon == whole.epsilon) & (failures * share.delta == whole.delta)


_per_threshold = editing("kind", Budget.per_threshold)
_per_representative = editing("kind", Budget.per_representative)


@checks(
    ALG_6,
    _per_threshold("forgets that a pair has two members", "2 * thr", "thr"),
    _per_threshold("does not divide delta", "delta / thresholds", "delta"),
    clause="shares_add_up_to_the_budget",
)
def _threshold_shares(kind: Callable[[Number, Number], Budget] = Budget) -> Trials:
    def theorem(given: Given) -> Verdict:
        count, whole = any_count(given, "size of T"), any_budget(given, kind)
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
            return partial(lambda index, u: says[u][index], len(calls))

        value = combine(thresholds, learn, whole)(*PAIR)
        first, second = (thresholds[winning_place(says[u])] for u in PAIR)
        called = len(calls) == count - 1 and all_of(
            (t == expected) & _adds_up(share, whole, 2 * count, count)
            for (t, share), expected in zip(calls, thresholds[1:], strict=True)
        )
        return Verdict(called & (value == absolute(first - second)), value=value)

    domain = "every budget, set T and pair of answers from each hypothesis"
    return explore(theorem, domain, (4, 6), measure="|T|")


@checks(
    ALG_7,
    _per_representative("does not divide delta", "delta / representatives", "delta"),
    _per_representative("does not divide epsilon", "epsilon / representatives", "epsilon"),
    clause="shares_add_up_to_the_budget",
)
def _representative_shares(kind: Callable[[Number, Number], Budget] = Budget) -> Trials:
    def theorem(given: Given) -> Verdict:
        count, whole = any_count(given, "size of R"), any_budget(given, kind)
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

        values = on_the_pair(combine(iter(parts), learn, whole))
        holds = (
            all_of(_adds_up(share, whole, count, count) for _, share in calls)
            & all_of(is_maximum(values[p], (h(*p) for h in parts.values())) for p in values)
            & ([r for r, _ in calls] == list(parts))
        )
        return Verdict(holds, values=values)

    domain = "every budget, and any hypotheses at any pair"
    return explore(theorem, domain, (5, 7), measure="|R|")


@checks(THM_16, Repair("linear_vote", vote=printed.repaired_vote))
def printed_vote_stays_within_alpha(vote: printed.RightVote = printed.printed_vote) -> Trials:
    metric, thresholds = Pseudometric.on_line({"r": 0, "u": QUARTER}), (0, HALF, 1)
    voted, rounded = (
        printed.perfectly_learned(how, metric, "r", thresholds) for how in (vote, round_down)
    )
    wrong = weight_of_pairs(
        dict.fromkeys("ru", HALF), lambda u, v: absolute(voted(u, v) - rounded(u, v)) >= HALF
    )
    shown = {"thresholds": thresholds, "distance": QUARTER, "epsilon": printed.EPSILON}
    return [Witness([Verdict(wrong <= printed.EPSILON, **shown, weight_of_errors=wrong)])]


def with_right_hypotheses(
    combine: Combine, metric: Distance[str], thresholds: Sequence[Number], **options: Number
) -> Distance[str]:
    def learn(threshold: Number, _: Budget) -> Callable[[str], bool]:
        return partial(is_below, metric, "r", threshold)

    return combine(thresholds, learn, Budget(1, 1), **options)


AGAINST_D_R = Repair("compared with D_r", against=representative_distance)


def errs_rarely_with_r_midway(
    against: printed.Target,
    thresholds: Sequence[Number],
    is_error: Callable[[Number], bool],
    /,
    **shown: object,
) -> Trials:
    """Algorithm 6, with right hypotheses, puts u and v at distance 0 when they are 1 apart."""
    positions = {"r": HALF, "u": Fraction(0), "v": Fraction(1)}
    metric = Pseudometric.on_line(positions)
    h = with_right_hypotheses(combine_thresholds, metric, thresholds)
    wrong = weight_of_pairs(
        dict.fromkeys(positions, Fraction(1, 3)),
        lambda u, v: is_error(absolute(h(u, v) - against(metric, "r", u, v))),
    )
    shown = {"positions": positions, **shown, "epsilon": printed.EPSILON, "weight_of_errors": wrong}
    return [Witness([Verdict(wrong <= printed.EPSILON, **shown)])]


def _to_the_nearest(distance: Number, thresholds: Sequence[Number]) -> Number:
    return min(thresholds, key=lambda t: absolute(t - distance))


@checks(
    THM_16,
    Mutant("promises 99/100 of alpha_T from D_r", from_d_r=NEARLY),
    Mutant("promises 99/100 of alpha_T above D", above_d=NEARLY),
    Mutant("promises the distances rounded to the nearest threshold", rounded=_to_the_nearest),
    Mutant("lags one place", combine=LAGS),
)
def right_hypotheses_give_the_rounded_distance(
    combine: Combine = combine_thresholds,
    rounded: printed.RightVote = round_down,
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
    proof = voting_code.right_hypotheses_give_the_rounded_distance(combine)
    return [*explore(theorem, domain, (3, 5), measure="|T|"), proof]


pointwise.register(
    THM_17, pointwise.a_representative_in_the_pair, "a_far_pair_with_a_representative_keeps_half"
)
