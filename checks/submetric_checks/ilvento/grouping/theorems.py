"""Theorems 21 and 22."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from submetric import LabelledSubmetric, learn_relaxed_submetric
from submetric.ilvento import group_pairs_then_label, grouping, grouping_instance, noise
from submetric_checks.engines.kit import (
    ONE_PAIR,
    Edit,
    Given,
    Mutant,
    NoSize,
    Prove,
    Trials,
    Verdict,
    checks,
    without_forks,
)
from submetric_checks.ilvento.contracts import grouping_claims as proofs
from submetric_checks.ilvento.grouping.algorithms import (
    ASKS_FOR_ONE_MORE,
    ASKS_TWICE,
    JOINS_THE_WRONG_GROUP,
    NEVER_CLAMPS,
    SCANS,
    Judge,
    Method,
    with_many,
    with_one,
)
from submetric_checks.ilvento.instances.relaxed_cases import (
    RelaxedCase,
    RelaxedRecordingArbiter,
    any_precision,
)
from submetric_checks.ilvento.instances.symbolic import any_three, unforked
from submetric_checks.ilvento.judging.guarantees import keeps_each_view
from submetric_checks.ilvento.mutants import tampering
from submetric_checks.ilvento.noise import puts_twins_apart
from submetric_spec.ilvento.grouping import THM_21, THM_22, grouping_query_bounds, most_groups
from submetric_spec.ilvento.ordering import lg
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.submetrics import is_submetric
from submetric_spec.logic import Number, absolute, any_of

Scope = Callable[[Judge], Trials]


def _public_function(arbiter: RelaxedRecordingArbiter, case: RelaxedCase) -> LabelledSubmetric[str]:
    return learn_relaxed_submetric(arbiter, case.individuals, case.representatives)


def _with_quads(arbiter: RelaxedRecordingArbiter, case: RelaxedCase) -> LabelledSubmetric[str]:
    learn = learn_relaxed_submetric if len(case.representatives) > 1 else group_pairs_then_label
    return learn(arbiter, case.individuals, case.representatives)


def is_a_4_alpha_h_submetric(
    scope: Scope, setting: proofs.Setting, method: Method, times: Number = 4
) -> Trials:
    def judge(case: RelaxedCase) -> Verdict:
        learned = method(arbiter := case.new_arbiter(), case)
        holds = is_submetric(
            unforked(learned), case.metric, case.individuals, times * arbiter.alpha_h
        )
        return Verdict(holds & (learned.alpha == 4 * arbiter.alpha_h), labels=learned.labels)

    return [proofs.is_a_4_alpha_h_submetric(method, setting, times), *scope(judge)]


def keeps_distances_up_to_4_alpha_h(
    scope: Scope,
    setting: proofs.Setting,
    method: Method,
    times: Number = 4,
    times_from_r: Number = 2,
) -> Trials:
    def judge(case: RelaxedCase) -> Verdict:
        learned = method(arbiter := case.new_arbiter(), case)
        alpha_h = arbiter.alpha_h
        return keeps_each_view(learned, case, times * alpha_h, times_from_r * alpha_h)

    proof = proofs.keeps_distances_up_to_4_alpha_h(method, setting, times, times_from_r)
    return [proof, *scope(judge)]


def is_within_bounds(
    arbiter: RelaxedRecordingArbiter, pairs: int, kind: str, bounds: Callable[..., dict[str, int]]
) -> Verdict:
    """`kind` is the one kind of relative query that may be asked."""
    real, relative = (
        without_forks(partial(lambda name: bounds(pairs, arbiter.alpha_l)[name], name))
        for name in ("real", "relative")
    )
    asked = arbiter.counts()
    holds = (asked["real"] <= real) & (asked[kind] <= relative) & (set(asked) <= {"real", kind})
    holds &= any_of(  # the bounds are no looser than the sentence says
        (real <= gaps) & (relative <= pairs * lg(gaps + 2)) & (gaps * arbiter.alpha_l < 1)
        for gaps in range(pairs + 1)
    )
    return Verdict(holds, queries=dict(asked), real_bound=real, relative_bound=relative)


def queries_within_bounds(
    scope: Scope,
    setting: proofs.Setting,
    method: Method,
    kind: str,
    bounds: Callable[..., dict[str, int]] = grouping_query_bounds,
) -> Trials:
    def judge(case: RelaxedCase) -> Verdict:
        method(arbiter := case.new_arbiter(), case)
        count = len(case.representatives)
        return is_within_bounds(arbiter, count * (len(case.individuals) - 1), kind, bounds)

    return [proofs.queries_within_bounds(method, setting), *scope(judge)]


COUNTING = (
    Mutant("allows one group more", bounds=Edit(">= 1", ">= 1 + alpha_l", most_groups)),
    Mutant("promises one real query fewer", bounds=Edit("groups - 1", "max(0, groups - 2)")),
    Mutant(
        "promises one comparison fewer for each",
        bounds=Edit("lg(groups + 1)", "(lg(groups + 1) - 1)"),
    ),
)
NEVER_JOINS = Edit(
    "groups[middle].append(pair)", "groups[middle:middle] = [[pair]]", grouping.insert_or_join
)
_ASKS_FOR_EVERYONE = Mutant("never joins a group", method=NEVER_JOINS)
_SHRINKS = Mutant(
    "scales labels by 15/16",
    method=Edit("[u] = value", "[u] = value * 15 / 16", grouping.label_by_groups),
)

_UNDER_FOUR = Mutant("promises 63/16 alpha_H", times=Fraction(63, 16))


def _asks_the_other_kind(kind: str) -> tampering.Tampering:
    other, members = ("quad", 4) if kind == "triplet" else ("triplet", 3)
    return tampering.also_asking(
        f"also asks a {other} query",
        lambda arbiter, case: arbiter.compare(*[case.representatives[0]] * members),
    )


_DROPS_ONE = tampering.DROPS_A_REPRESENTATIVE(_with_quads)

for _claim, _scope, _setting, _method, _kind, _dropping, _scanning in (
    (THM_21, with_one, proofs.FROM_ONE, _public_function, "triplet", [], [SCANS]),
    (THM_22, with_many, proofs.FROM_MANY, _with_quads, "quad", [_DROPS_ONE], []),
):
    checks(
        _claim,
        _UNDER_FOUR,
        NEVER_CLAMPS,
        JOINS_THE_WRONG_GROUP,
        tampering.UNDERSTATES_ALPHA(_method),
        clause="is_a_4_alpha_h_submetric",
    )(partial(is_a_4_alpha_h_submetric, _scope, _setting, method=_method))
    checks(
        _claim,
        _UNDER_FOUR,
        Mutant("promises 31/16 alpha_H from r", times_from_r=Fraction(31, 16)),
        _SHRINKS,
        *_dropping,
        clause="keeps_distances_up_to_4_alpha_h",
    )(partial(keeps_distances_up_to_4_alpha_h, _scope, _setting, method=_method))
    checks(
        _claim,
        *COUNTING,
        _ASKS_FOR_EVERYONE,
        ASKS_TWICE,
        *_scanning,
        ASKS_FOR_ONE_MORE(_method),
        _asks_the_other_kind(_kind)(_method),
        clause="queries_within_bounds",
    )(partial(queries_within_bounds, _scope, _setting, method=_method, kind=_kind))


@checks(THM_21, Mutant("promises 3.99 alpha_H", times=Fraction(399, 100)))
def rough_labels_give_the_error(times: Number = 4) -> Trials:
    def theorem(given: Given) -> Verdict:
        (metric, r, u, v), alpha_h = any_three(given), given.unit("alpha_H")

        def leader_and_noise(x: str, name: str) -> tuple[Number, Number]:
            leader, noise = given.unit(f"leader of {name}"), given.real(f"noise for {name}")
            given.assume((absolute(leader - metric(r, x)) < alpha_h) & (absolute(noise) <= alpha_h))
            return leader, noise

        of_u, of_v = leader_and_noise(u, "u"), leader_and_noise(v, "v")
        error = absolute(sum(of_u) - sum(of_v)) - representative_distance(metric, r, u, v)
        return Verdict(absolute(error) < times * alpha_h)

    return [Prove(theorem, ONE_PAIR)]


@checks(
    THM_21,
    Mutant("has no noise", instance=Edit("outwards, outwards", "outwards, {}")),
    Mutant(
        "the twins join one leader", instance=Edit('{"y", "far"}', '{"y", "near"}', noise._twins)
    ),
)
def four_alpha_h_is_tight(instance: Callable[..., object] = grouping_instance) -> Trials:
    def theorem(given: Given) -> Verdict:
        (alpha_l, alpha_h), error = any_precision(given), given.unit("error")
        given.assume((4 * alpha_l < error) & (error < 4 * alpha_h) & (4 * alpha_h <= 1))
        return puts_twins_apart(instance, learn_relaxed_submetric, alpha_l, alpha_h, error)

    return [Prove(theorem, NoSize())]
