"""Symbolic reals and truth values, held as SMT-LIB text.

A `Term` does arithmetic as a number does, and comparing gives a `Formula`. `bool()` of a formula
asks whoever is running the code which way to go. Whatever else could leak a term's identity into
the computation (hashing, `float()`, rounding) ends the trial.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from typing import NoReturn, cast

from submetric_checks.engines.evidence import Leak
from submetric_spec.logic import Number

_decide: ContextVar[Callable[[str], bool]] = ContextVar("decide")


@contextmanager
def deciding(decide: Callable[[str], bool]) -> Iterator[None]:
    token = _decide.set(decide)
    try:
        yield
    finally:
        _decide.reset(token)


def real_text(value: object) -> str:
    if isinstance(value, Term):
        return value.text
    if isinstance(value, Formula):  # as True is 1, so that `(a < b) == 0` means what it should
        return f"(ite {value.text} 1.0 0.0)"
    if not isinstance(value, int | float | Fraction):
        raise TypeError(f"a symbolic number cannot be combined with {value!r}")
    numerator, denominator = value.as_integer_ratio()
    text = f"{abs(numerator)}.0" if denominator == 1 else f"(/ {abs(numerator)}.0 {denominator}.0)"
    return f"(- {text})" if numerator < 0 else text


def truth_text(value: object) -> str:
    if isinstance(value, Formula):
        return value.text
    if not isinstance(value, bool):
        raise TypeError(f"expected a truth value, not {value!r}")
    return "true" if value else "false"


class Symbolic:
    """Arithmetic and comparison, which truth values share with numbers as they do in Python."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __add__(self, other: object) -> "Term":
        return Term(_apply("+", self, other))

    def __radd__(self, other: object) -> "Term":
        return Term(_apply("+", other, self))

    def __sub__(self, other: object) -> "Term":
        return Term(_apply("-", self, other))

    def __rsub__(self, other: object) -> "Term":
        return Term(_apply("-", other, self))

    def __mul__(self, other: object) -> "Term":
        return _multiply(self, other)

    def __rmul__(self, other: object) -> "Term":
        return _multiply(other, self)

    def __truediv__(self, other: object) -> "Term":
        return _divide(self, other)

    def __rtruediv__(self, other: object) -> "Term":
        return _divide(other, self)

    def __neg__(self) -> "Term":
        return Term(f"(- {real_text(self)})")

    def __abs__(self) -> "Term":
        return Term(f"(abs {real_text(self)})")

    def __lt__(self, other: object) -> "Formula":
        return Formula(_apply("<", self, other))

    def __le__(self, other: object) -> "Formula":
        return Formula(_apply("<=", self, other))

    def __gt__(self, other: object) -> "Formula":
        return Formula(_apply(">", self, other))

    def __ge__(self, other: object) -> "Formula":
        return Formula(_apply(">=", self, other))

    def __eq__(self, other: object) -> "Formula":  # type: ignore[override]
        return Formula(_apply("=", self, other))

    def __ne__(self, other: object) -> "Formula":  # type: ignore[override]
        return Formula(_apply("distinct", self, other))

    def _leak(self, *_: object) -> NoReturn:
        raise Leak("the code hashes, rounds or converts a number, which no solver term can follow")

    __hash__ = __float__ = __int__ = __index__ = __round__ = __floor__ = __ceil__ = _leak
    __trunc__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _leak


class Term(Symbolic):
    __slots__ = ()

    def __bool__(self) -> bool:
        return bool(self != 0)


class Formula(Symbolic):
    __slots__ = ()

    def __bool__(self) -> bool:
        return _decide.get()(self.text)

    def __and__(self, other: object) -> "Formula":
        return self if other is True else Formula(f"(and {self.text} {truth_text(other)})")

    def __or__(self, other: object) -> "Formula":
        return self if other is False else Formula(f"(or {self.text} {truth_text(other)})")

    def __xor__(self, other: object) -> "Formula":
        if other is True:
            return Formula(f"(not {self.text})")
        return Formula(f"(xor {self.text} {truth_text(other)})")

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__


def _apply(operator: str, left: object, right: object) -> str:
    return f"({operator} {real_text(left)} {real_text(right)})"


def _multiply(left: object, right: object) -> Term:
    if isinstance(right, Formula):  # as a product, it would leave linear arithmetic
        return Term(f"(ite {right.text} {real_text(left)} 0.0)")
    return Term(_apply("*", left, right))


def _divide(numerator: object, denominator: object) -> Term:
    if denominator == 0:  # SMT-LIB would let x / 0 be any number
        raise ZeroDivisionError("division by zero")
    return Term(_apply("/", numerator, denominator))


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

        def decide(condition: str) -> bool:
            for choice in choices:
                return choice
            raise _Fork(condition)

        try:
            with deciding(decide):
                return compute()
        except _Fork as fork:
            yes, no = (real_text(branch([*taken, choice])) for choice in (True, False))
            return cast(Number, Term(f"(ite {fork} {yes} {no})"))

    return branch([])
