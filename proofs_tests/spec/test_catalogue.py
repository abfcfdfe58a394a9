"""The claims, their checkers and the code that they name fit together."""

import pkgutil
import subprocess
import sys
from importlib import import_module

import pytest

from submetric_checks.engines.checker import REGISTERED
from submetric_checks.suite.running import find_check
from submetric_spec.catalogue import all_claims
from submetric_spec.papers import PAPERS

CLAIMS = all_claims()

OURS = "real-query-lower-bound across-interval ruler pair-bounds audit"


@pytest.mark.parametrize("name", OURS.split())
def test_our_own_results_say_so(name):
    assert CLAIMS[f"ext.{name}"].reading == "ours"


def test_a_stated_order_is_followed():
    """A claim that the order leaves out comes after those that it names."""
    for paper in PAPERS:
        for section, order in paper.order.items():
            listed = [c.id for c in CLAIMS.values() if (c.paper, c.section) == (paper, section)]
            names = [claim_id.partition(".")[2] for claim_id in listed]
            assert names[: len(order.split())] == order.split()


def test_each_clause_has_one_checker_and_each_checker_a_clause():
    clauses = {(claim.id, clause.name) for claim in CLAIMS.values() for clause in claim.clauses}
    assert all(find_check(*clause) for clause in clauses)
    assert set(REGISTERED) == clauses


def test_the_checkers_of_the_first_paper_mirror_its_spec():
    def modules(package):
        return {found.name for found in pkgutil.iter_modules(import_module(package).__path__)}

    support = {"chance", "contracts", "instances", "judging", "mutants", "printed"}
    checkers = modules("submetric_checks.ilvento") - support
    assert checkers == modules("submetric_spec.ilvento") - {"findings"}


def test_claims_name_code_and_claims_that_exist():
    for claim in CLAIMS.values():
        assert claim.code
        assert all(callable(pkgutil.resolve_name(name)) for name in claim.code)
        assert set(claim.uses) <= set(CLAIMS) - {claim.id}


def test_importing_the_reference_loads_no_solver():
    program = "import sys, submetric.ilvento, submetric.tsepenekas; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "submetric.learning" in loaded
    assert not {"z3", "cvc5", "hypothesis", "scipy", "rich", "submetric_checks"} & set(loaded)
