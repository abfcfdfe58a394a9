"""The claims, their checkers and the code that they name fit together."""

import ast
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

import submetric.ilvento
import submetric_spec
from submetric_checks.engines.checker import REGISTERED
from submetric_checks.suite.running import find_check
from submetric_spec.catalogue import all_claims
from submetric_spec.papers import PAPERS

CLAIMS = all_claims()

OURS = "real-query-lower-bound across-interval ruler pair-bounds audit"


@pytest.mark.parametrize("name", OURS.split())
def test_our_own_results_say_so(name):
    assert CLAIMS[f"ext.{name}"].reading == "ours"


def test_a_stated_order_lists_its_whole_section():
    for paper in PAPERS:
        for section, order in paper.order.items():
            listed = [c.id for c in CLAIMS.values() if (c.paper, c.section) == (paper, section)]
            assert [claim_id.partition(".")[2] for claim_id in listed] == order.split()


def test_each_clause_has_one_checker_and_each_checker_a_clause():
    clauses = {(claim.id, clause.name) for claim in CLAIMS.values() for clause in claim.clauses}
    assert all(find_check(*clause) for clause in clauses)
    assert set(REGISTERED) == clauses


def test_claims_name_code_and_claims_that_exist():
    for claim in CLAIMS.values():
        assert claim.code
        assert all(callable(pkgutil.resolve_name(name)) for name in claim.code)
        assert set(claim.uses) <= set(CLAIMS) - {claim.id}


def looks_at_a_type(node):
    if isinstance(node, ast.Call):
        banned = {"isinstance", "type", "float", "round", "isclose", "hasattr", "getattr"}
        return ast.unparse(node.func).rpartition(".")[2] in banned
    if isinstance(node, ast.Compare):
        return bool(re.search(r" is (not )?(True|False)", ast.unparse(node)))
    if isinstance(node, ast.ExceptHandler):
        return node.type is None or ast.unparse(node.type) != "KeyError"
    return isinstance(node, ast.Match)


def test_the_algorithms_cannot_tell_what_kind_of_number_they_have():
    """The explorer's proofs cover the shipping code only if it has no second path for floats."""
    package = Path(submetric.__file__).parent
    paths = {package / "learning.py", *package.glob("*arbiters.py")}
    for layer in package, Path(submetric_spec.__file__).parent:
        paths |= {*layer.glob("ilvento/*.py"), *layer.glob("tsepenekas/*.py")}
    for path in sorted(paths - {package / "tsepenekas" / "bulk.py"}):  # bulk.py is for floats
        for node in ast.walk(ast.parse(path.read_text())):
            assert not looks_at_a_type(node), f"{path.name}, line {node.lineno}"


def is_inexact(node):
    """Numpy, or a tolerance."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        return bool(re.search(r"\b(numpy|scipy)\b", ast.unparse(node)))
    if isinstance(node, ast.Constant):
        return isinstance(node.value, float) and 0 < node.value < 1e-3
    return isinstance(node, ast.Name) and node.id in {"np", "ROUNDING", "tolerance"}


def nodes_outside(node, exempt):
    if not (isinstance(node, ast.FunctionDef) and node.name in exempt):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from nodes_outside(child, exempt)


# _advice.py works on floats, and ext.ruler is checked for any advice. The exempt functions only
# report: the first lists contradictions above a tolerance, and the others are the bulk path.
@pytest.mark.parametrize(
    ("module", "exempt"),
    [
        ("sure", {"contradictions"}),
        ("_ledger", set()),
        ("_marks", set()),
        ("_survey", set()),
        ("_planning", set()),
        ("bounds", {"matrices", "_bulk", "_ends"}),
    ],
)
def test_the_sure_ruler_decides_alike_on_every_kind_of_number(module, exempt):
    path = Path(submetric.__file__).parent / "ruler" / f"{module}.py"
    tree = ast.parse(path.read_text())
    if module == "bounds":  # its imports and aliases serve the bulk path
        tree.body = [part for part in tree.body if isinstance(part, ast.FunctionDef | ast.ClassDef)]
    for node in nodes_outside(tree, exempt):
        assert not looks_at_a_type(node), f"line {node.lineno}"
        assert not is_inexact(node), f"line {node.lineno}"


def test_importing_the_reference_loads_no_solver():
    program = "import sys, submetric.ilvento, submetric.tsepenekas; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "submetric.learning" in loaded
    assert not {"z3", "cvc5", "hypothesis", "scipy", "rich", "submetric_checks"} & set(loaded)
