"""Simple-Alg, and Observation 5."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations, product, takewhile

from submetric.tsepenekas import Group, draw_group, learn_from_samples, nearest_sample
from submetric.tsepenekas.groups import Member
from submetric.tsepenekas.proxies import ask_about_proxies, proxy_of
from submetric_checks.engines.kit import Edit, Exhaust, Given, Mutant, Trials, Verdict, checks
from submetric_checks.tsepenekas.contracts.algorithms import answers, asks
from submetric_checks.tsepenekas.contracts.counts import draws_and_asks
from submetric_checks.tsepenekas.contracts.drawing import draws_once
from submetric_checks.tsepenekas.contracts.learning import Algorithm
from submetric_checks.tsepenekas.inputs import (
    Learning,
    Recorder,
    any_three_groups,
    for_each_size,
    gap,
    in_order,
)
from submetric_spec.logic import all_of, negation
from submetric_spec.tsepenekas.accuracy import THM_1
from submetric_spec.tsepenekas.simple import ALG_SIMPLE, OBS_5, is_nearest, pair_count

SKIPS_A_SAMPLE = Mutant(
    "never looks at the last of several samples",
    learn=Edit("min(group.samples", "min(group.samples[:-1] or group.samples", nearest_sample),
)
ALWAYS_SYMMETRIC = Mutant(
    "takes sigma for symmetric", learn=Edit("symmetric=symmetric", "symmetric=True")
)
NEVER_SYMMETRIC = Mutant(
    "asks both orders of a symmetric sigma", learn=Edit("symmetric=symmetric", "symmetric=False")
)
NEVER_LAZY = Mutant("is never lazy", learn=Edit("lazy=lazy", "lazy=False"))
SKIPS_A_PAIR_OF_GROUPS = Mutant(
    "asks only about the first two groups",
    learn=Edit("permutations(groups, 2)", "permutations(list(groups)[:2], 2)", ask_about_proxies),
)


def scales_answers(name: str, scaling: str) -> Mutant:
    scaled = f"Oracle(lambda u, v: oracle(u, v) {scaling},"
    return Mutant(name, learn=Edit("Oracle(oracle,", scaled, ask_about_proxies))


def replaces_the_nearest_sample(name: str, expression: str) -> Mutant:
    return Mutant(name, learn=Edit("nearest_sample(groups[name], element)", expression, proxy_of))


def asks_once_about(
    asked: Sequence[tuple[Member, Member]], chosen: Mapping[str, Sequence[int]], symmetric: bool
) -> bool:
    """Whether each pair of chosen samples across groups was asked about once, and no other pair."""
    group_pairs = combinations(chosen, 2) if symmetric else permutations(chosen, 2)
    wanted = [((g, x), (h, y)) for g, h in group_pairs for x, y in product(chosen[g], chosen[h])]
    count = pair_count([len(of_one) for of_one in chosen.values()], symmetric=symmetric)
    return Counter(asked) == Counter(wanted) and len(asked) == count


def _is_earliest_nearest(group: Group[str], sample: str) -> bool:
    nearest = partial(is_nearest, group.metric, group.samples, "x")
    earlier = takewhile(lambda other: other != sample, group.samples)
    return nearest(sample) & all_of(negation(nearest(other)) for other in earlier)


@checks(
    ALG_SIMPLE,
    SKIPS_A_SAMPLE,
    Mutant(
        "gives a tie to the last",
        learn=Edit("min(group.samples", "min(group.samples[::-1]", nearest_sample),
    ),
    ALWAYS_SYMMETRIC,
    replaces_the_nearest_sample(
        "searches the first group for everyone",
        "nearest_sample(type(groups[name])(groups[name].samples, groups['B'].metric), element)",
    ),
)
def answers_with_the_nearest_samples(learn: Learning = learn_from_samples) -> Trials:
    def theorem(given: Given, size: int) -> Verdict:
        groups, sigma = any_three_groups(given, [size, min(size, 2), 1])
        holds, estimates = [], []
        for lazy, symmetric in product((False, True), repeat=2):
            learned = learn(sigma, groups, lazy=lazy, symmetric=symmetric)
            for g, h in permutations(groups, 2):
                a, b = learned.proxies((g, "x"), (h, "x"))
                estimates.append(learned((g, "x"), (h, "x")))
                holds += [
                    estimates[-1] == (sigma(*in_order(groups, a, b)) if symmetric else sigma(a, b)),
                    (a[0], b[0]) == (g, h),
                    _is_earliest_nearest(groups[g], a[1]),
                    _is_earliest_nearest(groups[h], b[1]),
                ]
        return Verdict(all_of(holds), estimates=estimates)

    domain = "all metrics and answers, for groups of N, up to 2, and 1 samples"
    return [for_each_size(theorem, domain, (2, 7)), answers(learn, Algorithm.SIMPLE)]


@checks(ALG_SIMPLE, NEVER_LAZY, ALWAYS_SYMMETRIC, NEVER_SYMMETRIC)
def a_lazy_learner_asks_only_what_it_needs(learn: Learning = learn_from_samples) -> Trials:
    groups = {"B": Group([10, 0], gap), "C": Group([0], gap), "A": Group([10], gap)}
    proxy: dict[Member, int] = {("B", 1): 0, ("B", 2): 0, ("B", 9): 10, ("C", 9): 0, ("A", 1): 10}
    test_pairs = [(u, v) for u, v in permutations(proxy, 2) if u[0] != v[0]]

    def judge(case: tuple[bool, Sequence[tuple[Member, Member]]]) -> Verdict:
        (symmetric, wanted), oracle = case, Recorder()
        learned = learn(oracle, groups, lazy=True, symmetric=symmetric)
        needed: dict[tuple[Member, Member], int] = {}
        holds = not oracle.asked
        for u, v in wanted:
            a, b = (u[0], proxy[u]), (v[0], proxy[v])
            pair = in_order(groups, a, b) if symmetric else (a, b)
            holds &= learned(u, v) == needed.setdefault(pair, len(needed))
            holds &= oracle.asked == list(needed) and learned.answers == needed
        return Verdict(holds, symmetric=symmetric, estimates_for=wanted, asked=oracle.asked)

    def cases(length: int) -> Iterator[tuple[bool, Sequence[tuple[Member, Member]]]]:
        return product((True, False), product(test_pairs, repeat=length))

    domain = "every sequence of {} estimates among five unsampled elements of three groups"
    return [Exhaust(judge, cases, domain, (3, 4))]


_MISCOUNTS = (
    ALWAYS_SYMMETRIC,
    NEVER_SYMMETRIC,
    SKIPS_A_PAIR_OF_GROUPS,
    Mutant("draws one fewer", drawing=Edit("delta))\n", "delta)) - 1\n")),
    Mutant("draws one more", drawing=Edit("delta))\n", "delta)) + 1\n")),
)


@checks(THM_1, *_MISCOUNTS)
@checks(OBS_5, *_MISCOUNTS)
def draws_and_asks_as_counted(
    learn: Learning = learn_from_samples, drawing: Callable[..., Group[int]] = draw_group
) -> Trials:
    sizes = {Fraction(1, 2): 3, Fraction(3, 10): 9, Fraction(1, 4): 12}  # from 2.77, 8.03, 11.09

    def judge(case: tuple[Fraction, tuple[int, ...], bool]) -> Verdict:
        (delta, kinds, symmetric), oracle, draws = case, Recorder(), []
        size = sizes[delta]

        def group(of_kinds: int) -> Group[int]:
            def draw(count: int) -> list[int]:
                draws.append(count)
                return [-index % of_kinds for index in range(count)]

            return drawing(draw, gap, delta)

        groups = {name: group(count) for name, count in zip("BCADE", kinds, strict=False)}
        learn(oracle, groups, symmetric=symmetric)
        drawn = {
            name: sorted({-index % count for index in range(size)})
            for name, count in zip(groups, kinds, strict=True)
        }
        holds = draws == [size] * len(groups) and asks_once_about(oracle.asked, drawn, symmetric)
        return Verdict(holds, delta=delta, draws=draws, samples=drawn, queries=len(oracle.asked))

    def cases(most: int) -> Iterator[tuple[Fraction, tuple[int, ...], bool]]:
        kinds = (each for n in range(2, most + 1) for each in product((99, 2, 1), repeat=n))
        return product(sizes, kinds, (False, True))

    domain = "2 to {} groups, whose draws are all distinct, of two kinds or of one, at N = 3, 9, 12"
    proofs = draws_once(drawing), asks(learn, Algorithm.SIMPLE), draws_and_asks(learn, drawing)
    return [Exhaust(judge, cases, domain, (3, 5)), *proofs]
