"""Finding each clause's checker, and running it whole in this process."""

import pkgutil
from functools import cache
from importlib import import_module

import submetric_spec
from submetric_checks.engines.checker import REGISTERED, Check
from submetric_checks.engines.evidence import Evidence, Kind
from submetric_checks.engines.settings import Settings
from submetric_checks.suite.results import ClauseResult, VariantResult
from submetric_spec.catalogue import all_claims
from submetric_spec.claims import Clause, Expected

NO_CHECKER = Evidence(Kind.ERROR, "", "the clause has no checker")


def find_check(claim_id: str, clause: str) -> Check | None:
    import_checkers()
    return REGISTERED.get((claim_id, clause))


@cache
def import_checkers() -> None:
    """Each package of the spec has its checkers in the package of the same name here."""
    for paper in pkgutil.iter_modules(submetric_spec.__path__):
        if paper.ispkg:
            package = import_module(f"submetric_checks.{paper.name}")
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                import_module(module.name)


def run_clause(claim_id: str, name: str, settings: Settings, mutants: bool = False) -> ClauseResult:
    clause = all_claims()[claim_id].clause(name)
    return run_check(clause, find_check(claim_id, name), settings, mutants)


def run_check(
    clause: Clause, check: Check | None, settings: Settings, mutants: bool
) -> ClauseResult:
    if check is None:
        return ClauseResult(clause, (NO_CHECKER,))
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
