"""Running the spec's own predicates and bounds on the kernel's terms."""

from collections.abc import Callable

import z3

from submetric_checks.engines.evidence import Leak
from submetric_checks.engines.terms import (
    DividesByZero,
    Formula,
    Term,
    deciding,
    noting,
    real_text,
    truth_text,
)

_MAGNITUDE = "(define-fun magnitude ((x Real)) Real (ite (>= x 0.0) x (- x)))"


def lift(function: Callable[..., object], /, *arguments: object) -> z3.ExprRef:
    """The function's value as a term. The function must not branch on a term.

    Real terms become numbers, also inside a list, a dict or what a callable returns. Integer terms
    stay as they are, and serve as individuals. A quotient by 0 is some unknown number, so a theorem
    needs a premise that rules it out.

    >>> from submetric_spec.logic import between
    >>> lift(between, 0, z3.Real("x"), 1)
    And(x >= 0, x <= 1)
    """
    terms: list[z3.ExprRef] = []

    def plain(value: object) -> object:
        if z3.is_real(value) or z3.is_bool(value):
            terms.append(value)
            return (Term if z3.is_real(value) else Formula)(f"t{len(terms) - 1}")
        if isinstance(value, dict):
            return {key: plain(entry) for key, entry in value.items()}
        if isinstance(value, list):
            return [plain(entry) for entry in value]
        if callable(value):
            return lambda *inputs: plain(value(*inputs))
        return value

    leaks: list[Leak] = []
    with deciding(_never_branch), noting(leaks):
        result = function(*map(plain, arguments))
    if leaks:
        raise leaks[0]
    text = truth_text(result) if isinstance(result, Formula | bool) else real_text(result)
    holes = [z3.FreshConst(term.sort()) for term in terms]
    names = {f"t{index}": hole for index, hole in enumerate(holes)}
    text = text.replace("(abs ", "(magnitude ")  # SMT-LIB has `abs` for integers only
    (parsed,) = z3.parse_smt2_string(f"{_MAGNITUDE}(assert (= {text} {text}))", decls=names)
    return z3.substitute(parsed.arg(0), *zip(holes, terms, strict=True))


def _never_branch(condition: Formula) -> bool:
    if isinstance(condition, DividesByZero):
        return False
    raise Leak("a lifted function branches on a term; use &, | and `implies`")
