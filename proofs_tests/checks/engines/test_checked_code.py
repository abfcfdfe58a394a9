"""The code that runs on solver terms has no way to tell them from numbers.

A term reports what is done to it (see test_leaks.py), but it is not told when code looks at its
type or its identity. So the source is read for those.
"""

import ast
import re
import sys
import warnings
from fractions import Fraction
from functools import partial
from itertools import islice
from pathlib import Path

import pytest

import submetric
import submetric_spec
from submetric._arguments import exact_chance, is_finite
from submetric_checks.engines.evidence import Kind
from submetric_checks.engines.kit import Explore, Prove, Verdict
from submetric_checks.engines.paths import Walk
from submetric_checks.engines.settings import Settings
from submetric_checks.suite.running import find_check
from submetric_spec.catalogue import all_claims

REFERENCE, SPEC = Path(submetric.__file__).parent, Path(submetric_spec.__file__).parent

BANNED = re.compile(
    "isinstance|issubclass|id|hasattr|getattr|getattr_static|attrgetter|vars|dir|getsizeof|eval|"
    "exec|singledispatch(method)?|round|isclose|__class__|__dict__|__slots__|__getattribute__|"
    "_smtlib|exc_info|exception|format_exc|showwarning|catch_warnings"
)

#: Each use that was read and found harmless, by module and function.
REVIEWED = {
    # These look at a name, a count, a collection, a question or an arbiter, and not at a distance.
    "_arguments.whole_number": "isinstance isinstance",
    "_arguments.require_method": "getattr type",
    "_arguments.precision_of": "getattr getattr",
    "_arguments.listed": "isinstance",
    "ruler._proved.answers_behind": "id id",
    "ruler._proved.copy": "__class__",
    "ruler.questions.restored": "match",
    "tsepenekas.intervals._is_pair": "suppress",
    "tsepenekas.oracles._index_of": "suppress",
    # These catch the error of comparing what is no number. A term raises none.
    "_arguments.is_at_least": "except",
    "_arguments.is_in_unit_interval": "except",
    "_answers.is_among": "except",
    "_arguments.is_finite": "except",
    # This has a second path for plain numbers, which a test below holds to the first.
    "_arguments.exact_chance": "suppress isinstance",
    # These turn numpy's scalars into Python's, and pass a distance on as it is.
    "ruler.questions.plain": "isinstance",
    "ruler.questions.put_to": "hasattr getattr suppress isinstance",
    # These work on floats. The ruler is checked for any advice, and the others are bulk paths.
    "repair.extension.extend_all": "float",
    "ruler._advice.choose": "float float float float",
    "ruler.bounds.matrices": "float",
}


def looks(node):
    """The ways in which this node may see what kind of number it has."""
    match node:
        case ast.Call(func=ast.Name("suppress"), args=errors):
            return ["suppress"] * (list(map(ast.unparse, errors)) != ["KeyError"])
        case ast.ExceptHandler(body=[ast.Raise()]):
            return []
        case ast.ExceptHandler(type=ast.Name("KeyError"), name=None):  # its message is not read
            return []
        case ast.ExceptHandler():
            return ["except"]
        case ast.Try(finalbody=[_, *_]):
            return ["finally"]
        case ast.Match():
            return ["match"]
        case ast.Compare(ops=operators, comparators=others):
            pairs = zip(operators, map(ast.unparse, others), strict=True)
            return [
                "is"
                for op, other in pairs
                if isinstance(op, ast.Is | ast.IsNot) and other != "None"
            ]
        case ast.Call(func=ast.Name("float" | "type" as name)):  # they are annotations too
            return [name]
        case ast.Call(args=arguments) if any(ast.unparse(a) == "type" for a in arguments):
            return ["type"]
        case ast.Attribute(attr="id"):
            return []
        case ast.Name(name, ast.Load()) | ast.Attribute(attr=name) | ast.alias(name, str()):
            return [name] * bool(BANNED.fullmatch(name))
    return []


def all_looks(node, function=""):
    function = node.name if isinstance(node, ast.FunctionDef) else function
    yield from ((function, way) for way in looks(node))
    for child in ast.iter_child_nodes(node):
        yield from all_looks(child, function)


@pytest.mark.parametrize(
    "source",
    [
        "isinstance(x, Fraction)",
        "check = isinstance",
        "from builtins import isinstance as check",
        "type(x)",
        "map(type, xs)",
        "x.__class__",
        "id(x)",
        "x is y",
        "(x > 0) is True",
        "hasattr(x, '_smtlib')",
        "sys.getsizeof(x)",
        "sys.exc_info()",
        "@singledispatch\ndef f(x): ...",
        "with suppress(TypeError): Fraction(x)",
        "try: Fraction(x)\nexcept TypeError: pass",
        "try: raise KeyError(f'{x}')\nexcept KeyError as error: text = str(error)",
        "try: Fraction(x)\nfinally: return x",
        "match x:\n case Fraction(): ...",
    ],
)
def test_each_way_of_looking_is_seen(source):
    assert list(all_looks(ast.parse(source)))


def files_entered(theorem):
    """The files whose functions run on the theorem's first few paths."""
    files = set()
    with warnings.catch_warnings(action="ignore"):
        sys.setprofile(lambda frame, *_: files.add(frame.f_code.co_filename))
        try:
            list(islice(Walk(theorem, Settings(), random_replays=0).paths(), 3))
        finally:
            sys.setprofile(None)
    return files


def modules_on_terms():
    """The papers' modules, the spec's predicates, and whatever else a symbolic trial enters."""
    files = set()
    for claim in all_claims().values():
        for clause in (clause for clause in claim.clauses if clause.expected == "holds"):
            for trial in find_check(claim.id, clause.name).checker():
                if isinstance(trial, Prove):
                    files |= files_entered(trial.theorem)
                elif isinstance(trial, Explore):
                    files |= files_entered(partial(trial._theorem, min(3, trial.up_to[0])))
    entered = {path for path in map(Path, files) if {REFERENCE, SPEC} & set(path.parents)}
    assert REFERENCE / "_arguments.py" in entered
    papers = {*REFERENCE.glob("ilvento/*.py"), *REFERENCE.glob("tsepenekas/*.py")}
    for_floats = REFERENCE / "tsepenekas" / "bulk.py"
    return entered | (papers - {for_floats}) | set(SPEC.glob("*/*.py"))


def test_the_checked_code_cannot_tell_what_kind_of_number_it_has():
    found = {}
    for path in modules_on_terms():
        inside = path.relative_to(REFERENCE if REFERENCE in path.parents else SPEC.parent)
        for function, way in all_looks(ast.parse(path.read_text(encoding="utf-8"))):
            found.setdefault(".".join([*inside.with_suffix("").parts, function]), []).append(way)
    assert [(name, w) for name, w in found.items() if " ".join(w) != REVIEWED.get(name)] == []


def test_the_second_paths_for_plain_numbers_give_what_the_first_gives():
    def theorem(given):
        chance, anything = given.unit("chance"), given.real("anything")
        given.assume(chance > 0)
        return Verdict((exact_chance("delta", chance) == chance) & is_finite(anything))

    assert Prove(theorem).run(Settings()).kind is Kind.PROVED
    for chance in 1, Fraction(1, 3), Fraction(1, 10**400), 1 - Fraction(1, 10**30):
        assert exact_chance("delta", chance) == chance
        assert is_finite(chance)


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
        ("_proved", set()),
        ("_marks", set()),
        ("_history", set()),
        ("_schedule", set()),
        ("_planning", set()),
        ("bounds", {"matrices", "_bulk", "_ends"}),
    ],
)
def test_the_sure_ruler_decides_without_numpy_or_a_tolerance(module, exempt):
    path = REFERENCE / "ruler" / f"{module}.py"
    tree = ast.parse(path.read_text())
    if module == "bounds":  # its imports and aliases serve the bulk path
        tree.body = [part for part in tree.body if isinstance(part, ast.FunctionDef | ast.ClassDef)]
    for node in nodes_outside(tree, exempt):
        assert not is_inexact(node), f"line {node.lineno}"
