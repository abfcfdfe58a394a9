"""Definition 1, and the remarks on fairness in sections 1.3 and 8.6."""

from collections.abc import Callable
from fractions import Fraction
from itertools import combinations, permutations, product

from submetric import Pseudometric
from submetric.ilvento import representative_submetric, total_variation, unfair_pairs
from submetric_checks.engines.kit import (
    ONE_PAIR,
    AllSizes,
    Edit,
    Given,
    Mutant,
    NoSize,
    Prove,
    Stated,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.ilvento.instances.constants import HALF, NEARLY, TINY
from submetric_checks.ilvento.instances.symbolic import (
    PAIR,
    any_pseudometric,
    any_table,
    explore,
    letters,
)
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.mutants.views import ADDS_DISTANCES, STRETCHED
from submetric_spec.ilvento import submetrics
from submetric_spec.ilvento.arbiters import triplet_answer
from submetric_spec.ilvento.fairness import DEF_1, SEC_1_3, SEC_8_6, is_individually_fair
from submetric_spec.logic import Distance, Number, absolute, all_of, implies, is_maximum


@checks(
    DEF_1,
    Mutant("rejects a gap of exactly D", is_fair=Edit("<= metric", "< metric")),
    Mutant("allows 10^-9 more", is_fair=Edit("+ slack for", "+ slack + 1e-9 for")),
)
def accepts_a_gap_up_to_the_distance(is_fair: Callable[..., bool] = is_individually_fair) -> Trials:
    metric = Pseudometric.on_line({"a": 0, "twin": 0, "b": HALF})

    def fair(a: Number, twin: Number, b: Number) -> bool:
        outcomes = Pseudometric.on_line({"a": a, "twin": twin, "b": b})
        return is_fair(outcomes, metric, metric.individuals)

    def fair_but_for(pair: tuple[str, ...]) -> bool:
        return is_fair(lambda *at: metric(*at) + TINY * (at == pair), metric, metric.individuals)

    return [
        Stated(
            true={"every gap equals D": fair(0, 0, HALF), "one outcome for all": fair(1, 1, 1)},
            false={
                "a gap of D + 10^-30 at any one ordered pair": any(
                    map(fair_but_for, permutations(metric.individuals, 2))
                ),
                "twins 10^-30 apart": fair(0, TINY, HALF),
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

    def theorem(given: Given, size: int) -> Verdict:
        probability = {u: given.unit(f"P({u})") for u in letters(size)}
        metric = any_pseudometric(given, letters(size))
        found = find(
            lambda u: {1: probability[u], 0: 1 - probability[u]}, metric, probability, **options
        )
        unfair = [
            (u, v)
            for u, v in combinations(probability, 2)
            if absolute(probability[u] - probability[v]) > metric(u, v)
        ]
        return Verdict(found == unfair, found=found, unfair=unfair)

    return explore(theorem, "every pseudometric and binary classifier", (4, 5))


def _any_distribution(given: Given, name: str, outcomes: range) -> dict[int, Number]:
    probabilities = {outcome: given.unit(name.format(outcome)) for outcome in outcomes}
    given.assume(sum(probabilities.values()) == 1)
    return probabilities


@checks(
    DEF_1,
    Mutant("reads only the first's outcomes", gap=Edit("{**p, **q}", "p")),
    Mutant("is not halved", gap=Edit("Fraction(1, 2)", "1")),
)
def total_variation_is_the_largest_gap_of_an_event(
    gap: Callable[..., Number] = total_variation,
) -> Trials:
    def theorem(given: Given, count: int) -> Verdict:
        start = given.choice("q's first outcome", range(count))
        p = _any_distribution(
            given, "p({})", range(given.choice("p's outcomes", range(1, count + 1)))
        )
        q = _any_distribution(given, "q({})", range(start, count))
        gaps = (
            sum(p.get(o, 0) - q.get(o, 0) for o in range(count) if event[o])
            for event in product((False, True), repeat=count)
        )
        return Verdict(is_maximum(gap(p, q), gaps), measured=gap(p, q))

    domain = "all distributions over k outcomes, which need not list the same ones"
    return explore(theorem, domain, (4, 5), measure="k")


@checks(SEC_1_3, Mutant("promises 99/100 of alpha", share=NEARLY))
def fairness_carries_over_up_to_alpha(share: Number = 1) -> Trials:
    def theorem(given: Given) -> Verdict:
        gap, submetric, metric = (any_table(given, name) for name in ("d", "D'", "D"))
        alpha = given.unit("alpha")
        given.assume(submetrics.is_submetric(submetric, metric, PAIR, alpha))
        given.assume(is_individually_fair(gap, submetric, PAIR))
        return Verdict(is_individually_fair(gap, metric, PAIR, slack=share * alpha))

    return [Prove(theorem, ONE_PAIR)]


@checks(SEC_8_6, ADDS_DISTANCES, STRETCHED, Mutant("r lies at a, not between a and c", r_at=0))
def a_submetric_can_reverse_a_triplet(
    view: Callable[..., Distance[str]] = representative_submetric, r_at: Number = HALF
) -> Trials:
    metric = Pseudometric.on_line({"r": r_at, "a": 0, "b": Fraction(1, 4), "c": 1})
    submetric = view(RecordingArbiter(metric), "r")
    stated = {
        "under D, b is closer to a than c is": triplet_answer(metric, "a", "b", "c"),
        "under D_r, c is closer to a than b is": triplet_answer(submetric, "a", "c", "b"),
        "D_r is a 0-submetric": submetrics.is_submetric(submetric, metric, metric.individuals, 0),
    }
    return [Stated(stated)]


@checks(SEC_8_6, Mutant("needs only 99/100 of that margin", share=NEARLY))
def a_clear_triplet_survives(share: Number = 1) -> Trials:
    def theorem(given: Given) -> Verdict:
        truth = {u: given.unit(f"D(a, {u})") for u in "bc"}
        estimate = {u: given.unit(f"D'(a, {u})") for u in "bc"}
        alpha, loss = given.unit("alpha"), given.unit("contraction")
        for u in "bc":
            given.assume(submetrics.overestimates_by_at_most(estimate[u], truth[u], alpha))
            given.assume(submetrics.contracts_by_at_most(estimate[u], truth[u], loss))
        given.assume(truth["c"] - truth["b"] > share * (alpha + loss))
        return Verdict(triplet_answer(lambda _, u: estimate[u], "a", "b", "c"))

    return [Prove(theorem, AllSizes("the statement speaks of one triplet of any universe"))]


@checks(SEC_8_6, Mutant("allows a third outcome", outcomes=3))
def no_binary_classifier_keeps_three_equal_distances(outcomes: int = 2) -> Trials:
    def theorem(given: Given) -> Verdict:
        p, q, r = (_any_distribution(given, f"P({u} gets {{}})", range(outcomes)) for u in "abc")
        gaps = [total_variation(*pair) for pair in combinations((p, q, r), 2)]
        are_equally_far = (gaps[0] == gaps[1]) & (gaps[1] == gaps[2])
        are_the_same = all_of((p[o] == q[o]) & (q[o] == r[o]) for o in p)
        return Verdict(implies(are_equally_far, are_the_same), gaps=gaps)

    return [Prove(theorem, NoSize())]
