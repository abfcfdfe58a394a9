"""False claims about code, and wrong proofs of true ones. Each stands beside one that is right."""

import functools
import warnings
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import z3

from submetric_checks.engines.guard import guarded
from submetric_checks.engines.kernel.python.arrays import ArrayOf
from submetric_checks.engines.kit import (
    BOOL,
    INT,
    REAL,
    Call,
    Contract,
    Edit,
    Function,
    Ghost,
    IterableOf,
    ListOf,
    Loop,
    SequenceOf,
    TupleOf,
    Verify,
    each,
)
from submetric_checks.engines.settings import Profile, Settings


def evidence(function, contract, profile=Profile.QUICK):
    trial = Verify(function, contract, "every input")
    return guarded(lambda: trial.run(Settings(profile)), 60)


def kind(function, contract):
    return str(evidence(function, contract).kind)


def giving(value, **parts):
    """The result of a function of n, which is 0 or more, is `value(n)`."""
    return Contract(
        takes={"n": INT},
        requires=lambda v: {"n is not negative": v.n >= 0},
        returns=INT,
        ensures=lambda v: {"the result is right": v.result == value(v.n)},
        **parts,
    )


def double(n):
    total = 0
    for _ in range(n):
        total += 2
    return total


DOUBLES = giving(lambda n: 2 * n, loops={"for _": Loop(lambda v: {"twice": v.total == 2 * v.done})})


def with_invariant(holds, **more):
    return replace(DOUBLES, loops={"for _": Loop(lambda v: {"it": holds(v)}, **more)})


def test_a_proof_carries_its_obligations_and_axioms():
    found = evidence(double, DOUBLES)
    assert (found.kind, found.extent, found.facts["axioms"]) == ("proved", "all sizes", [])
    assert found.smtlib.count("(check-sat)") == found.facts["obligations"] > 0


def test_cvc5_checks_each_obligation_again_under_deep():
    pytest.importorskip("cvc5")
    assert evidence(double, DOUBLES, Profile.DEEP).facts["solvers"] == ["Z3", "cvc5"]


@pytest.mark.parametrize(
    ("contract", "step"),
    [
        (with_invariant(lambda v: v.total >= 0), "the result is right"),
        (with_invariant(lambda v: False), "before the loop"),
        (with_invariant(lambda v: v.total == 0), "after a turn"),
        (with_invariant(lambda v: v.missing), "missing, which the contract reads"),
        (replace(DOUBLES, loops={}, by=lambda v: [v.total == 2 * v.n]), "stepping stone"),
        (replace(DOUBLES, equals={"result": lambda v: v.n}), "as `equals` says"),
        (
            with_invariant(
                lambda v: v.xs.size < 0,
                ghosts={"xs": Ghost(ListOf(INT), lambda v: v.items[:-1], lambda v: v.xs)},
            ),
            "",
        ),
    ],
    ids=["weak", "contradictory", "false", "misspelt", "assumed", "equals", "impossible ghost"],
)
def test_a_wrong_proof_is_not_accepted_and_shows_its_step(contract, step):
    found = evidence(double, contract)
    assert not found.kind.supports
    assert not step or (found.kind == "inconclusive" and "(check-sat)" in found.account)
    assert step in found.account


def test_contradictory_premises_are_an_error():
    found = evidence(double, replace(DOUBLES, requires=lambda v: {"a": v.n > 0, "b": v.n < 0}))
    assert (found.kind, found.account) == ("error", "the premises contradict each other")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("pass", "proved"),
        ("total += 0", "proved"),
        ("return total", "inconclusive"),
        ("return", "error"),
        ("break", "inconclusive"),
        ("continue", "inconclusive"),
        ("total += 1", "inconclusive"),
        ("raise ValueError", "inconclusive"),
        ("assert total == 0", "inconclusive"),
        ("[0][total]", "inconclusive"),
        ("{0: 0}[total]", "inconclusive"),
        ("1 // (total - total)", "inconclusive"),
        ("[].pop()", "inconclusive"),
        ("max([])", "inconclusive"),
        ("while True: pass", "inconclusive"),
        ("total = total / 1", "error"),
        ("print(total)", "error"),
        ("total.bit_length()", "error"),
        ("[total].append", "proved"),
        ("[total].apend", "error"),
        ("range(n).append", "error"),
        ("functools.partial(abs, total)", "proved"),
        ("functools.partial(total)", "error"),
        ("functools.cache(total)", "error"),
        ("unknown_name", "error"),
        ("del total", "error"),
        ("yield", "error"),
        ("double(n)", "error"),
    ],
)
def test_a_line_that_runs_at_one_size_only(line, expected):
    edit = Edit("total += 2", f"if n == 7777:\n            {line}\n        total += 2")
    assert kind(edit.applied_to(double), DOUBLES) == expected


def count_down(n):
    while n > 0:
        n -= 1
    return n


@pytest.mark.parametrize(
    ("step", "decreases", "expected"),
    [
        ("n -= 1", lambda v: v.n, "proved"),
        ("n -= 1", None, "inconclusive"),
        ("n -= 0", lambda v: v.n, "inconclusive"),
        ("n += 1", lambda v: -v.n, "inconclusive"),
        ("n += 1", lambda v: 1 / z3.ToReal(v.n), "error"),
    ],
)
def test_a_while_loop_must_end(step, decreases, expected):
    loop = Loop(lambda v: {"n is not negative": v.n >= 0}, decreases)
    contract = giving(lambda n: 0, loops={"while": loop})
    assert kind(Edit("n -= 1", step).applied_to(count_down), contract) == expected


def ping(n):
    return pong(n)


def pong(n):
    return ping(n)


def test_a_contract_cannot_rest_on_itself():
    contract = giving(lambda n: 42, calls=(calls := {}))
    assert "recursion" in evidence(ping, contract).account
    calls.update(ping=Call(contract), pong=Call(contract))
    found = evidence(ping, contract)
    assert found.kind == "error"
    assert "rests on that function itself" in found.account


def quadruple(n):
    return double(double(n))


QUADRUPLES = giving(lambda n: 4 * n, calls={"double": Call(DOUBLES)})


def test_a_callee_is_proved_as_it_is_bound_now(monkeypatch):
    assert kind(quadruple, QUADRUPLES) == "proved"
    wrong = Edit("+= 2", "+= 3").applied_to(double)
    with monkeypatch.context() as patch:
        patch.setitem(globals(), "double", wrong)
        assert kind(quadruple, QUADRUPLES) == "inconclusive"
    assert kind(quadruple, QUADRUPLES) == "proved"
    monkeypatch.setattr(double, "__code__", wrong.__code__)
    assert "is not what runs" in evidence(quadruple, QUADRUPLES).account


def test_a_callee_must_meet_its_contract_and_a_caller_its_premises():
    claims_too_much = giving(lambda n: 0, calls={"double": Call(giving(lambda n: 0))})
    assert "in double" in evidence(quadruple, claims_too_much).account
    assert "premise" in evidence(quadruple, replace(QUADRUPLES, requires=lambda v: {})).account


def test_a_builtin_that_is_shadowed_loses_its_model(monkeypatch):
    assert kind(double, DOUBLES) == "proved"
    monkeypatch.setitem(globals(), "range", lambda n: [0])
    assert kind(double, DOUBLES) == "inconclusive"


def test_a_decorator_is_read_and_not_seen_through():
    @functools.wraps(double)
    def one_more(n):
        return double(n) + 1

    calls = {"double": Call(DOUBLES)}
    assert kind(one_more, giving(lambda n: 2 * n + 1, calls=calls)) == "proved"
    assert kind(one_more, giving(lambda n: 2 * n, calls=calls)) == "inconclusive"
    assert kind(functools.cache(double), DOUBLES) == "error"


def remembers(n):
    x = double(0)
    for _ in range(n):
        x = double(1)
    return x


def test_an_invariant_cannot_speak_of_two_calls_by_one_name():
    loop = Loop(lambda v: {"x is the last result": v.x == v.double.result})
    contract = giving(lambda n: 0, loops={"for _": loop}, calls={"double": Call(DOUBLES)})
    assert kind(remembers, contract) == "inconclusive"


def copy_first(source, target):
    target[0] = 0
    target[0] = source[0]


COPIES = Contract(
    takes={"source": ListOf(INT), "target": ListOf(INT)},
    requires=lambda v: {"neither is empty": (v.source.size > 0) & (v.target.size > 0)},
    changes=["target"],
    ensures=lambda v: {
        "it is copied": (v.target.size == v.old.target.size) & (v.target[0] == v.source[0])
    },
)
SHARED = [1]


def changed(n):
    xs = [1]
    CHANGE  # noqa: B018, F821
    return xs[0]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("ys = xs[:]; ys[0] = 2", "proved"),
        ("copy_first([1], xs)", "proved"),
        ("rows = [[1], [1]]; rows[0][0] = 2; xs = rows[1]", "proved"),
        ("ys = xs; ys[0] = 2", "inconclusive"),
        ("ys = xs\n    for _ in range(n): ys[0] = 2", "inconclusive"),
        ("def f(): xs[0] = 2\n    for _ in range(n): f()", "inconclusive"),
        ("ys = (xs,)\n    for _ in range(n): ys[0][0] = 2", "error"),
        ("copy_first(xs, xs)", "error"),
        ("rows = [xs]; rows[0][0] = 2", "error"),
        ("rows = [xs]; xs[0] = 2; xs = rows[0]", "error"),
        ("rows = [[1]] * 2; rows[0][0] = 2; xs = rows[1]", "error"),
        ("rows = [xs for _ in range(2)]; rows[0][0] = 2", "error"),
        ("rows = [[1]]; xs = rows[0]; rows[0][0] = 2", "error"),
        ("rows = [[1]]; more = rows[:]; rows[0][0] = 2; xs = more[0]", "error"),
        ("for x in xs: xs.append(x)", "error"),
        ("xs.extend(x for x in xs)", "error"),
        ("lazy = (xs[0] for _ in range(1)); xs[0] = 2; xs = list(lazy)", "error"),
        ("once = iter(xs); list(once); xs = list(once)", "error"),
        ("fs = [lambda: x for x in (1, 2)]; xs = [fs[0]()]", "error"),
        ("[xs.insert(0, 2) for _ in range(n)]", "error"),
        ("xs = SHARED", "error"),
    ],
)
def test_a_list_with_two_names(lines, expected):
    function = Edit("CHANGE", lines).applied_to(changed)
    assert kind(function, giving(lambda n: 1, calls={"copy_first": Call(COPIES)})) == expected


def two_ones(n):
    return [1 for _ in range(2)]


def counts_twice(n):
    ones = two_ones(n)
    return len(list(ones)) + len(list(ones))


def test_an_iterator_cannot_be_returned_as_a_sequence(monkeypatch):
    of_two = Contract(
        takes={"n": INT}, returns=SequenceOf(INT), ensures=lambda v: {"two": v.result.size == 2}
    )
    contract = giving(lambda n: 4, calls={"two_ones": Call(of_two)})
    assert kind(counts_twice, contract) == "proved"
    lazy = Edit("[1 for _ in range(2)]", "(1 for _ in range(2))").applied_to(two_ones)
    monkeypatch.setitem(globals(), "two_ones", lazy)
    assert counts_twice(0) == 2
    assert kind(counts_twice, contract) == "error"


def looks_up(indices):
    tables = (np.array([0], np.float64), np.array([0], np.float64))
    return tables[0][indices], tables[1][indices]


def test_the_arrays_of_a_comprehension_are_not_taken_for_one():
    contract = Contract(
        takes={"indices": ArrayOf(INT)},
        requires=lambda v: {"each is 0": v.indices.row == 0},
        returns=TupleOf(ArrayOf(REAL), ArrayOf(REAL)),
        ensures=lambda v: {"they are equal": v.result[0].row == v.result[1].row},
    )
    assert kind(looks_up, contract) == "proved"
    alike = "(np.array([0], np.float64), np.array([0], np.float64))"
    unlike = Edit(alike, "[np.array([x], np.float64) for x in range(2)]").applied_to(looks_up)
    assert kind(unlike, contract) == "error"


def test_a_change_to_an_argument_must_be_declared():
    assert kind(copy_first, COPIES) == "proved"
    assert kind(copy_first, replace(COPIES, changes=[], ensures=lambda v: {})) == "error"


def kinds(members):
    return len(Counter(list(members)))


def test_an_iterable_argument_may_be_a_dict():
    contract = Contract(takes={"members": IterableOf(INT)}, returns=INT)
    assert kind(kinds, contract) == "proved"
    assert kind(Edit("list(members)", "members").applied_to(kinds), contract) == "error"


def ask_twice(ask):
    return ask(0) + ask(0)


def ask_through(ask):
    return ask_twice(lambda i: ask(i))


def asking(most, **parts):
    return Contract(
        takes={"ask": Function([INT], INT, lambda v, i: 1)},
        returns=INT,
        ensures=lambda v: {"few questions": v.asked.ask <= most, "two": v.result == 2},
        **parts,
    )


@pytest.mark.parametrize(
    ("passed", "most", "expected"),
    [
        ("ask(i)", 2, "proved"),
        ("ask(i)", 1, "inconclusive"),
        ("ask(i) * ask(i)", 2, "inconclusive"),
        ("ask(i) + 1", 2, "inconclusive"),
    ],
)
@pytest.mark.parametrize("calls", [{}, {"ask_twice": Call(asking(2))}], ids=["read", "contract"])
def test_questions_are_counted_through_a_callee(passed, most, expected, calls):
    function = Edit("ask(i)", passed).applied_to(ask_through)
    assert kind(function, asking(most, calls=calls)) == expected


def is_rising(values):
    return all(a < b for a, b in pairwise(values))


def test_a_comprehension_is_not_true_by_default():
    def rises(v):
        return each(0, v.values.size - 1, lambda i: v.values[i] < v.values[i + 1])

    contract = Contract(
        takes={"values": SequenceOf(REAL)},
        returns=BOOL,
        ensures=lambda v: {"it is right": v.result == rises(v)},
    )
    assert kind(is_rising, contract) == "proved"
    assert kind(Edit("a < b", "a <= b").applied_to(is_rising), contract) == "inconclusive"


HOLDER = """
class Holder:
    {}
    def __init__(self, n):
        self.n = n
        {}
def held(n):
    holder = Holder(n)
    {}
    return holder.n
"""


@pytest.mark.parametrize(
    ("in_the_class", "in_init", "after", "expected"),
    [
        ("", "", "", "proved"),
        ("", "self.n = 7", "", "error"),
        ("", "", "holder.n = 7", "error"),
        ("", "return n", "", "error"),
        ("", "for k in range(n): self.k = k", "", "error"),
        ("", "self.__call__ = abs", "holder(n)", "error"),
        ("", "", "f'{n:s}'", "error"),
        ("", "", "callable(getattr([n], 'items'))", "error"),
        ("", "", "callable([n].items)", "error"),
        ("n = property(lambda _: 7, lambda *_: None)", "", "", "error"),
        ("__slots__ = ()", "", "", "error"),
        ("def __setattr__(self, name, value): pass", "", "", "error"),
        ("def __getattribute__(self, name): return 7", "", "", "error"),
    ],
)
def test_an_attribute_is_set_once_and_plainly(in_the_class, in_init, after, expected):
    scope = {"__source__": HOLDER.format(in_the_class, in_init, after)}
    exec(compile(scope["__source__"], "<test>", "exec"), scope)
    assert kind(scope["held"], giving(lambda n: n)) == expected


def warning_at_7777(n):
    if n == 7777:
        warnings.warn(f"n is {n!r}", UserWarning, stacklevel=2)
    return n


def through_a_callee(n):
    return warning_at_7777(n)


def test_a_warning_needs_a_contract_that_allows_it():
    quiet = giving(lambda n: n)
    loud = replace(quiet, may_warn=True)
    calls = {"warning_at_7777": Call(loud)}

    with pytest.warns(UserWarning, match="n is 7777"):
        assert through_a_callee(7777) == 7777
    assert kind(through_a_callee, replace(loud, calls=calls)) == "proved"
    assert kind(through_a_callee, replace(quiet, calls=calls)) == "inconclusive"
    assert kind(warning_at_7777, quiet) != "proved"


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{n!r}", "{n:s}"),
        ("{n!r}", "{1 // (n - 7777)}"),
        ("UserWarning", "int"),
        ("=2", "=n / 2"),
        ("=2)", "=2); n = n // 0"),
    ],
)
def test_a_warning_hides_no_error(old, new):
    edited = Edit(old, new).applied_to(warning_at_7777)

    with pytest.raises((TypeError, ValueError, ZeroDivisionError)):
        edited(7777)
    assert kind(edited, giving(lambda n: n, may_warn=True)) in ("inconclusive", "error")


def ask_if_given(ask):
    return 0 if ask is None else ask(0)


def pass_on(ask):
    return ask_if_given(ask)


OPTIONAL = Contract(
    takes={"ask": Function([INT], INT, lambda v, i: 1, is_none=lambda v: v.is_left_out)},
    ghosts={"is_left_out": BOOL},
    returns=INT,
    ensures=lambda v: {"0 for None": v.result == z3.If(v.is_left_out, 0, 1)},
)


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (Edit("(ask)\n", "(ask) + 0\n"), "proved"),
        (Edit("ask is None", "not callable(ask)", ask_if_given), "proved"),
        (
            Edit("0 if ask is None else", "0 * ask(0) if ask is None else", ask_if_given),
            "inconclusive",
        ),
        (Edit("0 if ask is None else", "", ask_if_given), "inconclusive"),
        (Edit("(ask)\n", "(None)\n"), "inconclusive"),
        (Edit("(ask)\n", "(lambda i: 1)\n"), "inconclusive"),
    ],
)
@pytest.mark.parametrize("calls", [{}, {"ask_if_given": Call(OPTIONAL)}], ids=["read", "contract"])
def test_an_optional_argument_is_proved_both_given_and_not(edit, expected, calls):
    function = edit.applied_to(pass_on)
    assert kind(function, replace(OPTIONAL, calls=calls)) == expected
    with suppress(TypeError):
        assert (expected == "proved") == ((function(None), function(lambda i: 1)) == (0, 1))
