"""False claims and wrong proofs, which the kernel must reject, each beside a right one."""

import copy
import operator
from decimal import Decimal, localcontext
from types import SimpleNamespace

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st
from z3 import And, If, Implies

from submetric_checks.engines import derivation
from submetric_checks.engines.evidence import BrokenTrialError, Kind, Leak, Undecided
from submetric_checks.engines.kernel import (
    Fact,
    axiom,
    define,
    generalise,
    induct,
    instantiate,
    obligations,
    prove,
    substitute,
    tabulate,
)
from submetric_checks.engines.kernel.axioms import AXIOMS, exp, ln
from submetric_checks.engines.kit import Derive, Instance
from submetric_checks.engines.lifting import lift
from submetric_checks.engines.settings import Profile, Settings
from submetric_checks.lemmas.notation import lemma

n, k = z3.Ints("n k")
x, y = z3.Reals("x y")
INT, FALSE = z3.IntSort(), z3.BoolVal(False)


def doubling():
    return define("double", [n], INT, lambda f: If(n <= 0, 0, f(n - 1) + 2), n)


def test_a_false_claim_is_not_proved_and_shows_its_obligation():
    prove(x * x >= 0)
    with pytest.raises(Undecided, match=r"(?s)does not follow.*check-sat"):
        prove(x * x > 0)


def test_a_fact_is_used_only_at_the_values_given():
    f = doubling()
    is_even = induct(f(n) == 2 * n, n, [f.at(0), f.at(n + 1)])

    prove(f(7) == 14, [is_even.at(n=7)])
    with pytest.raises(Undecided):
        prove(f(-7) == -14, [is_even.at(n=-7)])


@pytest.mark.parametrize(
    ("claim", "part"),
    [(lambda f: f(n) == 2 * n + 1, "base case"), (lambda f: f(n) <= 15_554, "induction step")],
)
def test_induction_needs_its_base_and_its_step(claim, part):
    f = doubling()
    with pytest.raises(Undecided, match=part):
        induct(claim(f), n, [f.at(0), f.at(n + 1)])


def test_induction_is_on_integers():
    with pytest.raises(BrokenTrialError, match="needs an integer"):
        induct(z3.IsInt(x), x)


@pytest.mark.parametrize(
    ("body", "measure"),
    [
        (lambda f: f(n) + 1, n),
        (lambda f: f(n - 1) + 1, n),
        (lambda f: If(n == 0, 0, f(n - 1)), n),
        (lambda f: If(n <= 0, 0, f(n + 1)), n),
        (lambda f: If(n <= 0, 0, f(n + 1)), -n),
        (lambda f: If(n <= 0, 0, f(f(n - 1))), n),
        (lambda f: If(f(n) > 0, 0, 1), n),
        (lambda f: If(n <= 0, 0, If(n == 7777, f(n), f(n - 1))), n),
    ],
)
def test_a_recursion_that_may_never_end_is_refused(body, measure):
    with pytest.raises(Undecided, match="recursion of f ends"):
        define("f", [n], INT, body, measure)


def test_a_recursion_needs_a_whole_measure_and_no_quantifier():
    for measure in (None, x):
        with pytest.raises(BrokenTrialError, match="integer measure"):
            define("f", [x], INT, lambda f: If(x <= 0, 0, f(x / 2) + 1), measure)
    with pytest.raises(BrokenTrialError, match="under a quantifier"):
        define("f", [n], z3.BoolSort(), lambda f: z3.Not(z3.ForAll([k], f(k))), n)


def test_two_definitions_cannot_call_each_other():
    with pytest.raises(BrokenTrialError, match="earlier definition"):
        define("f", [n], INT, lambda f: define("g", [n], INT, lambda _: f(n) + 1)(n))


def test_two_definitions_of_one_name_are_different_functions():
    zero, one = (define("f", [n], INT, lambda _, value=value: value) for value in (0, 1))
    with pytest.raises(Undecided):
        prove(FALSE, [zero.at(0), one.at(0)])


def test_a_circular_lemma_is_refused():
    @lemma()
    def first():
        return prove(FALSE, [second()])

    @lemma()
    def second():
        return prove(FALSE, [first()])

    with pytest.raises(BrokenTrialError, match="uses that same lemma"):
        first()


def _altered(fact):
    vars(fact)["formula"] = FALSE
    return fact


def _without_its_axiom(_):
    vars(fact := axiom("exp_of_a_sum"))["axioms"] = frozenset()
    return fact


@pytest.mark.parametrize(
    "forge",
    [
        lambda fact: Fact(FALSE, (), frozenset()),
        lambda fact: _altered(object.__new__(Fact)),
        lambda fact: _altered(copy.copy(fact)),
        lambda fact: SimpleNamespace(formula=FALSE, obligations=(), axioms=frozenset()),
        lambda fact: FALSE,
        _altered,
        _without_its_axiom,
    ],
)
@pytest.mark.parametrize(
    "use",
    [
        lambda forged: prove(FALSE, [forged]),
        lambda forged: substitute(forged, (x, 1)),
        lambda forged: generalise(forged, x),
        lambda forged: Derive(lambda: forged, "anything").run(Settings()),
    ],
)
def test_a_forged_fact_is_refused(forge, use):
    with pytest.raises(BrokenTrialError, match="kernel"):
        use(forge(prove(x >= x)))


def test_an_axiom_must_be_listed():
    with pytest.raises(BrokenTrialError, match="not one of the axioms"):
        axiom("the_union_bound")
    with pytest.raises(TypeError):
        AXIOMS["the_union_bound"] = AXIOMS["exp_of_a_sum"]


@pytest.mark.parametrize(
    "vary",
    [
        lambda fact: fact.at(k=3),
        lambda fact: generalise(fact, k),
        lambda fact: induct(fact.formula, k, [fact]),
        lambda fact: define("g", [k], z3.BoolSort(), lambda _: fact.formula),
        lambda fact: tabulate("g", [], k, fact.formula),
    ],
)
def test_a_variable_that_a_definition_captured_cannot_vary(vary):
    inner = define("inner", [], INT, lambda _: k)
    outer = define("outer", [], INT, lambda _: inner())
    fact = prove(outer() == k, [inner.equation, outer.equation])

    with pytest.raises(BrokenTrialError, match="cannot vary"):
        vary(fact)


def test_only_a_free_variable_can_be_replaced():
    three = define("three", [], INT, lambda _: 3)
    for constant in (three(), z3.IntVal(3), n + 1):
        with pytest.raises(BrokenTrialError, match=r"cannot vary|not a variable"):
            substitute(three.equation, (constant, 4))


def test_a_quantifier_captures_no_variable_of_the_same_name():
    has_a_larger = prove(z3.Exists([k], k > n))

    with pytest.raises(Undecided):
        prove(FALSE, [has_a_larger.at(n=k)])
    with pytest.raises(Undecided):
        prove(FALSE, [instantiate(generalise(has_a_larger, n), k)])
    with pytest.raises(BrokenTrialError, match="left its quantifier"):
        has_a_larger.at(n=z3.Var(0, INT))


def test_only_a_for_all_is_instantiated():
    with pytest.raises(BrokenTrialError, match="not a 'for all'"):
        instantiate(prove(z3.Exists([k], k > 0)), 0)


def test_names_that_are_written_alike_stay_apart():
    with pytest.raises(Undecided):
        prove(z3.Int("a b") == z3.Int("a_b"))


def test_an_operator_without_a_standard_meaning_is_refused():
    with pytest.raises(BrokenTrialError, match="does not know the operator"):
        prove(x**2 >= 0)


def test_the_limit_is_on_steps():
    goal = Implies(And(x > 1, y > 1), x * y > 1)
    prove(goal)
    with pytest.raises(Undecided, match="gave up"):
        prove(goal, steps=1)


def derived(premise, instance=None, by=()):
    theorem = prove(Implies(premise, x * x >= 0), by)
    return Derive(lambda: theorem, "any x", instance).run(Settings())


def test_contradictory_premises_prove_nothing():
    assert derived(x > 0).kind is Kind.PROVED
    with pytest.raises(BrokenTrialError, match="contradict"):
        derived(And(x > 0, x < 0))
    with pytest.raises(BrokenTrialError, match="contradict"):
        Derive(lambda: prove(Implies(x > 0, Implies(x < 0, FALSE))), "any x").run(Settings())
    with pytest.raises(BrokenTrialError, match="could hide premises"):
        Derive(lambda: generalise(prove(Implies(x < x, FALSE)), x), "any x").run(Settings())


def test_premises_that_a_definition_or_an_axiom_contradicts_prove_nothing():
    f = doubling()
    for premise in (f(n) < 0, exp(x) < 0):
        with pytest.raises(BrokenTrialError, match="give an `instance`"):
            derived(premise)
    assert derived(f(n) <= 0, lambda: Instance({"n": 0}, [f.at(0)])).kind is Kind.PROVED
    with pytest.raises(Undecided, match="meets the premises"):
        derived(f(n) < 0, lambda: Instance({"n": 0}, [f.at(0)]))


def test_evidence_names_each_axiom_that_a_lemma_used():
    tangent = prove(exp(1) >= 2, [axiom("exp_above_its_tangent").at(x=1)])

    assert derived(x > 0).facts["axioms"] == []
    assert derived(x > 0, by=[tangent]).facts["axioms"] == ["exp_above_its_tangent"]


def test_cvc5_checks_again_under_deep_only(monkeypatch):
    pytest.importorskip("cvc5")
    f, deep = doubling(), Settings(Profile.DEEP)
    trial = Derive(lambda: induct(f(n) == 2 * n, n, [f.at(0), f.at(n + 1)]), "any n")

    assert trial.run(Settings()).facts["solvers"] == ["Z3"]
    assert trial.run(deep).facts["solvers"] == ["Z3", "cvc5"]
    monkeypatch.setattr(derivation, "_cvc5_answer", lambda *_: "unknown")
    assert "cvc5 agreed on 0" in trial.run(deep).account
    monkeypatch.setattr(derivation, "_cvc5_answer", lambda *_: "sat")
    with pytest.raises(BrokenTrialError, match="cvc5 answered 'sat'"):
        trial.run(deep)


def test_an_obligation_does_not_depend_on_what_ran_before():
    first, second = (obligations.script([doubling()(z3.FreshInt("n")) > 0]) for _ in range(2))
    assert first == second


def test_a_lifted_function_may_not_branch():
    prove(lift(abs, x) >= 0)
    with pytest.raises(Leak):
        lift(max, x, y)


_MEANING = {
    "+": operator.add,
    "*": operator.mul,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": lambda a, b: abs(a - b) <= abs(a) / 10**70,
    "exp": Decimal.exp,
    "ln": Decimal.ln,
}


def in_the_reals(term, values):
    """The term's value if exp and ln are the real functions, worked to 80 digits."""
    if z3.is_rational_value(term):
        return Decimal(term.numerator_as_long()) / term.denominator_as_long()
    if z3.is_const(term):
        return values[str(term)]
    if z3.is_implies(term):
        return not in_the_reals(term.arg(0), values) or in_the_reals(term.arg(1), values)
    with localcontext(prec=80):
        return _MEANING[term.decl().name()](*(in_the_reals(t, values) for t in term.children()))


REALS = st.decimals(-500, 500, places=9)


@settings(derandomize=True, database=None, deadline=None)
@given(REALS, REALS)
def test_the_real_exp_and_ln_are_a_model_of_the_axioms(first, second):
    for name, each in AXIOMS.items():
        assert in_the_reals(each.formula, {"x": first, "y": second}), name


@pytest.mark.parametrize(
    "false", [exp(x + y) == exp(x) + exp(y), exp(x) >= 1 + 2 * x, exp(ln(x)) == 2 * x]
)
def test_they_are_no_model_of_a_false_axiom(false):
    assert not in_the_reals(false, {"x": Decimal(1), "y": Decimal(2)})
