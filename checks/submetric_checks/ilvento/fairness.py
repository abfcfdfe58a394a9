"""Definition 1, and the remarks on fairness in sections 1.3 and 8.6."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import combinations, permutations, product

from submetric import Pseudometric
from submetric.ilvento import representative_submetric, total_variation, unfair_pairs
from submetric_checks.engines.kit import (
    ONE_PAIR,
    AllSizes,
    Edit,
    Explore,
    Given,
    Mutant,
    NoSize,
    Prove,
    Stated,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.ilvento.instances.symbolic import PAIR, any_pseudometric, any_table, letters
from submetric_checks.ilvento.judging.referee import Referee
from submetric_spec.ilvento.arbiters import triplet_answer
from submetric_spec.ilvento.fairness import DEF_1, SEC_1_3, SEC_8_6, is_individually_fair
from submetric_spec.ilvento.submetrics import (
    contracts_by_at_most,
    is_submetric,
    overestimates_by_at_most,
)
from submetric_spec.logic import Distance, Number, absolute, all_of, implies, is_maximum

_HALF, _HAIR = Fraction(1, 2), Fraction(1, 10**30)


@checks(
    DEF_1,
    Mutant("rejects a gap of exactly D", is_fair=Edit("<= metric", "< metric")),
    Mutant("allows 10^-9 more", is_fair=Edit("+ slack for", "+ slack + 1e-9 for")),
)
def accepts_a_gap_up_to_the_distance(is_fair: Callable[..., bool] = is_individually_fair) -> Trials:
    metric = Pseudometric.on_line({"a": 0, "twin": 0, "b": _HALF})

    def fair(a: Number, twin: Number, b: Number) -> bool:
        outcomes = Pseudometric.on_line({"a": a, "twin": twin, "b": b})
        return is_fair(outcomes, metric, metric.individuals)

    def fair_but_for(pair: tuple[str, ...]) -> bool:
        return is_fair(lambda *at: metric(*at) + _HAIR * (at == pair), metric, metric.individuals)

    return [
        Stated(
            true={"every gap equals D": fair(0, 0, _HALF), "one outcome for all": fair(1, 1, 1)},
            false={
                "a gap of D + 10^-30 at any one ordered pair": any(
                    map(fair_but_for, permutations(metric.individuals, 2))
                ),
                "twins 10^-30 apart": fair(0, _HAIR, _HALF),
            },
        )
    ]


@checks(
    DEF_1,
    Mutant("also lists a gap of exactly D", find=Edit("<= metric", "< metric")),
    Mutant("total variation is not halved", gap=Edit("Fraction(1, 2)", "1")),
)
def finds_exactly_the_unfair_pairs(
    find: Callable[..., list[tuple[str, str]]] = unfair_pairs,
    gap: Callable[..., Number] | None = total_variation,
) -> Trials:
    options = {} if gap is total_variation else {"outcome_distance": gap}

    def instance(given: Given, size: int) -> tuple[Mapping[str, Number], Distance[str]]:
        chance = {u: given.unit(f"P({u})") for u in letters(size)}
        return chance, any_pseudometric(given, letters(size))

    def judge(classified: tuple[Mapping[str, Number], Distance[str]]) -> Verdict:
        chance, metric = classified
        found = find(lambda u: {1: chance[u], 0: 1 - chance[u]}, metric, chance, **options)
        unfair = [
            (u, v)
            for u, v in combinations(chance, 2)
            if absolute(chance[u] - chance[v]) > metric(u, v)
        ]
        return Verdict(found == unfair, found=found, unfair=unfair)

    return [Explore(judge, instance, "every pseudometric and binary classifier", (4, 5))]


@checks(
    DEF_1,
    Mutant("reads only the first's outcomes", gap=Edit("{**p, **q}", "p")),
    Mutant("is not halved", gap=Edit("Fraction(1, 2)", "1")),
)
def total_variation_is_the_largest_gap_of_an_event(
    gap: Callable[..., Number] = total_variation,
) -> Trials:
    def distribution(given: Given, name: str, outcomes: range) -> dict[int, Number]:
        chances = {outcome: given.unit(f"{name}({outcome})") for outcome in outcomes}
        given.assume(sum(chances.values()) == 1)
        return chances

    def theorem(given: Given, count: int) -> Verdict:
        start = given.choice("q's first outcome", range(count))
        p = distribution(given, "p", range(given.choice("p's outcomes", range(1, count + 1))))
        q = distribution(given, "q", range(start, count))
        gaps = (
            sum(p.get(o, 0) - q.get(o, 0) for o in range(count) if event[o])
            for event in product((False, True), repeat=count)
        )
        return Verdict(is_maximum(gap(p, q), gaps), measured=gap(p, q))

    domain = "all distributions over k outcomes, which need not list the same ones"
    return [Explore(lambda verdict: verdict, theorem, domain, (4, 5), measure="k")]


@checks(SEC_1_3, Mutant("promises 99/100 of alpha", share=Fraction(99, 100)))
def fairness_carries_over_up_to_alpha(share: Number = 1) -> Trials:
    def theorem(given: Given) -> Verdict:
        gap, submetric, metric = (any_table(given, name) for name in ("d", "D'", "D"))
        alpha = given.unit("alpha")
        given.assume(is_submetric(submetric, metric, PAIR, alpha))
        given.assume(is_individually_fair(gap, submetric, PAIR))
        return Verdict(is_individually_fair(gap, metric, PAIR, slack=share * alpha))

    return [Prove(theorem, ONE_PAIR)]


@checks(
    SEC_8_6,
    Mutant("adds the two distances", view=Edit("u) - ask", "u) + ask")),
    Mutant("stretches by 1/64", view=Edit("absolute(", "65 / 64 * absolute(")),
    Mutant("r lies at a, not between a and c", r_at=0),
)
def a_submetric_can_reverse_a_triplet(
    view: Callable[..., Distance[str]] = representative_submetric, r_at: Number = _HALF
) -> Trials:
    metric = Pseudometric.on_line({"r": r_at, "a": 0, "b": Fraction(1, 4), "c": 1})
    submetric = view(Referee(metric), "r")
    stated = {
        "under D, b is closer to a than c is": triplet_answer(metric, "a", "b", "c"),
        "under D_r, c is closer to a than b is": triplet_answer(submetric, "a", "c", "b"),
        "D_r is a 0-submetric": is_submetric(submetric, metric, metric.individuals, 0),
    }
    return [Stated(stated)]


@checks(SEC_8_6, Mutant("needs only 99/100 of that margin", share=Fraction(99, 100)))
def a_clear_triplet_survives(share: Number = 1) -> Trials:
    def theorem(given: Given) -> Verdict:
        truth = {u: given.unit(f"D(a, {u})") for u in "bc"}
        estimate = {u: given.unit(f"D'(a, {u})") for u in "bc"}
        alpha, loss = given.unit("alpha"), given.unit("contraction")
        for u in "bc":
            given.assume(overestimates_by_at_most(estimate[u], truth[u], alpha))
            given.assume(contracts_by_at_most(estimate[u], truth[u], loss))
        given.assume(truth["c"] - truth["b"] > share * (alpha + loss))
        return Verdict(triplet_answer(lambda _, u: estimate[u], "a", "b", "c"))

    return [Prove(theorem, AllSizes("the statement speaks of one triplet of any universe"))]


@checks(SEC_8_6, Mutant("allows a third outcome", outcomes=3))
def no_binary_classifier_keeps_three_equal_distances(outcomes: int = 2) -> Trials:
    def distribution(given: Given, u: str) -> dict[int, Number]:
        chances = {outcome: given.unit(f"P({u} gets {outcome})") for outcome in range(outcomes)}
        given.assume(sum(chances.values()) == 1)
        return chances

    def theorem(given: Given) -> Verdict:
        p, q, r = (distribution(given, u) for u in "abc")
        gaps = [total_variation(*pair) for pair in combinations((p, q, r), 2)]
        are_equally_far = (gaps[0] == gaps[1]) & (gaps[1] == gaps[2])
        are_the_same = all_of((p[o] == q[o]) & (q[o] == r[o]) for o in p)
        return Verdict(implies(are_equally_far, are_the_same), gaps=gaps)

    return [Prove(theorem, NoSize())]
