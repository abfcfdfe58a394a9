"""Conversions between kinds of number, and the logarithm of a `Decimal`. Here nothing rounds."""

import ast
import contextlib
import decimal
import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import z3

from submetric_checks.engines.kernel.axioms import ln
from submetric_checks.engines.kernel.python.library import models
from submetric_checks.engines.kernel.python.objects import Partial
from submetric_checks.engines.kernel.python.shapes import INT, REAL
from submetric_checks.engines.kernel.python.state import State
from submetric_checks.engines.kernel.python.values import (
    Record,
    Term,
    UnmodelledError,
    Value,
    described,
    number,
)

#: A context manager with no effect on code that never raises and never rounds.
IDLE = object()

_denominator = z3.Function("denominator!", z3.RealSort(), z3.RealSort())


class _Fraction(z3.ArithRef):  # type: ignore[misc]
    """A number that `Fraction` itself has just returned, so that it surely has a numerator."""


@dataclass(frozen=True, eq=False)
class Converted:
    """A number's text, a fraction's numerator or denominator, or a `Decimal`."""

    kind: Literal["text", "part", "decimal"]
    number: Term


def _made(state: State, kind: Literal["text", "part", "decimal"], value: Term) -> Converted:
    if state.scopes:
        raise UnmodelledError("a conversion of a number within a loop or a comprehension")
    return Converted(kind, value)


def _opened(value: Value, *kinds: str) -> Term:
    return value.number if isinstance(value, Converted) and value.kind in kinds else number(value)


@models(str)
def _text(state: State, value: Value, /) -> Converted:
    if not z3.is_arith(value):
        raise UnmodelledError(f"the text of {described(value)}")
    return _made(state, "text", value)


@models(Fraction)
def _fraction(state: State, value: Value, /) -> Term:
    exact = REAL.fit(_opened(value, "text"))
    return _Fraction(exact.as_ast(), exact.ctx)


@models(decimal.Decimal)
def _decimal(state: State, value: Value, /) -> Converted:
    if not (isinstance(value, Converted) and value.kind == "part"):
        raise UnmodelledError("a Decimal of other than a fraction's numerator or denominator")
    return _made(state, "decimal", value.number)


@models(decimal.Decimal.ln)
def _logarithm(state: State, value: Value, /) -> Converted:
    if not (isinstance(value, Converted) and value.kind == "decimal"):
        raise UnmodelledError("the logarithm of other than a Decimal")
    state.oblige("the logarithm is of a number above 0", value.number > 0)
    return _made(state, "decimal", ln(value.number))


@models(math.ceil)
def _ceiling(state: State, value: Value, /) -> Term:
    whole, exact = state.fresh(INT, "ceiling"), _opened(value, "decimal")
    state.assume(whole - 1 < exact, exact <= whole)
    return whole


def attribute_of(state: State, owner: Value, name: str) -> Value:
    """All that is known of a fraction's two parts is their quotient."""
    if isinstance(owner, Converted) and name == "ln":
        return Partial(decimal.Decimal.ln, (owner,))
    if isinstance(owner, _Fraction) and name in ("numerator", "denominator"):
        state.assume((below := _denominator(owner)) >= 1)
        return _made(state, "part", below * owner if name == "numerator" else below)
    raise UnmodelledError(f"the attribute {name} of {described(owner)}")


def product_or_quotient(state: State, op: ast.operator, left: Converted, right: Value) -> Converted:
    """Of a `Decimal`, and another or a fraction's part."""
    are_known = left.kind == "decimal" and isinstance(right, Converted) and right.kind != "text"
    if not (are_known and isinstance(op, ast.Mult | ast.Div)):
        raise UnmodelledError(f"this {type(op).__name__} of a converted number")
    if isinstance(op, ast.Mult):
        return _made(state, "decimal", left.number * right.number)
    state.oblige("the divisor is not 0", right.number != 0)
    return _made(state, "decimal", left.number / right.number)


@models(contextlib.suppress)
def _suppress(state: State, *errors: Value) -> object:
    return IDLE


@models(decimal.localcontext)
def _precision(state: State, *, prec: Value) -> object:
    state.oblige("it is more precise than a float", number(prec) > 17)
    return IDLE


@models(object.__setattr__)
def _set_field(state: State, owner: Value, name: Value, value: Value, /) -> None:
    """Outside `__init__`, it may only swap a number for an equal one, such as its fraction."""
    if state.is_unfinished(owner) and isinstance(name, str):
        state.initialise(owner, name, state.kept(value))
        return
    if not (isinstance(owner, Record) and isinstance(name, str) and name in owner.fields):
        raise UnmodelledError("object.__setattr__, except of a dataclass's field")
    old = owner.fields[name]
    if not (z3.is_real(old) and z3.is_real(value)) or isinstance(old, _Fraction):
        raise UnmodelledError("a change to a field, other than from one real number to another")
    state.oblige("the field keeps its value", old == value)
