"""From trials and mutants to the standing of a clause and of a claim."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from submetric.ilvento.ordering import binary_insert, order_by_distance
from submetric_checks.engines.checker import REGISTERED, Check
from submetric_checks.engines.evidence import BrokenTrialError, Evidence, Kind
from submetric_checks.engines.kit import Edit, Mutant, Repair, Stated, checks
from submetric_checks.engines.settings import Settings
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.suite.results import ClaimResult, ClauseResult, VariantResult
from submetric_checks.suite.running import find_check, run_clause
from submetric_spec.claims import Clause, Expected, Role, Subject
from submetric_spec.ilvento.ordering import ALG_3

PRINTED, _, REPAIRED = ALG_3.clauses
TROUBLE = [Kind.INCONCLUSIVE, Kind.ERROR]


def trials(*kinds):
    return [Evidence(kind, "", "") for kind in kinds]


def test_a_clause_shows_its_strongest_evidence():
    result = ClauseResult(REPAIRED, trials(Kind.NO_COUNTEREXAMPLE, Kind.PROVED_UP_TO))
    assert (result.ok, result.evidence.kind) == (True, Kind.PROVED_UP_TO)


@pytest.mark.parametrize("kind", [Kind.REFUTED, *TROUBLE])
def test_a_proof_does_not_hide_a_trial_that_failed(kind):
    result = ClauseResult(REPAIRED, trials(Kind.PROVED, kind))
    assert (result.ok, result.evidence.kind) == (False, kind)


@pytest.mark.parametrize("kind", [Kind.EXHAUSTIVE, *TROUBLE])
def test_only_a_refutation_confirms_an_erratum_or_kills_a_mutant(kind):
    assert not ClauseResult(PRINTED, trials(kind)).ok
    result = ClauseResult(REPAIRED, trials(Kind.PROVED), [VariantResult("m", trials(kind))])
    assert (result.ok, result.killed, result.survivors) == (False, [], ["m"])


@pytest.mark.parametrize("kind", [Kind.REFUTED, *TROUBLE])
def test_a_witness_must_spare_the_repair(kind):
    repair = VariantResult("r", trials(kind))
    assert not ClauseResult(PRINTED, trials(Kind.REFUTED), repairs=[repair]).ok


def test_a_claim_is_as_weak_as_its_weakest_clause_that_should_hold():
    sizes = [Evidence(Kind.PROVED_UP_TO, f"N <= {n}", "", reach=n) for n in (9, 3, 6)]
    held = [ClauseResult(REPAIRED, [evidence]) for evidence in [*trials(Kind.PROVED), *sizes]]
    result = ClaimResult(ALG_3, [ClauseResult(PRINTED, trials(Kind.REFUTED)), *held])
    assert (result.ok, result.weakest.extent) == (True, "N <= 3")


def standing(*clauses):
    results = [ClauseResult(clause, trials(kind)) for clause, kind in clauses]
    result = ClaimResult(replace(ALG_3, clauses=tuple(clause for clause, _ in clauses)), results)
    return result.ok, result.kind, result.is_proved


@pytest.mark.parametrize("role", [Role.TIGHTNESS, Role.EXAMPLE, Role.PRINTED])
def test_only_the_statement_grades_a_claim_but_any_clause_can_fail_it(role):
    proved = Clause("proved", Subject.CODE, ""), Kind.PROVED
    other = Clause("other", Subject.CODE, "", unchecked="A step.", role=role)
    assert standing(proved, (other, Kind.EXHAUSTIVE)) == (True, Kind.PROVED, True)
    assert standing(proved, (other, Kind.REFUTED)) == (False, Kind.REFUTED, False)
    assert standing(proved, (PRINTED, Kind.EXHAUSTIVE)) == (False, Kind.PROVED, False)
    argued = replace(other, role=Role.STATEMENT)
    assert standing(proved, (argued, Kind.PROVED)) == (True, Kind.PROVED, False)
    with pytest.raises(ValueError, match="role is statement"):
        standing((other, Kind.PROVED))


def test_a_clause_that_names_no_role_gets_one():
    roles = [Clause("c", Subject.CODE, "", expected).role for expected in Expected]
    assert roles == [Role.STATEMENT, Role.PRINTED]


@pytest.mark.parametrize(
    ("bounded", "was_run", "killed"),
    [(Kind.REFUTED, [1], ["m"]), (Kind.PROVED_UP_TO, [1, 2, 0], [])],
)
def test_a_mutant_meets_the_proof_last_and_losing_it_is_no_kill(
    monkeypatch, bounded, was_run, killed
):
    def checker(kinds=(Kind.PROVED, Kind.PROVED_UP_TO, Kind.EXHAUSTIVE)):
        return [SimpleNamespace(run=lambda _, found=found: found) for found in trials(*kinds)]

    key = ALG_3.id, REPAIRED.name
    assert find_check(*key)
    mutant = Mutant("m", kinds=(Kind.INCONCLUSIVE, bounded, Kind.EXHAUSTIVE))
    monkeypatch.setitem(REGISTERED, key, Check(checker, (mutant,)))
    result = run_clause(*key, Settings(), mutants=True)
    assert list(result.mutants[0].indices) == was_run
    assert (result.killed, result.ok) == (killed, bool(killed))


def test_a_refutation_kills_a_mutant_beside_a_lost_proof():
    mutant = VariantResult("m", trials(Kind.INCONCLUSIVE, Kind.REFUTED))
    assert ClauseResult(REPAIRED, trials(Kind.PROVED), [mutant]).ok


@pytest.mark.parametrize(
    ("clause", "variants"), [(REPAIRED, []), (REPAIRED, [Repair("r")]), (PRINTED, [Mutant("m")])]
)
def test_a_checker_cannot_be_registered_without_its_control(clause, variants):
    with pytest.raises(ValueError, match="needs at least one"):
        checks(ALG_3, *variants, clause=clause.name)(lambda: [])


def test_an_edit_reaches_a_callee_and_leaves_the_original_alone():
    edit = Edit("ordered[low:low] = [item]", "ordered.append(item)", inside=binary_insert)
    arguments = RecordingArbiter(lambda u, v: abs(u - v) / 4), [0, 3, 1], 0
    assert edit.applied_to(order_by_distance)(*arguments) == [0, 3, 1]
    assert order_by_distance(*arguments) == [0, 1, 3]


@pytest.mark.parametrize(
    "edit", [Edit("no such text", ""), Edit("others", ""), Edit("kinds):", "kinds) :", trials)]
)
def test_an_edit_that_misses_is_an_error_and_no_kill(edit):
    with pytest.raises(BrokenTrialError):
        edit.applied_to(order_by_distance)
    check = Check(lambda order=order_by_distance: [Stated({"a": False})], ())
    assert [e.kind for e in check.run(Settings(), Mutant("m", order=edit))] == [Kind.ERROR]
