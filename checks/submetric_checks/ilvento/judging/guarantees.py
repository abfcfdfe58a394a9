"""The clauses that Lemma 13 and Theorems 2, 14 and 15 share, each for its own algorithm."""

from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from itertools import product
from typing import TypeAlias

from submetric import LabelledSubmetric
from submetric.ilvento.labelling import label_ranges
from submetric.ilvento.ordering import binary_insert
from submetric_checks.engines.kit import Edit, Mutant, Trials, Verdict, checks, without_forks
from submetric_checks.ilvento.contracts import guarantees as proofs
from submetric_checks.ilvento.contracts.guarantees import Setting
from submetric_checks.ilvento.instances.cases import Algorithm, Case, Scope
from submetric_checks.ilvento.instances.relaxed_cases import RelaxedCase
from submetric_checks.ilvento.instances.symbolic import unforked
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.mutants import tampering
from submetric_checks.ilvento.mutants.edits import editing
from submetric_spec.claims import Claim
from submetric_spec.ilvento.labelling import is_rounded_by_at_most, real_query_bound
from submetric_spec.ilvento.ordering import triplet_query_bound
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.ilvento.submetrics import contracts_by_at_most, is_submetric
from submetric_spec.ilvento.underestimators import is_consistent_underestimator
from submetric_spec.logic import Number, all_of, either

#: An algorithm, called with the arguments that a case holds for it.
Method: TypeAlias = Callable[[RecordingArbiter[str], Case], LabelledSubmetric[str]]


def never_overestimates_by_more_than_alpha(
    method: Method, scope: Scope, setting: Setting, share: Number = 1
) -> Trials:
    def judge(case: Case) -> Verdict:
        learned = method(RecordingArbiter(case.metric), case)
        holds = is_submetric(unforked(learned), case.metric, case.individuals, share * case.alpha)
        return Verdict(holds, labels=learned.labels)

    proof = proofs.never_overestimates_by_more_than_alpha(method, setting, share)
    return scope.trials(judge, proof, reads_every_pair=True)


def keeps_distances_up_to_alpha(
    method: Method, scope: Scope, setting: Setting, share: Number = 1
) -> Trials:
    def judge(case: Case) -> Verdict:
        learned = method(RecordingArbiter(case.metric), case)
        return keeps_each_view(learned, case, share * case.alpha, share * case.alpha)

    proof = proofs.keeps_distances_up_to_alpha(method, setting, share)
    return scope.trials(judge, proof, reads_every_pair=True)


def labels_are_a_consistent_underestimator(
    method: Method, scope: Scope, setting: Setting, share: Number = 1
) -> Trials:
    def judge(case: Case) -> Verdict:
        learned = method(RecordingArbiter(case.metric), case)
        labels, alpha = learned.labels, share * case.alpha
        if not labels_everyone(learned, case):
            return Verdict(False, labels=labels)
        holds = (learned.alpha == case.alpha) & all_of(
            is_consistent_underestimator(f, case.metric, r, alpha)
            & all_of(is_rounded_by_at_most(f[u], case.metric(r, u), alpha) for u in f)
            for r, f in labels.items()
        )
        return Verdict(holds, labels=labels)

    proof = proofs.labels_are_a_consistent_underestimator(method, setting, share)
    return scope.trials(judge, proof, reads_every_pair=True)


def real_queries_for_one(case: Case) -> int:
    return real_query_bound(case.size, case.alpha)


def real_queries_within_bound(
    method: Method,
    scope: Scope,
    setting: Setting,
    bound: Callable[[Case], int] = real_queries_for_one,
    less: int = 0,
) -> Trials:
    def judge(case: Case) -> Verdict:
        asked = len(case.queries_of(method).real)
        allowed = without_forks(lambda: max(0, bound(case) - less))
        return Verdict(asked <= allowed, real_queries=asked, bound=allowed)

    return scope.trials(judge, proofs.real_queries_within_bound(method, setting, less))


def triplet_queries_within_bound(
    method: Algorithm,
    scope: Scope,
    setting: Setting,
    may_ask_quads: bool = False,
    may_ask_reals: bool = True,
    less: int = 0,
) -> Trials:
    def judge(case: Case) -> Verdict:
        arbiter = case.queries_of(method)
        asked = Counter(anchor for anchor, _, _ in arbiter.triplets)
        allowed = max(0, triplet_query_bound(case.size) - less)
        return Verdict(
            asked <= Counter(dict.fromkeys(case.representatives, allowed))
            and (may_ask_quads or not arbiter.quads)
            and (may_ask_reals or not arbiter.real),
            triplet_queries=dict(asked),
            bound=allowed,
            quad_queries=len(arbiter.quads),
            real_queries=len(arbiter.real),
        )

    return scope.trials(judge, proofs.triplet_queries_within_bound(method, setting, less))


def keeps_each_view(
    learned: LabelledSubmetric[str], case: Case | RelaxedCase, loss: Number, loss_from_r: Number
) -> Verdict:
    """Whether it keeps every D_r up to `loss`, and every D(r, u) up to `loss_from_r`."""
    estimate, exact = unforked(learned), partial(representative_distance, case.metric)
    holds = all_of(
        contracts_by_at_most(estimate(u, v), exact(r, u, v), loss_from_r if r in (u, v) else loss)
        for r in case.representatives
        for u, v in product(case.individuals, repeat=2)
    )
    return Verdict(holds, labels=learned.labels)


def labels_everyone(learned: LabelledSubmetric[str], case: Case | RelaxedCase) -> bool:
    labelled = {r: set(f) for r, f in learned.labels.items()}
    return labelled == {r: set(case.individuals) for r in case.representatives}


splitting = editing("method", label_ranges)
_NARROW = "top - bottom <= alpha"
_LESS_ALPHA = Mutant("promises 15/16 of alpha", share=Fraction(15, 16))
_STOPS_EARLY = splitting("stops splitting at 2 alpha", _NARROW, "top - bottom <= 2 * alpha")
FORGETS_ANSWERS = splitting("forgets its answers", "cache(ask)", "ask")
_ONE_FEWER = Mutant("promises one query fewer", less=1)
SCANS = Edit("middle = (low + high) // 2", "middle = low", inside=binary_insert)

_NEAR_MISSES: dict[Callable[..., Trials], list[Mutant]] = {
    never_overestimates_by_more_than_alpha: [_LESS_ALPHA, _STOPS_EARLY],
    keeps_distances_up_to_alpha: [
        _LESS_ALPHA,
        _STOPS_EARLY,
        splitting("labels every range 0", "[bottom] *", "[0] *"),
    ],
    labels_are_a_consistent_underestimator: [
        _LESS_ALPHA,
        splitting("labels a range with its top", "[bottom] *", "[top] *"),
    ],
    real_queries_within_bound: [
        _ONE_FEWER,
        FORGETS_ANSWERS,
        splitting("asks for every distance", _NARROW, "False"),
    ],
    triplet_queries_within_bound: [_ONE_FEWER, Mutant("scans instead of halving", method=SCANS)],
}


def _lowers_the_largest(r: str, f: tampering.Labels, alpha: Number) -> tampering.Labels:
    """The largest label is exact, so lowering it by alpha breaks only the order of the labels."""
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


def register_guarantees(
    claim: Claim,
    checkers: Iterable[Callable[..., Trials]],
    method: Algorithm,
    scope: Scope,
    setting: Setting,
    *more: tampering.Tampering,
    **options: object,
) -> None:
    """Register shared checkers, with their mutants, for the claim's clauses of their names."""
    for checker in checkers:
        tampered = [tamper(method) for tamper in (*_TAMPERINGS.get(checker, ()), *more)]
        register = checks(claim, *_NEAR_MISSES[checker], *tampered, clause=checker.__name__)
        register(partial(checker, method=method, scope=scope, setting=setting, **options))
