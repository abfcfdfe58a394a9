"""What the proofs for all sizes notice, and that the bounds which they prove are the spec's."""

from fractions import Fraction
from itertools import product

import pytest
import z3

from submetric.ilvento import ordering
from submetric_checks.engines.kit import Edit
from submetric_checks.engines.settings import Settings
from submetric_checks.ilvento.contracts import (
    group_counts,
    labelling,
    many_representatives,
    merging,
    splitting,
)
from submetric_checks.ilvento.contracts import voting as vote
from submetric_checks.ilvento.contracts.ordering import sorting_cost
from submetric_checks.lemmas.counting import count
from submetric_checks.lemmas.notation import NOBODY
from submetric_checks.lemmas.powers import lg, two_to
from submetric_checks.suite.results import ClaimResult
from submetric_checks.suite.running import run_clause
from submetric_spec.catalogue import all_claims
from submetric_spec.ilvento.grouping import grouping_query_bounds
from submetric_spec.ilvento.labelling import real_query_bound
from submetric_spec.ilvento.many_representatives import merged_real_query_bound, quad_query_bound
from submetric_spec.ilvento.ordering import triplet_query_bound
from submetric_spec.ilvento.voting import agreement


def theorem_14_with(line, monkeypatch):
    first = "low, high = 0, len(ordered)"
    edit = Edit(first, f"if len(ordered) == 7777: {line}\n    {first}")
    monkeypatch.setattr(ordering, "binary_insert", edit.applied_to(ordering.binary_insert))
    claim = all_claims()["ilvento.thm-14"]
    return ClaimResult(claim, [run_clause(claim.id, c.name, Settings()) for c in claim.clauses])


def test_a_fault_at_one_large_size_loses_theorem_14(monkeypatch):
    result = theorem_14_with("ordered[0:0] = [item]; return", monkeypatch)

    assert not result.ok
    assert result.kind == "inconclusive"
    assert "in binary_insert" in result.weakest.account
    proof, *bounded = result.clauses[1].trials
    assert proof.kind == "inconclusive"
    assert all(trial.kind.supports for trial in bounded)


def test_a_harmless_edit_keeps_theorem_14(monkeypatch):
    assert theorem_14_with("pass", monkeypatch).is_proved


DEFINED = [
    *(lg, two_to, count, sorting_cost),
    *(splitting.wide_ranges, splitting.sum_over_levels, splitting.splitting_cost),
]


def value_of(term, known={}):  # noqa: B006
    """Work a term out by unfolding its definitions."""
    if z3.is_app_of(term, z3.Z3_OP_ITE):
        return value_of(term.arg(1 if z3.is_true(value_of(term.arg(0))) else 2))
    if term.num_args() == 0 or z3.is_array(term):
        return term
    term = term.decl()(*map(value_of, term.children()))
    for defined in DEFINED:
        if defined.definition.function.eq(term.decl()):
            if term not in known:
                known[term] = value_of(defined.at(*term.children()).formula.arg(1))
            return known[term]
    return z3.simplify(term)


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 6, 9, 10, 17, 23])
def test_the_proved_bounds_are_the_specs(size):
    n = z3.IntVal(size)
    assert value_of(sorting_cost(n - 1)).as_long() == triplet_query_bound(size)
    for chosen in (1, 3):
        bound = merging.quad_query_bound(n, z3.IntVal(chosen))
        assert value_of(bound).as_long() == quad_query_bound(size, chosen)
    for alpha in (Fraction(0), Fraction(1, 4), Fraction(2, 7), Fraction(1)):
        one = labelling.real_query_bound(n, z3.RealVal(alpha))
        two = many_representatives.merged_real_query_bound(n, z3.IntVal(2), z3.RealVal(alpha))
        assert value_of(one).as_long() == real_query_bound(size, alpha)
        assert value_of(two).as_long() == merged_real_query_bound(size, 2, alpha)
        bounds = group_counts.grouping_query_bounds(n - 1, z3.RealVal(alpha))
        values = {kind: value_of(bound).as_long() for kind, bound in bounds.items()}
        assert values == grouping_query_bounds(size - 1, alpha)


def test_the_proved_agreement_is_the_specs():
    for below, index in product(product((False, True), repeat=3), range(3)):
        votes = NOBODY
        for place, says in enumerate(below):
            votes = z3.Store(votes, place, says)
        assert value_of(vote.agreement(votes, 3, index)).as_long() == agreement(below, index)
