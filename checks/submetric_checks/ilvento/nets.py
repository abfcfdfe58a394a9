"""Definition 6, Lemmas 3 and 4, and Corollary 17.3."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations
from typing import TypeAlias

from submetric import ilvento as reference
from submetric_checks.engines.kit import (
    ONE_PAIR,
    Edit,
    Given,
    Mutant,
    Prove,
    Repair,
    Stated,
    Trials,
    Verdict,
    Witness,
    checks,
)
from submetric_checks.ilvento.contracts import views
from submetric_checks.ilvento.instances.constants import NEARLY, TINY
from submetric_checks.ilvento.instances.populations import (
    THREE_DISTRIBUTIONS,
    any_population,
    any_representatives,
    on_a_line,
)
from submetric_checks.ilvento.instances.symbolic import (
    any_pseudometric,
    any_three,
    explore,
    letters,
)
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.mutants.views import (
    KEEPS_LESS,
    LABELS_KEEP_LESS,
    ONE_SIDED,
    LabelledView,
    View,
)
from submetric_spec.ilvento.density import weight_of
from submetric_spec.ilvento.labelling import is_rounded_by_at_most
from submetric_spec.ilvento.nets import (
    COR_17_3,
    DEF_6,
    LEMMA_3,
    LEMMA_4,
    is_net,
    loses_at_most_twice_the_nearer,
)
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.submetrics import contracts_by_at_most
from submetric_spec.ilvento.underestimators import underestimator_distance
from submetric_spec.logic import Distance, Number, all_of, any_of, implies

Group: TypeAlias = Sequence[str]

IGNORES_WEIGHTS = Mutant(
    "ignores the weights", measure=Edit("individuals, weights)", "individuals, None)")
)


def _is_printed_net(
    metric: Distance[str], chosen: Group, covered: Group, gamma: Number, centres: Group
) -> bool:
    return all_of(
        implies(
            any_of(metric(x, v) <= gamma for v in covered),
            any_of(metric(x, r) <= gamma for r in chosen),
        )
        for x in centres
    )


@checks(DEF_6, Repair("only balls around V count", centres="b"))
def nearness_makes_a_printed_net(centres: Group = "abc") -> Trials:
    positions, radius = ["0", "1/10", "2/5"], Fraction(3, 10)
    metric = on_a_line(positions, [1, 1, 1]).metric
    near = is_net(metric, "a", "b", radius)
    holds = implies(near, _is_printed_net(metric, "a", "b", radius, centres))
    return [Witness([Verdict(holds, line=positions, R=["0"], V=["1/10"], radius=radius)])]


@checks(
    DEF_6,
    Mutant("they agree in a universe of three", agree_up_to=3),
    Mutant("a net needs less than gamma", accepts=Edit("<= gamma", "< gamma")),
)
def a_printed_net_is_a_net(accepts: Callable[..., bool] = is_net, agree_up_to: int = 2) -> Trials:
    def judge(given: Given, size: int) -> Verdict:
        everyone = letters(size)
        metric, gamma = any_pseudometric(given, everyone), given.unit("gamma")
        chosen = any_representatives(given, everyone)
        subsets = [v for count in range(size + 1) for v in combinations(everyone, count)]

        def agrees(covered: Group) -> bool:
            printed = _is_printed_net(metric, chosen, covered, gamma, everyone)
            repaired = accepts(metric, chosen, covered, gamma)
            both_ways = len(covered) == size or size <= agree_up_to
            return implies(printed, repaired) & implies(repaired & both_ways, printed)

        return Verdict(all_of(map(agrees, subsets)))

    return explore(judge, "every pseudometric, gamma, R and V", (4, 6))


@checks(
    DEF_6,
    Mutant("needs less than gamma", accepts=Edit("<= gamma", "< gamma")),
    Mutant("allows a little more", accepts=Edit("<= gamma", "<= gamma * 1001 / 1000")),
    Mutant("needs only one member covered", accepts=Edit("all_of(any_of", "any_of(any_of")),
    Mutant("needs every representative near", accepts=Edit("all_of(any_of", "all_of(all_of")),
    Mutant("skips the last member", accepts=Edit("in covered", "in covered[:-1]")),
    Mutant("skips the first member", accepts=Edit("in covered", "in covered[1:]")),
)
def accepts_a_distance_up_to_gamma(accepts: Callable[..., bool] = is_net) -> Trials:
    net = partial(accepts, on_a_line(["1/2", "0", "1", "1/8", "3/4"], [1] * 5).metric)
    quarter, eighth = Fraction(1, 4), Fraction(1, 8)
    return [
        Stated(
            true={
                "{0, 1} for {3/4, 1/8} at 1/4": net("bc", "ed", quarter),
                "{1, 0} for {1/8, 1} at 1/8": net("cb", "dc", eighth),
                "{1/2} for itself at 0": net("a", "a", 0),
                "nobody for nobody": net("", "", 0),
            },
            false={
                "{0, 1} for {3/4, 1/8} at 1/4 - 10^-30": net("bc", "ed", quarter - TINY),
                "{0, 1} for {1, 1/8} at 1/8 - 10^-30": net("bc", "cd", eighth - TINY),
                "{0, 1} for {0, 1/2, 1} at 1/4": net("bc", "bac", quarter),
                "nobody for {1/2} at 1": net("", "a", 1),
            },
        )
    ]


@checks(
    DEF_6,
    Mutant("takes the farthest representative", radius=Edit("max(min(", "max(max(")),
    Mutant("returns a little less", radius=Edit("metric(r, v)", "metric(r, v) * 99 / 100")),
)
def measures_the_least_gamma(radius: Callable[..., Number] = reference.net_radius) -> Trials:
    def judge(given: Given, size: int) -> Verdict:
        everyone = letters(size)
        metric, gamma = any_pseudometric(given, everyone), given.real("gamma")
        chosen = any_representatives(given, everyone)
        least = radius(metric, everyone, chosen)
        return Verdict(is_net(metric, chosen, everyone, gamma) == (gamma >= least), radius=least)

    return explore(judge, "every pseudometric, gamma and number of representatives", (4, 5))


@checks(
    DEF_6,
    Mutant("leaves out those at exactly gamma", measure=Edit("<= gamma", "< gamma")),
    Mutant("counts those a little beyond", measure=Edit("<= gamma", "<= gamma * 101 / 100")),
    IGNORES_WEIGHTS,
)
def measures_the_covered_weight(measure: Callable[..., Number] = reference.net_weight) -> Trials:
    def judge(given: Given, size: int) -> Verdict:
        case, gamma = any_population(given, size), given.unit("gamma")
        chosen = any_representatives(given, case.individuals)
        w = measure(case.metric, case.individuals, chosen, gamma, weights=case.weights)
        covered = weight_of(case.distribution, lambda v: is_net(case.metric, chosen, [v], gamma))
        return Verdict(w == covered, weight=w)

    domain = f"every pseudometric, gamma and number of representatives, {THREE_DISTRIBUTIONS}"
    return explore(judge, domain, (4, 5))


@checks(
    LEMMA_3,
    KEEPS_LESS,
    *ONE_SIDED,
    Mutant("promises 1.99 times the distance", share=Fraction(199, 200)),
)
def loses_at_most_twice_the_distance_to_r(
    view: View = reference.representative_submetric, share: Number = 1
) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, r, u, v = any_three(given)
        estimate = view(RecordingArbiter(metric), r)(u, v)
        slack = 2 * (share - 1) * metric(r, u)
        holds = loses_at_most_twice_the_nearer(estimate, metric, r, u, v, slack)
        return Verdict(holds, estimate=estimate)

    return [Prove(theorem, ONE_PAIR), views.is_the_exact_view(view)]


def _with_labels(
    rounded: bool, view: LabelledView = reference.underestimator_submetric, share: Number = 1
) -> Trials:
    def theorem(given: Given) -> Verdict:
        metric, r, u, v = any_three(given)
        f, alpha = {x: given.unit(f"f({x})") for x in "ruv"}, given.unit("alpha")
        exact = representative_distance(metric, r, u, v)
        given.assume(
            all_of(is_rounded_by_at_most(f[x], metric(r, x), alpha) for x in f)
            if rounded
            else contracts_by_at_most(underestimator_distance(f, u, v), exact, alpha)
        )
        estimate = view(f.__getitem__)(u, v)
        holds = loses_at_most_twice_the_nearer(estimate, metric, r, u, v, share * alpha)
        return Verdict(holds, estimate=estimate)

    return [Prove(theorem, ONE_PAIR), views.is_the_labelled_view(view)]


_LABEL_MUTANTS = LABELS_KEEP_LESS, *ONE_SIDED, Mutant("promises 99/100 of alpha", share=NEARLY)
checks(COR_17_3, *_LABEL_MUTANTS, clause="loses_at_most_alpha_more")(
    partial(_with_labels, rounded=False)
)
checks(COR_17_3, *_LABEL_MUTANTS, clause="rounded_labels_lose_at_most_alpha_more")(
    partial(_with_labels, rounded=True)
)


@checks(LEMMA_4, KEEPS_LESS, *ONE_SIDED, Mutant("promises 1.99 gamma", times=Fraction(199, 100)))
def some_representative_loses_at_most_two_gamma(
    view: View = reference.representative_submetric, times: Number = 2
) -> Trials:
    def judge(given: Given, metric: Distance[str], chosen: Group, x: str, y: str) -> Verdict:
        gamma = given.unit("gamma")
        given.assume(is_net(metric, chosen, [x], gamma))
        seen = [view(RecordingArbiter(metric), r) for r in chosen]
        kept = [(d(x, y), d(y, x)) for d in seen]
        holds = any_of(
            all_of(contracts_by_at_most(k, metric(x, y), times * gamma) for k in both)
            for both in kept
        )
        return Verdict(holds, kept=kept)

    def theorem(given: Given) -> Verdict:
        metric, r, x, y = any_three(given)
        return judge(given, metric, [r], x, y)

    def with_a_whole_net(given: Given, size: int) -> Verdict:
        everyone = letters(size)
        metric, chosen = any_pseudometric(given, everyone), any_representatives(given, everyone)
        x, y = given.choice("x, y", [(x, y) for x in everyone[-2:] for y in everyone[-2:]])
        return judge(given, metric, chosen, x, y)

    return [
        Prove(theorem, ONE_PAIR),
        views.is_the_exact_view(view),
        *explore(with_a_whole_net, "every pseudometric and net, at its last two members", (4, 7)),
    ]
