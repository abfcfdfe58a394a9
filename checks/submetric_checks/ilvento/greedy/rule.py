"""Remark 1: each choice of `greedy_net` follows the rule that it states."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from random import Random

from submetric.ilvento import greedy_net
from submetric_checks.engines.kit import Edit, Examples, Mutant, Trials, Verdict, checks
from submetric_checks.ilvento.greedy.nets import Greedy
from submetric_checks.ilvento.instances.cases import Case, random_case
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_spec.ilvento.greedy import REMARK_1
from submetric_spec.logic import Number, absolute

_DEFAULTS = {"candidates": 4, "probes": 4}
_OPTIONS: tuple[Mapping[str, int], ...] = (
    {},
    {"candidates": 2, "probes": 1},
    {"candidates": 9, "probes": 2},
    {"probes": 0},
    {"candidates": 1},
)


def _cases(count: int) -> Iterator[tuple[Case, Number, Mapping[str, int]]]:
    """Few bits make ties, so that distances of exactly gamma and gamma + alpha are common."""
    for seed in range(count):
        pick = Random(seed).choice
        family, alpha = pick(["plane", "tree", "weighted_euclidean"]), pick([0, 1 / 16])
        case = random_case(pick([6, 12, 20]), seed, family, 4, 0.1, alpha, count=0)
        yield case, pick([1 / 16, 1 / 8, 1 / 4]), pick(_OPTIONS)


def _next_choice(
    case: Case,
    gamma: Number,
    labels: Mapping[str, Mapping[str, Number]],
    candidates: int,
    probes: int,
) -> tuple[str, Sequence[tuple[str, ...]]]:
    """Whom to choose after those that have `labels`, and by which quad queries."""
    views = labels.values()
    waiting = [u for u in case.individuals if all(f[u] > gamma for f in views)]
    alike = {
        c: [
            u
            for u in waiting
            if u != c and all(absolute(f[u] - f[c]) <= gamma + case.alpha for f in views)
        ]
        for c in waiting
    }
    shortlist = sorted(waiting, key=lambda c: len(alike[c]), reverse=True)[:candidates]
    if not labels or not probes or len(shortlist) == 1:
        return shortlist[0], []
    gaps = {(r, u): absolute(f[u] - gamma) for r, f in labels.items() for u in f if u != r}
    pair = min(gaps, key=gaps.__getitem__)

    def neighbours(c: str) -> Fraction:
        near = [case.metric(c, u) <= case.metric(*pair) for u in alike[c][:probes]]
        return Fraction(sum(near), len(near) or 1) * len(alike[c])

    quads = [(*pair, c, u) for c in shortlist for u in alike[c][:probes]]
    return max(shortlist, key=neighbours), quads


@checks(
    REMARK_1,
    Mutant("probes 5 by default", greedy=Edit("probes: int = 4", "probes: int = 5")),
    Mutant("does not vet just two", greedy=Edit("len(shortlist) > 1", "len(shortlist) > 2")),
    Mutant("vets a lone candidate", greedy=Edit("len(shortlist) > 1", "len(shortlist) > 0")),
    Mutant("drops a neighbour at the limit", greedy=Edit("<= gamma + alpha", "< gamma + alpha")),
)
def chooses_by_its_stated_rule(greedy: Greedy = greedy_net) -> Trials:
    def judge(instance: tuple[Case, Number, Mapping[str, int]]) -> Verdict:
        case, gamma, options = instance
        arbiter = RecordingArbiter(case.metric)
        net = greedy(arbiter, case.individuals, gamma, case.alpha, **options)
        labels = list(net.submetric.labels.items())
        steps = [
            _next_choice(case, gamma, dict(labels[:made]), **{**_DEFAULTS, **options})
            for made in range(len(labels))
        ]
        wanted, quads = tuple(r for r, _ in steps), [quad for _, some in steps for quad in some]
        holds = net.representatives == wanted and list(arbiter.quads) == quads
        shown = {"chosen": net.representatives, "by_the_rule": wanted}
        return Verdict(holds, instance=case, gamma=gamma, options=options, **shown)

    domain = "{} seeded instances of up to 20 individuals, under five settings of the options"
    return [Examples(judge, _cases, domain, (80, 1000))]
