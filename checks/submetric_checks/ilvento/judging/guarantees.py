"""The clauses that Lemma 13 and Theorems 2, 14 and 15 share, each for its own algorithm."""

from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import TypeAlias

from submetric import LabelledSubmetric
from submetric.ilvento.labelling import label_ranges
from submetric.ilvento.ordering import binary_insert
from submetric_checks.engines.kit import Edit, Mutant, Trials, Verdict, checks, without_forks
from submetric_checks.ilvento.instances.cases import Case, Scope
from submetric_checks.ilvento.judging.referee import Referee
from submetric_checks.ilvento.mutants import tampering
from submetric_spec.claims import Claim
from submetric_spec.ilvento.labelling import is_rounded_by_at_most, real_query_bound
from submetric_spec.ilvento.ordering import triplet_query_bound
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.submetrics import contracts_by_at_most, is_submetric
from submetric_spec.ilvento.underestimators import is_consistent_underestimator
from submetric_spec.logic import Distance, Number, all_of, either

#: An algorithm, called with the arguments that a case holds for it.
Method: TypeAlias = Callable[[Referee[str], Case], LabelledSubmetric[str]]


def never_overestimates_by_more_than_alpha(
    method: Method, scope: Scope, share: Number = 1
) -> Trials:
    def judge(case: Case) -> Verdict:
        learned = method(Referee(case.metric), case)
        holds = is_submetric(read(learned), case.metric, case.individuals, share * case.alpha)
        return Verdict(holds, labels=learned.labels)

    return scope.trials(judge, reads_every_pair=True)


def keeps_distances_up_to_alpha(method: Method, scope: Scope, share: Number = 1) -> Trials:
    def judge(case: Case) -> Verdict:
        learned = method(Referee(case.metric), case)
        estimate, loss = read(learned), share * case.alpha
        holds = all_of(  # the pairs (r, u) are among these, and D_r(r, u) = D(r, u)
            contracts_by_at_most(
                estimate(u, v), representative_distance(case.metric, r, u, v), loss
            )
            for r in case.representatives
            for u, v in product(case.individuals, repeat=2)
        )
        return Verdict(holds, labels=learned.labels)

    return scope.trials(judge, reads_every_pair=True)


def labels_are_a_consistent_underestimator(
    method: Method, scope: Scope, share: Number = 1
) -> Trials:
    def judge(case: Case) -> Verdict:
        learned = method(Referee(case.metric), case)
        labels, alpha = learned.labels, share * case.alpha
        labelled = {r: set(f) for r, f in labels.items()}
        if labelled != {r: set(case.individuals) for r in case.representatives}:
            return Verdict(False, labels=labels)
        holds = (learned.alpha == case.alpha) & all_of(
            is_consistent_underestimator(f, case.metric, r, alpha)
            & all_of(is_rounded_by_at_most(f[u], case.metric(r, u), alpha) for u in f)
            for r, f in labels.items()
        )
        return Verdict(holds, labels=labels)

    return scope.trials(judge, reads_every_pair=True)


def real_queries_for_one(case: Case) -> int:
    return real_query_bound(case.size, case.alpha)


def real_queries_within_bound(
    method: Method, scope: Scope, bound: Callable[[Case], int] = real_queries_for_one, less: int = 0
) -> Trials:
    def judge(case: Case) -> Verdict:
        method(referee := Referee(case.metric), case)
        asked, allowed = len(referee.real), without_forks(lambda: max(0, bound(case) - less))
        return Verdict(asked <= allowed, real_queries=asked, bound=allowed)

    return scope.trials(judge)


def triplet_queries_within_bound(
    method: Callable[[Referee[str], Case], object],
    scope: Scope,
    may_ask_quads: bool = False,
    may_ask_reals: bool = True,
    less: int = 0,
) -> Trials:
    def judge(case: Case) -> Verdict:
        method(referee := Referee(case.metric), case)
        asked = Counter(anchor for anchor, _, _ in referee.triplets)
        allowed = max(0, triplet_query_bound(case.size) - less)
        return Verdict(
            asked <= Counter(dict.fromkeys(case.representatives, allowed))
            and (may_ask_quads or not referee.quads)
            and (may_ask_reals or not referee.real),
            triplet_queries=dict(asked),
            bound=allowed,
            quad_queries=len(referee.quads),
            real_queries=len(referee.real),
        )

    return scope.trials(judge)


def read(learned: LabelledSubmetric[str]) -> Distance[str]:
    return cache(lambda u, v: without_forks(partial(learned, u, v)))


def _splitting(name: str, old: str, new: str) -> Mutant:
    return Mutant(name, method=Edit(old, new, inside=label_ranges))


_NARROW = "top - bottom <= alpha"
_LESS_ALPHA = Mutant("promises 15/16 of alpha", share=Fraction(15, 16))
_STOPS_EARLY = _splitting("stops splitting at 2 alpha", _NARROW, "top - bottom <= 2 * alpha")
_ONE_FEWER = Mutant("promises one query fewer", less=1)
SCANS = Edit("middle = (low + high) // 2", "middle = low", inside=binary_insert)

_NEAR_MISSES: dict[Callable[..., Trials], list[Mutant]] = {
    never_overestimates_by_more_than_alpha: [_LESS_ALPHA, _STOPS_EARLY],
    keeps_distances_up_to_alpha: [
        _LESS_ALPHA,
        _STOPS_EARLY,
        _splitting("labels every range 0", "[bottom] *", "[0] *"),
    ],
    labels_are_a_consistent_underestimator: [
        _LESS_ALPHA,
        _splitting("labels a range with its top", "[bottom] *", "[top] *"),
    ],
    real_queries_within_bound: [
        _ONE_FEWER,
        _splitting("forgets its answers", "cache(ask)", "ask"),
        _splitting("asks for every distance", _NARROW, "False"),
    ],
    triplet_queries_within_bound: [_ONE_FEWER, Mutant("scans instead of halving", method=SCANS)],
}


def _lowers_the_largest(r: str, f: tampering.Labels, alpha: Number) -> tampering.Labels:
    """The last distance in a list is asked exactly, so lowering it by alpha harms only order."""
    largest = {u: all_of(x >= y for y in f.values()) for u, x in f.items()}
    return {u: x - either(largest[u] & (x >= alpha), alpha, 0) for u, x in f.items()}


_TAMPERINGS: dict[Callable[..., Trials], list[tampering.Tampering]] = {
    never_overestimates_by_more_than_alpha: [tampering.STRETCHES],
    keeps_distances_up_to_alpha: [tampering.SHRINKS],
    labels_are_a_consistent_underestimator: [
        tampering.relabelling("lowers the largest labels by alpha", _lowers_the_largest),
        tampering.SHRINKS,
        tampering.LEAVES_ONE_OUT,
        tampering.UNDERSTATES_ALPHA,
    ],
}


def promises(
    claim: Claim,
    checkers: Iterable[Callable[..., Trials]],
    method: Callable[[Referee[str], Case], object],
    scope: Scope,
    *more: tampering.Tampering,
    **options: object,
) -> None:
    """Register shared checkers, with their near misses, for the claim's clauses of their names."""
    for checker in checkers:
        tampered = [tamper(method) for tamper in (*_TAMPERINGS.get(checker, ()), *more)]
        register = checks(claim, *_NEAR_MISSES[checker], *tampered, clause=checker.__name__)
        register(partial(checker, method=method, scope=scope, **options))
