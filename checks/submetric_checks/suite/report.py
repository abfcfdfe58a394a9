"""A run as JSON. It holds no times unless asked for them, so that equal runs give equal files."""

from collections.abc import Sequence
from dataclasses import asdict

from submetric_checks.engines.evidence import Evidence
from submetric_checks.engines.settings import Settings
from submetric_checks.suite.provenance import provenance
from submetric_checks.suite.results import ClaimResult, ClauseResult
from submetric_checks.suite.selection import OwnClaim

FORMAT = 1


def as_json(
    results: Sequence[ClaimResult], settings: Settings, mutants: bool, *, times: bool = False
) -> dict[str, object]:
    return {
        "format": FORMAT,
        "ok": all(result.ok for result in results),
        **provenance(settings.seed, settings.profile),
        "mutants": mutants,
        "claims": [
            {
                "id": result.claim.id,
                "file": result.claim.file if isinstance(result.claim, OwnClaim) else None,
                "reading": result.claim.reading.value,
                "findings": [{"id": f.id, "grade": f.grade.value} for f in result.claim.findings],
                "differs": result.claim.differs,
                "ok": result.ok,
                "evidence": result.kind.value,
                "proved_for_all_sizes": result.is_proved,
                "clauses": [_clause(clause, times) for clause in result.clauses],
            }
            for result in results
        ],
    }


def _clause(result: ClauseResult, times: bool) -> dict[str, object]:
    return {
        "name": result.clause.name,
        "sentence": result.clause.sentence,
        "subject": result.clause.subject.value,
        "role": result.clause.role.value,
        "expected": result.clause.expected.value,
        "evidence": result.evidence.kind.value,
        "ok": result.ok,
        "problems": result.problems,
        "unchecked": result.clause.unchecked,
        "mutants_killed": result.killed,
        "mutants_survived": result.survivors,
        "trials": [_trial(trial) for trial in result.trials],
        **({"times": asdict(result.times)} if times and result.times else {}),
    }


def _trial(evidence: Evidence) -> dict[str, object]:
    carried = {"witnesses": list(evidence.witnesses), "smtlib": evidence.smtlib}
    return {
        "evidence": evidence.kind.value,
        "account": evidence.account,
        **evidence.facts,
        **{name: value for name, value in carried.items() if value},
    }
