"""Finding each clause's checker, and running many at once."""

import pkgutil
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module

from joblib import cpu_count, delayed

import submetric_spec
from submetric_checks.engines.checker import REGISTERED, Check
from submetric_checks.engines.evidence import Evidence, Kind
from submetric_checks.engines.settings import Settings
from submetric_checks.suite.results import ClaimResult, ClauseResult, VariantResult
from submetric_checks.suite.workers import in_parallel
from submetric_spec.catalogue import all_claims
from submetric_spec.claims import Claim, Clause, Expected


def find_check(claim_id: str, clause: str) -> Check | None:
    _import_checkers()
    return REGISTERED.get((claim_id, clause))


@cache
def _import_checkers() -> None:
    """Each package of the spec has its checkers in the package of the same name here."""
    for paper in pkgutil.iter_modules(submetric_spec.__path__):
        if paper.ispkg:
            package = import_module(f"submetric_checks.{paper.name}")
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                import_module(module.name)


def run_clause(claim_id: str, name: str, settings: Settings, mutants: bool = False) -> ClauseResult:
    """It takes names, so that a worker on any machine can look the checker up for itself."""
    clause = all_claims()[claim_id].clause(name)
    check = find_check(claim_id, name)
    if check is None:
        return ClauseResult(clause, [Evidence(Kind.ERROR, "", "the clause has no checker")])
    trials = check.run(settings)
    variants = check.variants if mutants else ()
    if clause.expected is Expected.REFUTED:
        repairs = [VariantResult(repair.name, check.run(settings, repair)) for repair in variants]
        return ClauseResult(clause, trials, repairs=repairs)
    # A proof that fails need not give a witness, and only a witness kills a mutant.
    proofs = [index for index, trial in enumerate(trials) if trial.kind is Kind.PROVED]
    tried = []
    for mutant in variants:
        found = check.run_until_refuted(settings, mutant, last=proofs)
        tried.append(VariantResult(mutant.name, tuple(found.values()), tuple(found)))
    return ClauseResult(clause, trials, mutants=tried)


def run_claims(
    claims: Sequence[Claim],
    settings: Settings,
    *,
    mutants: bool = False,
    jobs: int | None = None,
    on_clause: Callable[[], None] = lambda: None,
) -> list[ClaimResult]:
    """The results, which do not depend on `jobs`. `on_clause` is called as each clause ends."""
    tasks = [(claim.id, clause) for claim in claims for clause in claim.clauses]
    workers = min(jobs or cpu_count(), len(tasks))
    calls = (delayed(run_clause)(claim, clause.name, settings, mutants) for claim, clause in tasks)
    done: dict[tuple[str, Clause], ClauseResult] = {}
    with in_parallel(calls, workers) as outcomes:
        for task, outcome in zip(tasks, outcomes, strict=True):
            done[task] = outcome
            on_clause()
    return [ClaimResult(c, [done[c.id, clause] for clause in c.clauses]) for c in claims]
