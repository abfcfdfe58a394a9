"""Proving a function against its contract, and so each callee against its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from types import FunctionType, SimpleNamespace

import z3

from submetric_checks.engines.evidence import BrokenTrialError, Undecided
from submetric_checks.engines.kernel.logic import Fact, prove
from submetric_checks.engines.kernel.python.calls import Interpreter, functions_in, outcome
from submetric_checks.engines.kernel.python.contracts import Contract, Function, View
from submetric_checks.engines.kernel.python.objects import Cell, Frame, Occasion, Once, Oracle
from submetric_checks.engines.kernel.python.shapes import INT, IterableOf, Object, Shape
from submetric_checks.engines.kernel.python.source import local_names
from submetric_checks.engines.kernel.python.state import Effects, Obligation
from submetric_checks.engines.kernel.python.values import (
    Record,
    Term,
    UnmodelledError,
    Value,
    is_nested,
    same,
    term,
)


@dataclass(frozen=True)
class _Proof:
    """It assumes its callees' contracts, and holds for as long as all of `unchanged` are true."""

    facts: Sequence[Fact]
    callees: Sequence[tuple[FunctionType, Contract]]
    unchanged: Sequence[Callable[[], bool]]


_PROOFS: dict[tuple[FunctionType, Contract], _Proof] = {}


def verify(
    function: object, contract: Contract, callers: tuple[FunctionType, ...] = ()
) -> list[Fact]:
    """Facts that together say that the function meets the contract, or else `Undecided`."""
    if not isinstance(function, FunctionType):
        raise BrokenTrialError(f"only a plain function can be proved, not {function!r}")
    if function in callers:
        raise BrokenTrialError(f"the proof of {function.__name__} rests on that function itself")
    proof = _PROOFS.get((function, contract))
    if proof is None or not all(is_unchanged() for is_unchanged in proof.unchanged):
        state = _all_paths(function, contract)
        facts = [_discharged(obligation) for obligation in state.obligations.values()]
        proof = _Proof(facts, list(state.callees), list(state.unchanged.values()))
        _PROOFS[function, contract] = proof
    theirs = (verify(*callee, (*callers, function)) for callee in proof.callees)
    return [*proof.facts, *(fact for facts in theirs for fact in facts)]


def inputs(contract: Contract) -> tuple[View, list[Term]]:
    """Any arguments and ghosts, and the premises about them."""
    shapes = {**contract.takes, **contract.ghosts}
    values = {name: shape.fresh(f"{name}!input") for name, shape in shapes.items()}
    v = SimpleNamespace(**values)
    valid = [shape.is_valid(values[name]) for name, shape in shapes.items()]
    return v, [*valid, *map(term, contract.requires(v).values())]


def _discharged(obligation: Obligation) -> Fact:
    facts = [p for p in obligation.premises if isinstance(p, Fact)]
    known = [p for p in obligation.premises if not isinstance(p, Fact)]
    name = f"'{obligation.words}' (in {obligation.place})"
    try:
        return prove(z3.Implies(z3.And(known), obligation.goal), facts, name=name)
    except Undecided:
        if obligation.is_unmodelled:
            raise BrokenTrialError(
                f"the prover has no model of {obligation.words} (in {obligation.place})"
            ) from None
        raise


def _all_paths(function: FunctionType, contract: Contract) -> Interpreter:
    v, premises = inputs(contract)
    known = SimpleNamespace(**vars(v))
    for name, value in contract.let.items():
        setattr(known, name, value(known))
    lemmas = list(contract.lemmas(known))
    effects: Effects = {}
    while True:
        state = Interpreter(contract, effects)
        state.inputs, state.ghosts = v, {name: getattr(known, name) for name in contract.let}
        state.assume(*premises)
        state.use(lemmas)
        state.explore(partial(_path, state, function))
        if all(noticed <= effects.get(loop, set()) for loop, noticed in state.noticed.items()):
            return state
        effects |= {loop: more | effects.get(loop, set()) for loop, more in state.noticed.items()}


def _path(state: Interpreter, function: FunctionType) -> None:
    contract, v = state.contract, state.inputs
    state.cells, state.clock, state.caches = [], 0, 0
    state.occasion = Occasion(0, term(0), state.new(term(0), name="the draws"))
    state.counters = {n: state.new(term(0), name=n) for n, _, _ in functions_in(contract.takes)}
    given = {n: _argument(shape, n, getattr(v, n)) for n, shape in contract.takes.items()}
    cells = {n: state.new(given[n], owns=True, name=n) for n in contract.changes}
    definition, arguments = state.arguments_of(function, (), given | cells)
    frame = Frame("", local_names(definition), function)
    result = state.enter(definition, frame, arguments)
    state.place = function.__code__.co_name, "its end"
    _charge_allowances(state)
    _conclude(state, frame, cells, result)


def _charge_allowances(state: Interpreter) -> None:
    for allowance in state.contract.allowances.values():
        for name, most in allowance.costs(state.inputs).items():
            state.oblige(f"the allowance of {name} is not negative", most >= 0)
            spent = state.fresh(INT, name)
            state.assume(spent >= 0, spent <= most)
            state.write(state.counters[name], state.counters[name].content + spent)


def _argument(shape: Shape, name: str, value: Value) -> Value:
    match shape:
        case Function():
            return Oracle(shape, name)
        case IterableOf():
            return Once(value, [], None)
        case Object():
            fields = {n: _argument(s, n, value.fields[n]) for n, s in shape.fields.items()}
            return Record(shape.cls, fields)
    return value


def _conclude(state: Interpreter, frame: Frame, cells: Mapping[str, Cell], result: Value) -> None:
    contract = state.contract
    if contract.returns is None and result is not None:
        raise UnmodelledError("a result whose shape the contract does not give in `returns`")
    for name, cell in cells.items():
        if cell.sealed or (is_nested(cell.content) and not cell.owns):
            raise UnmodelledError(f"{name}, which is changed and then shared")
    ending = state.view(frame, result=state.kept(result))
    actual = {name: state.ghost(shape, at(ending)) for name, (shape, at) in contract.shows.items()}
    actual |= {name: cell.content for name, cell in cells.items()} | {"result": ending.result}

    def value_of(shape: Shape, name: str, exact: Value) -> Value:
        value = shape.fit(actual[name])
        if exact is None:
            return value
        state.oblige(f"{name} is as `equals` says", same(value, exact) & shape.is_valid(exact))
        return exact

    state.use(contract.by(SimpleNamespace(**vars(ending) | actual)))
    after = outcome(contract, state.inputs, vars(ending.asked), value_of)
    for words, holds in contract.ensures(after).items():
        state.oblige(words, holds)
