"""A proof claims every size only where its checker says why."""

import pytest

from submetric_checks.engines.evidence import Kind
from submetric_checks.engines.kit import (
    ONE_PAIR,
    AllSizes,
    AtSize,
    Induction,
    NoSize,
    Prove,
    Verdict,
)
from submetric_checks.engines.settings import Settings
from submetric_checks.suite.running import find_check
from submetric_spec.catalogue import all_claims


def sum_of_three(given):
    return Verdict(sum(given.unit(name) for name in "abc") <= 3)


def test_a_plain_proof_names_its_inputs_and_claims_no_size():
    evidence = Prove(sum_of_three).run(Settings())
    assert (evidence.kind, evidence.extent) == (Kind.PROVED, "3 real inputs")
    assert evidence.account.endswith("; 3 inputs: a, b, c; the premises are satisfiable")


@pytest.mark.parametrize(
    ("scope", "kind", "extent", "ending"),
    [
        (ONE_PAIR, Kind.PROVED, "all sizes", f"all sizes, since {ONE_PAIR.reason}"),
        (Induction("N"), Kind.PROVED, "induction step", "the step of an induction on N"),
        (AtSize("N", 3), Kind.PROVED_UP_TO, "N = 3", "it covers N = 3 only"),
        (NoSize(), Kind.PROVED, "3 real inputs", "the premises are satisfiable"),
    ],
)
def test_the_scope_is_shown_with_the_evidence(scope, kind, extent, ending):
    evidence = Prove(sum_of_three, scope).run(Settings())
    assert (evidence.kind, evidence.extent) == (kind, extent)
    assert evidence.account.endswith(ending)


def test_all_sizes_needs_a_reason():
    with pytest.raises(ValueError, match="say why"):
        AllSizes(" ")


def test_each_proof_in_the_suite_states_its_scope_and_names_its_induction():
    proofs = [
        (f"{claim.id}: {clause.name}", clause, trial.scope)
        for claim in all_claims().values()
        for clause in claim.clauses
        if clause.expected == "holds"
        for trial in find_check(claim.id, clause.name).checker()
        if isinstance(trial, Prove)
    ]
    assert proofs
    assert [name for name, _, scope in proofs if scope is None] == []
    for name, clause, scope in proofs:
        if isinstance(scope, Induction):
            assert "induction" in (clause.unchecked or "").lower(), name
