"""Every clause of every claim, with its mutants. `pytest -k thm-14` runs one claim."""

from functools import wraps

import pytest
from hypothesis import Phase

from manual.evidence import SETTINGS, run_and_keep
from submetric_checks.engines import search
from submetric_checks.engines.checker import Check
from submetric_checks.engines.evidence import Kind
from submetric_checks.engines.proof import Prove
from submetric_checks.suite.running import find_check
from submetric_spec.catalogue import all_claims
from submetric_spec.claims import Expected, Subject

CLAUSES = [(claim.id, clause.name) for claim in all_claims().values() for clause in claim.clauses]

POINTWISE = (
    "lemma-1 lemma-3 lemma-4 lemma-8 lemma-10 lemma-11 prop-9 cor-10.1 cor-10.2 sec-1.3 sec-3"
)
ALGORITHMIC = "alg-1 alg-3 alg-4 alg-5 thm-2 thm-14 thm-15 lemma-12 lemma-13"


def catches_a_mutant(check, result, index):
    """The run stops at a mutant's first refutation, so this trial may have mutants left to try.

    A proof by induction gives no witness, so it is enough that some mutant loses the proof.
    """
    catches = {Kind.REFUTED}
    if result.trials[index].kind is Kind.PROVED and not isinstance(check.checker()[index], Prove):
        catches.add(Kind.INCONCLUSIVE)
    tried = [dict(zip(m.indices, m.trials, strict=True)) for m in result.mutants]
    if any(found[index].kind in catches for found in tried if index in found):
        return True
    alone = Check(wraps(check.checker)(lambda **changes: [check.checker(**changes)[index]]), ())
    left = (m for m, found in zip(check.variants, tried, strict=True) if index not in found)
    return any(alone.run(SETTINGS, mutant)[0].kind in catches for mutant in left)


@pytest.mark.parametrize(("claim_id", "name"), CLAUSES, ids=[":".join(pair) for pair in CLAUSES])
def test_clause(monkeypatch, claim_id, name):
    result = run_and_keep(claim_id, name)  # always afresh; `make docs` then reuses it

    assert result.problems == []
    if result.clause.expected is Expected.REFUTED:
        assert result.evidence.witnesses
        assert result.repairs
        return
    assert result.killed
    monkeypatch.setattr(search, "_PHASES", [Phase.generate])  # any witness will do from here on
    for index, trial in enumerate(result.trials):
        caught = catches_a_mutant(find_check(claim_id, name), result, index)
        assert caught, f"this trial catches no mutant, so it may be unable to fail: {trial.account}"
    if name == "fails_with_chance_at_most_delta":
        assert Kind.STATISTICAL in {trial.kind for trial in result.trials}
    if claim_id.removeprefix("ilvento.") in POINTWISE.split():
        assert result.evidence.kind is Kind.PROVED
    is_about_a_bound = "attained" in name or result.clause.subject is Subject.MATHEMATICS
    if claim_id.removeprefix("ilvento.") in ALGORITHMIC.split() and not is_about_a_bound:
        assert result.evidence.kind in (Kind.PROVED, Kind.PROVED_UP_TO)
