"""The rules that make a `Fact`.

A fact is a formula that is true whatever its free constants and functions stand for. It has no
hidden hypothesis: a premise is the left side of an implication. Only two kinds of symbol are not
free. The axioms describe `exp` and `ln`, and a definition gives its new function one meaning. An
array is any function from its indices to its values.

>>> n = z3.Int("n")
>>> odds = define("odds", [n], z3.IntSort(), lambda f: z3.If(n <= 0, 0, f(n - 1) + 2 * n - 1), n)
>>> squares = induct(odds(n) == n * n, n, by=[odds.at(0), odds.at(n + 1)])
>>> prove(odds(100) == 10_000, by=[squares.at(n=100)]).axioms
frozenset()
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias, final
from weakref import WeakKeyDictionary

import z3

from submetric_checks.engines.evidence import BrokenTrialError
from submetric_checks.engines.kernel.axioms import AXIOMS, DESCRIBED
from submetric_checks.engines.kernel.obligations import (
    STEPS,
    Obligation,
    discharge,
    plain_name,
    symbols,
)

#: A term, or a Python number or truth value.
Value: TypeAlias = z3.ExprRef | int | bool

#: For each symbol that is not free, by id: the free symbols on which its meaning depends.
_DEPENDS_ON: dict[int, frozenset[int]] = {symbol.get_id(): frozenset() for symbol in DESCRIBED}
_DEFINED: list[z3.FuncDeclRef] = []  # Z3 would reuse the id of a symbol that is freed
_ISSUED: "WeakKeyDictionary[Fact, dict[str, object]]" = WeakKeyDictionary()
_serial = count()


@final
@dataclass(frozen=True, eq=False, init=False, repr=False)
class Fact:
    """A proved formula, with every obligation and the name of every axiom that it rests on."""

    formula: z3.BoolRef
    obligations: tuple[Obligation, ...]
    axioms: frozenset[str]

    def __init__(self, *_: object, **__: object) -> None:
        raise BrokenTrialError("only the kernel's rules make a Fact")

    def at(self, /, **values: Value) -> "Fact":
        """The fact with terms in place of the free constants that have these names."""
        free = [symbol() for symbol in symbols(self.formula).values() if symbol.arity() == 0]
        pairs = []
        for name, value in values.items():
            found = [constant for constant in free if plain_name(constant.decl()) == name]
            if len(found) != 1:
                raise BrokenTrialError(f"{len(found)} constants are named {name} in {self.formula}")
            pairs.append((found[0], value))
        return substitute(self, *pairs)


def genuine(fact: Fact) -> Fact:
    """The fact itself, if a rule made it and nothing has changed it since."""
    issued = _ISSUED.get(fact) if type(fact) is Fact else None
    if issued is None or any(getattr(fact, name) is not part for name, part in issued.items()):
        raise BrokenTrialError(f"this {type(fact).__name__} is not a Fact that the kernel made")
    return fact


def is_free(symbol: z3.FuncDeclRef) -> bool:
    """Whether no axiom and no definition gives the symbol a meaning."""
    return symbol.get_id() not in _DEPENDS_ON


def axiom(name: str) -> Fact:
    """One of the axioms that axioms.py lists."""
    if name not in AXIOMS:
        raise BrokenTrialError(f"{name!r} is not one of the axioms: {', '.join(AXIOMS)}")
    return _issue(AXIOMS[name].formula, axioms=[name])


def prove(
    goal: z3.BoolRef, by: Iterable[Fact] = (), *, name: str = "the goal", steps: int = STEPS
) -> Fact:
    """The goal, if it follows from the facts as they stand. Otherwise this raises `Undecided`.

    The solver does not try other values for a fact's free constants: use `at` or `generalise`.
    """
    facts = [genuine(fact) for fact in by]
    return _issue(goal, facts, [discharge(name, goal, [fact.formula for fact in facts], steps)])


def substitute(fact: Fact, *pairs: tuple[z3.ExprRef, Value]) -> Fact:
    """The fact with each term in place of its free constant, all at once."""
    _require_free([constant for constant, _ in pairs], genuine(fact).formula)
    typed = [(constant, _term(value, constant.sort())) for constant, value in pairs]
    return _issue(z3.substitute(fact.formula, *typed), [fact])


def instantiate(fact: Fact, *values: Value) -> Fact:
    """From "for all x, y: P(x, y)", P at these values."""
    formula = genuine(fact).formula
    if not (z3.is_quantifier(formula) and formula.is_forall()) or formula.num_vars() != len(values):
        raise BrokenTrialError(f"{formula} is not a 'for all' with {len(values)} variables")
    terms = [_term(value, formula.var_sort(i)) for i, value in enumerate(values)]
    return _issue(z3.substitute_vars(formula.body(), *reversed(terms)), [fact])


def generalise(fact: Fact, *constants: z3.ExprRef, patterns: Sequence[z3.ExprRef] = ()) -> Fact:
    """From P(x, y), "for all x, y: P(x, y)". The patterns tell the solver where to use it."""
    _require_free(constants, genuine(fact).formula)
    return _issue(z3.ForAll(list(constants), fact.formula, patterns=list(patterns)), [fact])


def induct(
    claim: z3.BoolRef,
    on: z3.ArithRef,
    by: Iterable[Fact] = (),
    *,
    name: str = "the claim",
    steps: int = STEPS,
) -> Fact:
    """That `on >= 0` implies the claim, if it holds at 0 and passes from `on` to `on + 1`."""
    _require_free([on], claim)
    if not z3.is_int(on):
        raise BrokenTrialError(f"induction needs an integer, and {on} is not one")
    facts = list(by)
    first, following = (z3.substitute(claim, (on, n)) for n in (z3.IntVal(0), on + 1))
    passes_on = z3.Implies(z3.And(on >= 0, claim), following)
    base = prove(first, facts, name=f"the base case of {name}", steps=steps)
    step = prove(passes_on, facts, name=f"the induction step of {name}", steps=steps)
    return _issue(z3.Implies(on >= 0, claim), [base, step])


@dataclass(frozen=True, eq=False)
class Definition:
    """A new function. Call it to get a term. `equation` defines it, at the `variables`."""

    function: z3.FuncDeclRef
    variables: tuple[z3.ExprRef, ...]
    equation: Fact

    def __call__(self, *arguments: Value) -> z3.ExprRef:
        return self.function(*arguments)

    def at(self, *values: Value) -> Fact:
        """The equation at these values: one unfolding."""
        return substitute(self.equation, *zip(self.variables, values, strict=True))

    @property
    def everywhere(self) -> Fact:
        """The equation for all values. The solver may unfold a recursive one until it gives up."""
        if not self.variables:
            return self.equation
        return generalise(self.equation, *self.variables, patterns=[self.equation.formula.arg(0)])


def define(
    name: str,
    parameters: Sequence[z3.ExprRef],
    sort: z3.SortRef,
    body: Callable[[z3.FuncDeclRef], Value],
    measure: z3.ArithRef | None = None,
    by: Iterable[Fact] = (),
) -> Definition:
    """A new function f with `f(*parameters) == body(f)`. It is new even if its name is not.

    If the body calls f, the integer `measure` must be at least 0 and fall at each call, given the
    conditions of the `If`s around the call. The body may use other free symbols. No rule can then
    vary those in a formula that mentions f.
    """
    function = _fresh(name, parameters, sort)
    value = _term(body(function), sort)
    _require_free(parameters, value)
    ends = []
    if calls := list(_calls(function, value, z3.BoolVal(True))):
        if measure is None or not z3.is_int(measure) or function.get_id() in symbols(measure):
            raise BrokenTrialError(f"{name} calls itself, so it needs an integer measure")
        _require_free(parameters, measure)
        falls = []
        for reached, call in calls:
            later = z3.substitute(measure, *zip(parameters, call.children(), strict=True))
            falls.append(z3.Implies(reached, z3.And(measure >= 0, later < measure)))
        ends.append(prove(z3.And(falls), by, name=f"that the recursion of {name} ends"))
    return _record(function, parameters, function(*parameters), value, ends)


def tabulate(
    name: str, parameters: Sequence[z3.ExprRef], index: z3.ExprRef, entry: z3.ExprRef
) -> Definition:
    """A new function f whose value is an array, with `f(*parameters)[index] == entry`."""
    _require_free([*parameters, index], entry)
    function = _fresh(name, parameters, z3.ArraySort(index.sort(), entry.sort()))
    if function.get_id() in symbols(entry):
        raise BrokenTrialError(f"the entries of {name} cannot use {name}")
    return _record(function, [*parameters, index], function(*parameters)[index], entry, [])


def _fresh(name: str, parameters: Sequence[z3.ExprRef], sort: z3.SortRef) -> z3.FuncDeclRef:
    sorts = [parameter.sort() for parameter in parameters]
    return z3.Function(f"{name}!defined{next(_serial)}", *sorts, sort)


def _record(
    function: z3.FuncDeclRef,
    variables: Sequence[z3.ExprRef],
    left: z3.ExprRef,
    right: z3.ExprRef,
    ends: Sequence[Fact],
) -> Definition:
    key = function.get_id()
    if any(key in used for used in _DEPENDS_ON.values()):
        raise BrokenTrialError(f"an earlier definition already uses {plain_name(function)}")
    own = {key, *(variable.decl().get_id() for variable in variables)}
    _DEPENDS_ON[key] = frozenset((symbols(right).keys() - own) | _held_fixed(right))
    _DEFINED.append(function)
    equation = z3.BoolRef(z3.Z3_mk_eq(left.ctx_ref(), left.as_ast(), right.as_ast()))
    return Definition(function, tuple(variables), _issue(equation, ends))


def _calls(
    function: z3.FuncDeclRef, term: z3.ExprRef, reached: z3.BoolRef
) -> Iterator[tuple[z3.BoolRef, z3.ExprRef]]:
    """Each call of the function, with the condition under which the term's value needs it."""
    if function.get_id() not in symbols(term):
        return
    if z3.is_quantifier(term):
        raise BrokenTrialError(f"{plain_name(function)} calls itself under a quantifier")
    if term.decl().eq(function):
        yield reached, term
    conditions = [reached] * term.num_args()
    if z3.is_app_of(term, z3.Z3_OP_ITE):
        conditions[1:] = z3.And(reached, term.arg(0)), z3.And(reached, z3.Not(term.arg(0)))
    for child, condition in zip(term.children(), conditions, strict=True):
        yield from _calls(function, child, condition)


def _held_fixed(term: z3.ExprRef) -> set[int]:
    """The symbols that the term uses out of sight, through its defined functions."""
    return {used for key in symbols(term) for used in _DEPENDS_ON.get(key, ())}


def _require_free(constants: Sequence[z3.ExprRef], term: z3.ExprRef) -> None:
    """Require distinct constants that are free, and that the term uses only in plain sight."""
    taken = _held_fixed(term)
    for constant in constants:
        if not (z3.is_const(constant) and constant.decl().kind() == z3.Z3_OP_UNINTERPRETED):
            raise BrokenTrialError(f"{constant} is not a variable")
        if (key := constant.decl().get_id()) in taken or key in _DEPENDS_ON:
            raise BrokenTrialError(
                f"{constant} cannot vary here: it is given twice, or a definition holds it fixed"
            )
        taken.add(key)


def _term(value: Value, sort: z3.SortRef) -> z3.ExprRef:
    term = sort.cast(value)
    symbols(term)  # refuses a loose bound variable, which a quantifier would capture
    return term


def _issue(
    formula: z3.BoolRef,
    facts: Sequence[Fact] = (),
    obligations: Sequence[Obligation] = (),
    axioms: Sequence[str] = (),
) -> Fact:
    earlier = (obligation for fact in facts for obligation in fact.obligations)
    fact = object.__new__(Fact)
    vars(fact).update(
        formula=formula,
        obligations=tuple(dict.fromkeys([*earlier, *obligations])),
        axioms=frozenset(axioms).union(*(fact.axioms for fact in facts)),
    )
    _ISSUED[fact] = dict(vars(fact))
    return fact
