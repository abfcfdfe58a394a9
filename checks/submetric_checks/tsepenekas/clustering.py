"""Algorithm 1, on every metric and in every order of picking."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import permutations, product
from types import FunctionType
from typing import TypeAlias

from submetric.tsepenekas import Group, cluster_samples, learn_from_representatives
from submetric.tsepenekas.proxies import ask_about_proxies
from submetric_checks.engines.kit import Edit, Exhaust, Given, Mutant, Trials, Verdict, checks
from submetric_checks.tsepenekas import simple
from submetric_checks.tsepenekas.contracts.algorithms import answers, asks, clusters
from submetric_checks.tsepenekas.contracts.learning import Algorithm
from submetric_checks.tsepenekas.inputs import (
    AnyOrder,
    Learning,
    Predicate,
    Recorder,
    any_metric,
    any_three_groups,
    for_each_size,
    gap,
    names,
)
from submetric_checks.tsepenekas.simple import asks_once_about
from submetric_spec.logic import all_of, any_of
from submetric_spec.tsepenekas.clustering import ALG_1, DILATION, is_clustering, is_near_and_spread
from submetric_spec.tsepenekas.simple import is_nearest

Clustering: TypeAlias = Callable[..., Mapping[str, str]]
#: Each group's samples, whether the learner is lazy, and whether sigma is symmetric.
Case: TypeAlias = tuple[tuple[tuple[int, ...], ...], bool, bool]

_MISCLUSTERS = (
    Mutant("takes only its own ball", cluster=Edit("for z in ball)", "for z in [x])")),
    Mutant(
        "has an open ball",
        cluster=Edit("metric(x, z) <= radius", "z == x or metric(x, z) < radius"),
    ),
)


def dilates_by(factor: str) -> Mutant:
    """A copy of the function with another default. The prover could not read a `partial`."""
    shipped = learn_from_representatives
    learn = FunctionType(shipped.__code__, shipped.__globals__)
    learn.__kwdefaults__ = {**(shipped.__kwdefaults__ or {}), "dilation": Fraction(factor)}
    return Mutant(f"dilates by {factor}", learn=learn)


@checks(
    ALG_1,
    *_MISCLUSTERS,
    Mutant(
        "reassigns samples",
        cluster=Edit("u in unassigned if any_of", "u in group.samples if any_of"),
    ),
    Mutant("offers only the first two", cluster=Edit("pick(unassigned)", "pick(unassigned[:2])")),
    Mutant("promises 1.99 radii", spread=Edit("<= 2 * radius", "<= 199 * radius / 100")),
    Mutant("promises 1.01 radii apart", spread=Edit("> radius", "> 101 * radius / 100")),
)
def clusters_as_printed_in_every_order(
    cluster: Clustering = cluster_samples, spread: Predicate = is_near_and_spread
) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        samples, pick = names(size), AnyOrder(given)
        d, radius = any_metric(given, samples), given.nonnegative("radius")
        assigned = cluster(Group(samples, d), radius, pick=pick)
        offers_all = all(
            list(offer) == [u for u in samples if assigned[u] in pick.picked[turn:]]
            for turn, offer in enumerate(pick.offered)
        )
        holds = is_clustering(d, samples, radius, pick.picked, assigned)
        return Verdict(holds & spread(d, assigned, radius) & offers_all, r=assigned)

    bounded = for_each_size(theorem, "every metric, radius and order of picking", (4, 5))
    return [bounded, *clusters(cluster, spread)]


@checks(
    ALG_1,
    *_MISCLUSTERS,
    Mutant(
        "meets only at unassigned samples", cluster=Edit("z in group.samples", "z in unassigned")
    ),
    Mutant("picks the last", cluster=Edit("[0] if", "[-1] if")),
)
def picks_the_earliest_by_default(cluster: Clustering = cluster_samples) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        samples = names(size)
        d, radius = any_metric(given, samples), given.nonnegative("radius")
        assigned = cluster(Group(samples, d), radius)
        earliest = list(dict.fromkeys(assigned[u] for u in samples))
        picks_earliest = all(samples.index(assigned[u]) <= samples.index(u) for u in samples)
        holds = is_clustering(d, samples, radius, earliest, assigned)
        return Verdict(holds & is_near_and_spread(d, assigned, radius) & picks_earliest, r=assigned)

    bounded = for_each_size(theorem, "every metric and radius", (5, 6))
    return [bounded, *clusters(cluster, is_near_and_spread)]


@checks(
    ALG_1,
    simple.ALWAYS_SYMMETRIC,
    dilates_by("7.99"),
    dilates_by("8.01"),
    Mutant("ignores the caller's order", learn=Edit("pick=pick", "pick=None")),
    simple.replaces_the_nearest_sample(
        "takes the nearest representative",
        "min(assigned[name].values(), key=lambda r: groups[name].metric(element, r))",
    ),
)
def answers_with_the_representatives(learn: Learning = learn_from_representatives) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        groups, sigma = any_three_groups(given, [1, size, 1])
        epsilon = given.nonnegative("epsilon")
        learned = learn(sigma, groups, epsilon, pick=max, symmetric=False)
        holds, estimates = [], []
        for g, h in permutations(groups, 2):
            proxies = learned.proxies((g, "x"), (h, "x"))
            estimates.append(learned((g, "x"), (h, "x")))
            holds.append(estimates[-1] == sigma(*proxies))
            for name, proxy in zip((g, h), proxies, strict=True):
                d, samples = groups[name].metric, groups[name].samples
                r = cluster_samples(groups[name], DILATION * epsilon, pick=max)
                served = (s for s in samples if (name, r[s]) == proxy)
                holds.append(any_of(is_nearest(d, samples, "x", s) for s in served))
        return Verdict(all_of(holds), estimates=estimates)

    domain = "all metrics, answers and epsilon, for groups of 1, N and 1 samples"
    return [for_each_size(theorem, domain, (3, 4)), answers(learn, Algorithm.QUERY_OPT)]


@checks(
    ALG_1,
    simple.ALWAYS_SYMMETRIC,
    simple.NEVER_SYMMETRIC,
    simple.NEVER_LAZY,
    simple.SKIPS_A_PAIR_OF_GROUPS,
    Mutant(
        "asks about every sample",
        learn=Edit(
            "_representatives(groups, assigned)",
            "{g: tuple(assigned[g]) for g in groups}",
            ask_about_proxies,
        ),
    ),
    Mutant(
        "lists every sample as a representative",
        learn=Edit("(groups, chosen,", "(groups, assigned,", ask_about_proxies),
    ),
)
def asks_each_pair_of_representatives_once(learn: Learning = learn_from_representatives) -> Trials:
    #: Samples on a line, and their representatives at radius 2.
    chosen_of = {(4, 0, 2): [4], (0, 4, 9, 0): [0, 4, 9], (7, 1, 2, 6): [7, 1]}

    def judge(case: Case) -> Verdict:
        (drawn, lazy, symmetric), oracle = case, Recorder()
        samples = dict(zip("BCADEF", drawn, strict=False))
        groups = {name: Group(of_it, gap) for name, of_it in samples.items()}
        learned = learn(oracle, groups, Fraction(1, 4), lazy=lazy, symmetric=symmetric)
        chosen = {name: chosen_of[of_it] for name, of_it in samples.items()}
        listed = {name: list(of_it) for name, of_it in learned.representatives.items()}
        asked = not oracle.asked if lazy else asks_once_about(oracle.asked, chosen, symmetric)
        return Verdict(asked and listed == chosen, samples=samples, queries=len(oracle.asked))

    def cases(most: int) -> Iterator[Case]:
        drawn = (each for n in range(2, most + 1) for each in product(chosen_of, repeat=n))
        return product(drawn, (False, True), (False, True))

    domain = "2 to {} groups, each with one, two or three representatives"
    return [Exhaust(judge, cases, domain, (3, 6)), asks(learn, Algorithm.QUERY_OPT)]
