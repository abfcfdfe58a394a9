"""Lemma 6 and Corollary 6.1: the steps of the proof, and the count."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TypeAlias

from submetric.ilvento import draw_representatives, underestimator_submetric
from submetric_checks.engines.kit import (
    ONE_PAIR,
    AllSizes,
    Edit,
    Exhaust,
    Given,
    Mutant,
    Prove,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.ilvento.chance import drawing as chance
from submetric_checks.ilvento.chance import drawing_code
from submetric_checks.ilvento.chance.setting import ANY_POPULATION
from submetric_checks.ilvento.chance.smallest import derived
from submetric_checks.ilvento.contracts import views
from submetric_checks.ilvento.instances.constants import NEARLY
from submetric_checks.ilvento.instances.populations import THREE_DISTRIBUTIONS, any_population
from submetric_checks.ilvento.instances.symbolic import any_pseudometric, explore
from submetric_checks.ilvento.judging.recording import ScriptedDraw
from submetric_checks.ilvento.mutants.views import LABELS_KEEP_LESS, LabelledView
from submetric_checks.ilvento.net_nontriviality import NEARER, any_fraction, any_labels
from submetric_spec.ilvento import random_representatives as spec
from submetric_spec.ilvento.density import ball_weight
from submetric_spec.ilvento.net_nontriviality import far_enough
from submetric_spec.ilvento.nets import is_net
from submetric_spec.ilvento.submetrics import keeps
from submetric_spec.logic import Distance, Number, all_of, any_of, implies, negation

Drawing: TypeAlias = Callable[..., list[str]]

NO_UNION_BOUND = Mutant(
    "draws only (1/b) ln(1/delta)",
    drawing=Edit("(Fraction(b) * Fraction(delta))", "Fraction(delta)", spec.representative_count),
)
_UNDER_THREE = Mutant("promises 2.99 gamma", times=Fraction(299, 100))


def _hit_on_an_overlap(given: Given, more: str = "") -> tuple[Distance[str], Number]:
    """The balls around u and z share x, and r is in the ball around z."""
    metric, gamma = any_pseudometric(given, "uxzr" + more), given.unit("gamma")
    given.assume(is_net(metric, "x", "uz", gamma) & is_net(metric, "r", "z", gamma))
    return metric, gamma


@checks(spec.LEMMA_6, _UNDER_THREE)
def a_hit_on_an_overlapping_ball_is_within_three_gamma(times: Number = 3) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, gamma = _hit_on_an_overlap(given)
        return Verdict(is_net(metric, "r", "u", times * gamma))

    return [Prove(theorem, AllSizes("the statement speaks of four members of any universe"))]


@checks(spec.LEMMA_6, _UNDER_THREE, Mutant("promises 99/100 of 1/b balls", room=NEARLY))
def few_balls_need_a_hit(times: Number = 3, room: Number = 1) -> Trials:
    def judge(given: Given, size: int) -> Verdict:
        case, gamma, b = any_population(given, size), given.unit("gamma"), given.unit("b")
        metric, everyone = case.metric, case.individuals
        is_dense = {u: ball_weight(metric, case.distribution, u, gamma) >= b for u in everyone}
        family: list[str] = []
        for u in everyone:
            overlaps = (is_net(metric, [x], [u, z], gamma) for z in family for x in everyone)
            if is_dense[u] & negation(any_of(overlaps)):
                family.append(u)
        drawn = {r: given.real(f"draws of {r}") > 0 for r in everyone}

        def is_hit(u: str, radius: Number) -> bool:
            return any_of(drawn[r] & is_net(metric, [r], [u], radius) for r in everyone)

        are_hit = all_of(is_hit(z, gamma) for z in family)
        covers = all_of(implies(is_dense[u], is_hit(u, times * gamma)) for u in everyone)
        return Verdict(implies(are_hit, covers) & (len(family) * b <= room), centres=family)

    domain = f"every pseudometric, gamma, b and R, {THREE_DISTRIBUTIONS}, for the first-fit family"
    theorem = partial(chance.few_balls_need_a_hit, times, room)
    return [*explore(judge, domain, (4, 6)), derived(theorem, f"{ANY_POPULATION}, and any family")]


@checks(
    spec.LEMMA_6,
    NO_UNION_BOUND,
    Mutant("draws one fewer", drawing=Edit("(draw, count)", "(draw, count - 1)")),
    Mutant("draws one more", drawing=Edit("(draw, count)", "(draw, count + 1)")),
    Mutant("promises 9/10 of delta", share=Fraction(9, 10)),
)
def draws_enough_to_hit_them_all(
    drawing: Drawing = draw_representatives, share: Number = 1
) -> Trials:
    def judge(case: tuple[Fraction, Fraction]) -> Verdict:
        b, delta = case
        drawing(draw := ScriptedDraw(["a"]), b, delta)
        is_enough = spec.chance_of_a_miss(b, sum(draw.counts)) <= share * delta
        is_as_stated = draw.counts == [spec.representative_count(b, delta)]
        return Verdict(is_enough and is_as_stated, b=b, delta=delta, asked=draw.counts)

    def cases(finest: int) -> Iterator[tuple[Fraction, Fraction]]:
        shares = {Fraction(k, n) for n in range(1, finest + 1) for k in (1, 2, n - 1) if 0 < k <= n}
        deltas = [Fraction(1, n) for n in (1, 2, 3, 10, 20, 100, 10**6)]
        return product(sorted(shares, reverse=True), deltas)

    domain = "b = 1/n, 2/n and 1 - 1/n for n <= {}, at seven values of delta from 1 to 10^-6"
    return [Exhaust(judge, cases, domain, (24, 400)), drawing_code.draws_enough(drawing)]


@checks(
    spec.LEMMA_6,
    Mutant("drops the last draw", drawing=Edit("(draw, count)", "(draw, count)[:-1]")),
    Mutant(
        "keeps repeats", drawing=Edit('without_repeats("draw", drawn(draw, count))', "draw(count)")
    ),
)
def keeps_everyone_drawn(drawing: Drawing = draw_representatives) -> Trials:
    b, delta = Fraction(1, 2), Fraction(1, 4)
    count = spec.representative_count(b, delta)

    def judge(drawn: Sequence[str]) -> Verdict:
        chosen = drawing(lambda _: drawn, b, delta)
        return Verdict(sorted(chosen) == sorted(set(drawn)), drawn=drawn, chosen=chosen)

    domain = f"every sequence of {count} draws from {{}} individuals"
    return [
        Exhaust(judge, lambda size: product("abcdefgh"[:size], repeat=count), domain, (3, 8)),
        drawing_code.keeps_everyone_drawn(drawing),
    ]


@checks(spec.COR_6_1, NEARER, LABELS_KEEP_LESS, Mutant("takes it for a 2 gamma-net", times=2))
def a_hit_on_an_overlapping_ball_keeps_a_far_pair(
    view: LabelledView = underestimator_submetric, share: Number = 1, times: Number = 3
) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, gamma = _hit_on_an_overlap(given, "v")
        c, contraction = any_fraction(given), given.unit("alpha'")
        labels = any_labels(given, metric, "r", "uv", contraction)
        given.assume(metric("u", "v") >= share * far_enough(times * gamma, c, contraction))
        estimate = view(labels.__getitem__)("u", "v")
        return Verdict(keeps(estimate, metric("u", "v"), c), estimate=estimate)

    return [Prove(theorem, ONE_PAIR), views.is_the_labelled_view(view)]
