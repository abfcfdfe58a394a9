"""Every clause of every claim, with its mutants. `pytest -k thm-14` runs one claim."""

import pytest

from manual.evidence import run_and_keep
from submetric_checks.engines.evidence import Kind
from submetric_spec.catalogue import all_claims
from submetric_spec.claims import Expected, Subject

CLAUSES = [(claim.id, clause.name) for claim in all_claims().values() for clause in claim.clauses]

POINTWISE = (
    "lemma-1 lemma-3 lemma-4 lemma-8 lemma-10 lemma-11 prop-9 cor-10.1 cor-10.2 sec-1.3 sec-3"
)
ALGORITHMIC = "alg-1 alg-3 alg-4 alg-5 thm-2 thm-14 thm-15 lemma-12 lemma-13"


@pytest.mark.parametrize(("claim_id", "name"), CLAUSES, ids=[":".join(pair) for pair in CLAUSES])
def test_clause(claim_id, name):
    result = run_and_keep(claim_id, name)  # always afresh; `make docs` then reuses it

    assert result.problems == []
    if result.clause.expected is Expected.REFUTED:
        assert result.evidence.witnesses
        assert result.repairs
        return
    assert result.killed
    for place, trial in enumerate(result.trials):
        caught = any(mutant.trials[place].kind is Kind.REFUTED for mutant in result.mutants)
        assert caught, f"this trial refutes no mutant, so it may be unable to fail: {trial.account}"
    if name == "fails_with_chance_at_most_delta":
        assert result.evidence.kind is Kind.STATISTICAL
    if claim_id.removeprefix("ilvento.") in POINTWISE.split():
        assert result.evidence.kind is Kind.PROVED
    is_about_a_bound = "attained" in name or result.clause.subject is Subject.MATHEMATICS
    if claim_id.removeprefix("ilvento.") in ALGORITHMIC.split() and not is_about_a_bound:
        assert result.evidence.kind is Kind.PROVED_UP_TO
