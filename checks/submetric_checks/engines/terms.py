"""Symbolic reals and truth values, held as SMT-LIB text.

A `Term` does arithmetic as a number does, and comparing two gives a `Formula`. `bool()` of a
formula asks the engine which branch to take. A term cannot be hashed, printed, rounded or asked
for its `.numerator`. We call any such attempt a leak, and it prevents a proof even if the code
catches the error. A term cannot notice `type`, `isinstance` or `is`, so a test forbids those in the
checked code.
"""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from fractions import Fraction
from math import isfinite
from typing import NoReturn, Self, TypeAlias, TypeVar, cast

from submetric_checks.engines.evidence import Leak
from submetric_checks.engines.messages import writes_an_unread_message
from submetric_checks.engines.timeline import note_a_computation, set_within
from submetric_spec.logic import Number

Result = TypeVar("Result")
_Method: TypeAlias = Callable[["Symbolic", object], Result]

_decide: ContextVar[Callable[["Formula"], bool]] = ContextVar("decide")
_leaks: ContextVar[list[Leak]] = ContextVar("leaks")

_NUMBER_ATTRIBUTES = {*dir(Fraction), *dir(float), *dir(int)}


def deciding(decide: Callable[["Formula"], bool]) -> AbstractContextManager[None]:
    """Within the block, `decide` gives the truth value of any formula that code branches on."""
    return set_within(_decide, decide)


def noting(leaks: list[Leak]) -> AbstractContextManager[None]:
    """Within the block, every leak is added to `leaks`."""
    return set_within(_leaks, leaks)


def _leak(action: str) -> Leak:
    leak = Leak(f"the code {action}, which no solver term can follow")
    _leaks.get([]).append(leak)
    return leak


def real_text(value: object) -> str:
    if isinstance(value, Term):
        return value._smtlib
    if type(value) is int and value >= 0:  # the commonest constant
        return f"{value}.0"
    if isinstance(value, Formula):  # as True is 1, so that `(a < b) == 0` means what it should
        return f"(ite {value._smtlib} 1.0 0.0)"
    if not (isinstance(value, int | Fraction) or (isinstance(value, float) and isfinite(value))):
        raise _leak(f"combines a number with {value!r}")
    numerator, denominator = value.as_integer_ratio()
    text = f"{abs(numerator)}.0" if denominator == 1 else f"(/ {abs(numerator)}.0 {denominator}.0)"
    return f"(- {text})" if numerator < 0 else text


def truth_text(value: object) -> str:
    if isinstance(value, Formula):
        return value._smtlib
    if not isinstance(value, bool):
        raise _leak(f"takes {value!r} for a truth value")
    return "true" if value else "false"


def text_of(value: "Symbolic") -> str:
    return value._smtlib


def moments_of(value: object) -> int:
    """The moments at which the value and its parts were computed. timeline.py defines a moment."""
    return value._moments if isinstance(value, Symbolic) else 0


def _arithmetic(operator: str) -> tuple[_Method["Term"], _Method["Term"]]:
    """The methods for `self + other` and for `other + self`, say."""
    return (
        lambda self, other: Term(f"({operator} {real_text(self)} {real_text(other)})", self, other),
        lambda self, other: Term(f"({operator} {real_text(other)} {real_text(self)})", self, other),
    )


def _comparison(operator: str) -> _Method["Formula"]:
    return lambda a, b: Formula(f"({operator} {real_text(a)} {real_text(b)})", a, b)


class Symbolic:
    """Arithmetic and comparison, which truth values share with numbers as they do in Python."""

    __slots__ = ("_moments", "_smtlib")

    def __init__(self, text: str, *operands: object) -> None:
        """An input has no operands, and counts as computed at no moment."""
        self._smtlib = text
        moments = note_a_computation() if operands else 0
        for operand in operands:
            if isinstance(operand, Symbolic):
                moments |= operand._moments
        self._moments: int = moments

    __add__, __radd__ = _arithmetic("+")
    __sub__, __rsub__ = _arithmetic("-")
    __lt__, __le__, __gt__, __ge__ = map(_comparison, ("<", "<=", ">", ">="))
    __eq__ = _comparison("=")  # type: ignore[assignment]

    def __ne__(self, other: object) -> "Formula | bool":  # type: ignore[override]
        """No real differs from itself, so the test for NaN, `x != x`, needs no branch."""
        return False if other is self else Formula(*_apply("distinct", self, other))

    def __mul__(self, other: object) -> "Term":
        return _multiply(self, other)

    def __rmul__(self, other: object) -> "Term":
        return _multiply(other, self)

    def __truediv__(self, other: object) -> "Term":
        return _divide(self, other)

    def __rtruediv__(self, other: object) -> "Term":
        return _divide(other, self)

    def __neg__(self) -> "Term":
        return Term(f"(- {real_text(self)})", self)

    def __pos__(self) -> "Term":
        return self + 0

    def __abs__(self) -> "Term":
        return Term(f"(abs {real_text(self)})", self)

    def __copy__(self, *_: object) -> Self:
        return self

    __deepcopy__ = __copy__

    def __repr__(self, *_: object) -> str:
        """The leak is recorded but not raised, since the text may be for an error message."""
        if not writes_an_unread_message(sys._getframe(1)):
            _leak("turns a number into text")
        return self._smtlib

    __str__ = __format__ = __repr__

    def __getattr__(self, name: str) -> NoReturn:
        if name in _NUMBER_ATTRIBUTES:
            raise _leak(f"reads a number's {name}")
        raise AttributeError(f"a number has no attribute {name!r}")

    def _convert(self, *_: object) -> NoReturn:
        raise _leak("hashes, rounds or converts a number")

    __hash__ = __float__ = __int__ = __index__ = __complex__ = __reduce_ex__ = _convert
    __round__ = __floor__ = __ceil__ = __trunc__ = _convert

    def _operate(self, *_: object) -> NoReturn:
        raise _leak("takes a power, a remainder or the bits of a number")

    __pow__ = __rpow__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _operate
    __divmod__ = __rdivmod__ = __lshift__ = __rlshift__ = __rshift__ = __rrshift__ = _operate
    __invert__ = _operate


class Term(Symbolic):
    __slots__ = ()

    def __bool__(self) -> bool:
        return bool(self != 0)

    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = Symbolic._operate


class Formula(Symbolic):
    __slots__ = ()

    def __bool__(self) -> bool:
        return _decide.get()(self)

    def __and__(self, other: object) -> "Formula":
        return self if other is True else self._joined("and", other)

    def __or__(self, other: object) -> "Formula":
        return self if other is False else self._joined("or", other)

    def __xor__(self, other: object) -> "Formula":
        if other is True:
            return Formula(f"(not {self._smtlib})", self)
        return self._joined("xor", other)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__

    def _joined(self, operator: str, other: object) -> "Formula":
        return Formula(f"({operator} {self._smtlib} {truth_text(other)})", self, other)


class _Masked(Term):
    """A number times a truth value. `either` adds two, and they make one if-then-else."""

    __slots__ = ("_condition", "_number")

    def __init__(self, number: object, condition: Formula) -> None:
        self._number, self._condition = real_text(number), condition._smtlib
        super().__init__(f"(ite {self._condition} {self._number} 0.0)", number, condition)

    def __add__(self, other: object) -> Term:
        if isinstance(other, _Masked) and other._condition == f"(not {self._condition})":
            return Term(f"(ite {self._condition} {self._number} {other._number})", self, other)
        return Term(*_apply("+", self, other))


class DividesByZero(Formula):
    """Asked before each division, since SMT-LIB would let x / 0 be any number."""

    __slots__ = ()


def _apply(operator: str, left: object, right: object) -> tuple[str, object, object]:
    return f"({operator} {real_text(left)} {real_text(right)})", left, right


def _multiply(left: object, right: object) -> Term:
    if isinstance(right, Formula):  # a product of two unknowns would not be linear arithmetic
        return _Masked(left, right)
    if not isinstance(right, Symbolic):  # solvers.py knows a linear product by its first factor
        left, right = right, left
    return Term(*_apply("*", left, right))


def _divide(numerator: object, denominator: object) -> Term:
    is_symbolic = isinstance(denominator, Symbolic)
    if DividesByZero(*_apply("=", denominator, 0)) if is_symbolic else denominator == 0:
        raise ZeroDivisionError("division by zero")
    if isinstance(denominator, int | Fraction):
        return _multiply(1 / Fraction(denominator), numerator)
    return Term(*_apply("/", numerator, denominator))


class _Fork(BaseException):
    pass


def without_forks(compute: Callable[[], Number]) -> Number:
    """`compute()`, with its few branches folded into one if-then-else term.

    Reading a maximum at each of n pairs would otherwise make 2^n paths. `compute` must have no side
    effect, since it runs once for each branch. On plain numbers this is just a call.
    """
    if _decide.get(None) is None:
        return compute()

    def branch(taken: list[bool]) -> Number:
        choices = iter(taken)

        def decide(condition: Formula) -> bool:
            for choice in choices:
                return choice
            raise _Fork(condition)

        try:
            with deciding(decide):
                return compute()
        except _Fork as fork:
            (condition,) = fork.args
            yes, no = (branch([*taken, choice]) for choice in (True, False))
            text = f"(ite {truth_text(condition)} {real_text(yes)} {real_text(no)})"
            return cast(Number, Term(text, condition, yes, no))

    return branch([])
