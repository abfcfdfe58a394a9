"""Remark 1: what `greedy_net` promises of its net."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias

from hypothesis import strategies

from submetric.ilvento import GreedyNet, greedy_net
from submetric.ilvento.greedy import _vetted
from submetric_checks.engines.kit import (
    Edit,
    Explore,
    Given,
    Mutant,
    Search,
    Stated,
    Trials,
    Verdict,
    checks,
)
from submetric_checks.ilvento.instances.cases import random_case
from submetric_checks.ilvento.instances.constants import NEARLY
from submetric_checks.ilvento.instances.symbolic import any_pseudometric, letters
from submetric_checks.ilvento.judging.guarantees import SCANS
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.mutants.edits import editing
from submetric_spec.ilvento.greedy import REMARK_1, is_separated, vetting_query_bound
from submetric_spec.ilvento.labelling import is_rounded_by_at_most, real_query_bound
from submetric_spec.ilvento.nets import is_net
from submetric_spec.ilvento.ordering import triplet_query_bound
from submetric_spec.logic import Distance, Number, all_of, negation

Greedy: TypeAlias = Callable[..., GreedyNet[str]]

_YARDSTICK = ("one end", "the other end")
_GAMMA_IS_UNCOVERED = Edit(
    "uncovered if f[u] > gamma", "uncovered if f[u] >= gamma and u != chosen"
)
_vetting = editing("greedy", _vetted)


@dataclass(frozen=True)
class _Options:
    at_most: int | None
    candidates: int
    probes: int
    yardstick: tuple[str, str] | None


_OPTIONS = (
    _Options(None, 4, 4, None),
    _Options(1, 2, 1, _YARDSTICK),
    _Options(2, 3, 0, None),
)
_FULL = (_Options(None, 1000, 1000, _YARDSTICK),)


@dataclass(frozen=True)
class _Case:
    metric: Distance[str]
    individuals: Sequence[str]
    gamma: Number
    alpha: Number
    options: _Options
    recipe: str = ""

    def run(self, greedy: Greedy) -> tuple[GreedyNet[str], RecordingArbiter[str]]:
        """The yardstick lies outside the sample, and is exactly gamma long."""
        arbiter = RecordingArbiter[str](
            lambda u, v: self.gamma if u in _YARDSTICK else self.metric(u, v)
        )
        net = greedy(arbiter, self.individuals, self.gamma, self.alpha, **vars(self.options))
        return net, arbiter

    def __str__(self) -> str:
        return f"{self.recipe}, gamma = {self.gamma}, alpha = {self.alpha}, {self.options}"


def _random_case(
    size: int, seed: int, family: str, gamma: float, alpha: float, options: _Options
) -> _Case:
    case = random_case(size, seed, family, 6, 0.1, alpha, count=0)
    recipe = f"families.{family}({size}, default_rng({seed}), bits=6, duplicates=0.1)"
    return _Case(case.metric, case.individuals, gamma, alpha, options, recipe)


def _trials(judge: Callable[[_Case], Verdict], options: Sequence[_Options] = _OPTIONS) -> Trials:
    def any_case(given: Given, size: int) -> _Case:
        metric = any_pseudometric(given, letters(size))
        gamma, alpha = given.unit("gamma"), given.unit("alpha")
        return _Case(metric, letters(size), gamma, alpha, given.choice("options", options))

    def random_cases(largest: int) -> strategies.SearchStrategy[_Case]:
        return strategies.builds(
            _random_case,
            strategies.integers(1, largest),
            strategies.integers(0, 99),
            strategies.sampled_from(["plane", "clustered", "tree", "line", "weighted_euclidean"]),
            strategies.sampled_from([1 / 4, 1 / 8, 1 / 16, 1 / 2, 0]),
            strategies.sampled_from([1 / 8, 1 / 16, 1 / 4, 0]),
            strategies.sampled_from(options),
        )

    settings = ", under three settings of the options" if len(options) > 1 else ""
    return [
        Explore(judge, any_case, f"every pseudometric, gamma and alpha{settings}", (3, 3)),
        Search(judge, random_cases, "from the seeded families, at N <= {}", (24, 60), (50, 300)),
    ]


@checks(
    REMARK_1,
    Mutant("promises a gamma-net", share=0),
    Mutant("promises gamma and 99/100 of alpha", share=NEARLY),
    Mutant("reports a radius of gamma", greedy=Edit("(labels), gamma + alpha", "(labels), gamma")),
    Mutant("leaves out those at exactly gamma", greedy=_GAMMA_IS_UNCOVERED),
    Mutant("stops one short", greedy=Edit("< limit:", "< max(1, limit - 1):")),
    Mutant("goes one past at_most", greedy=Edit("< limit:", "<= limit:")),
    Mutant("reports exact labels", greedy=Edit("Submetric(labels, alpha)", "Submetric(labels, 0)")),
    Mutant(
        "returns labels shrunk by 1/16",
        greedy=Edit(
            "Submetric(labels,",
            "Submetric({r: {u: f[u] * Fraction(15, 16) for u in f} for r, f in labels.items()},",
        ),
    ),
)
def covers_within_gamma_plus_alpha(greedy: Greedy = greedy_net, share: Number = 1) -> Trials:
    def judge(case: _Case) -> Verdict:
        net, _ = case.run(greedy)
        chosen, limit = net.representatives, case.options.at_most or len(case.individuals)
        covered = [u for u in case.individuals if u not in net.uncovered]
        stops_in_time = len(chosen) == limit if net.uncovered else len(chosen) <= limit
        holds = (
            is_net(case.metric, chosen, covered, case.gamma + share * case.alpha)
            & (net.radius == case.gamma + case.alpha)
            & all_of(negation(is_net(case.metric, chosen, [u], case.gamma)) for u in net.uncovered)
            & (net.submetric.alpha == case.alpha)
            & stops_in_time
            & all_of(
                is_rounded_by_at_most(net.submetric.labels[r][u], case.metric(r, u), case.alpha)
                for r in chosen
                for u in case.individuals
            )
        )
        return Verdict(holds, chosen=chosen, uncovered=net.uncovered, radius=net.radius)

    return _trials(judge)


@checks(
    REMARK_1,
    Mutant("promises more than 1.01 gamma", times=Fraction(101, 100)),
    Mutant("chooses again at exactly gamma", greedy=_GAMMA_IS_UNCOVERED),
)
def chooses_nobody_within_gamma_of_another(
    greedy: Greedy = greedy_net, times: Number = 1
) -> Trials:
    def judge(case: _Case) -> Verdict:
        chosen = case.run(greedy)[0].representatives
        return Verdict(is_separated(case.metric, chosen, times * case.gamma), chosen=chosen)

    return _trials(judge)


@checks(
    REMARK_1,
    _vetting("probes one more", "alike[:probes]", "alike[: probes + 1]"),
    Mutant("vets one more candidate", greedy=Edit("[:candidates]", "[: candidates + 1]")),
    Mutant("labels exactly", greedy=Edit("chosen, alpha)", "chosen, 0)")),
    Mutant("scans instead of halving", greedy=SCANS),
)
def asks_few_questions(greedy: Greedy = greedy_net) -> Trials:
    def judge(case: _Case) -> Verdict:
        net, asked = case.run(greedy)
        size, count, options = len(case.individuals), len(net.representatives), case.options
        real, triplets, quads = len(asked.real), len(asked.triplets), len(asked.quads)
        holds = (
            (real <= count * real_query_bound(size, case.alpha))
            & (triplets <= count * triplet_query_bound(size))
            & (quads <= vetting_query_bound(size, count, options.candidates, options.probes))
        )
        return Verdict(holds, chosen=count, real=real, triplets=triplets, quads=quads)

    return _trials(judge)


_NO_VETTING = Mutant("does not vet", greedy=Edit("if probes and", "if False and"))


@checks(
    REMARK_1,
    _NO_VETTING,
    _vetting(
        "misses neighbours at exactly gamma",
        "not arbiter.is_closer_pair(*pair, candidate, u)",
        "arbiter.is_closer_pair(candidate, u, *pair)",
    ),
)
def full_vetting_finds_the_best_candidate(greedy: Greedy = greedy_net) -> Trials:
    def judge(case: _Case) -> Verdict:
        net, _ = case.run(greedy)
        waiting, is_best = case.individuals, []
        for r in net.representatives:
            gain = {c: sum(case.metric(c, u) <= case.gamma for u in waiting) for c in waiting}
            is_best += [gain[r] >= other for other in gain.values()]
            waiting = [u for u in waiting if net.submetric.labels[r][u] > case.gamma]
        return Verdict(all_of(is_best), chosen=net.representatives)

    return _trials(judge, _FULL)


@checks(
    REMARK_1,
    _NO_VETTING,
    Mutant("takes the worst yardstick", greedy=Edit("_nearest(gamma,", "_nearest(1,")),
    Mutant("vets even when told not to", greedy=Edit("probes, least=0)", "probes, least=0) or 5")),
)
def vetting_corrects_a_misleading_view(greedy: Greedy = greedy_net) -> Trials:
    """A name's letter gives its cluster. From cluster a, the isolated x, y and z look like one."""

    def metric(u: str, v: str) -> Number:
        return Fraction(0 if u == v else 1 if u[0] == v[0] else 8, 8)

    everyone = ["a1", "a2", "x", "y", "z", "b1", "b2", "b3"]
    case = _Case(metric, everyone, Fraction(1, 8), 0, _Options(2, 6, 5, None))
    vetted, _ = case.run(greedy)
    unvetted, _ = replace(case, options=replace(case.options, probes=0)).run(greedy)
    true = {
        "of a pair, three loners and a cluster of three, two unvetted choices leave five": (
            len(unvetted.uncovered) == 5
        ),
        "two vetted ones leave only the loners": vetted.uncovered == ("x", "y", "z"),
    }
    return [Stated(true)]


@checks(
    REMARK_1,
    Mutant("ranks the least promising first", greedy=Edit("-len(alike[c])", "len(alike[c])")),
    _vetting("does not scale a partial probe", "near * len(alike)", "near"),
)
def prefers_the_larger_group(greedy: Greedy = greedy_net) -> Trials:
    """A name's letter gives its cluster. Clusters are 1 apart, except that a and b are nearer."""

    def metric(u: str, v: str) -> Number:
        groups = {u[0], v[0]}
        return Fraction(
            0 if u == v else 1 if len(groups) == 1 else 4 if groups == {*"ab"} else 8, 8
        )

    def second(everyone: str, candidates: int, probes: int) -> str:
        options = _Options(2, candidates, probes, None)
        net, _ = _Case(metric, everyone.split(), Fraction(1, 8), 0, options).run(greedy)
        return net.representatives[1][0]

    true = {
        "unvetted, it takes three over two": second("a1 a2 b1 b2 d1 d2 d3", 1, 0) == "d",
        "one near in two probes of six beats two in two": (
            second("a1 a2 x d1 d2 d3 d4 d5 d6 b1 b2 b3", 20, 2) == "d"
        ),
    }
    return [Stated(true)]
