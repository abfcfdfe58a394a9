"""Mutants that run a whole algorithm as it ships, and then get just one thing wrong.

A slip inside an algorithm tends to break several of its promises together, and then does not show
that a checker looks at each of them.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeAlias

from submetric import LabelledSubmetric
from submetric_checks.engines.kit import Mutant
from submetric_spec.logic import Number

Learned: TypeAlias = LabelledSubmetric[str]
Labels: TypeAlias = Mapping[str, Number]
#: Given a checker's `method`, which takes an arbiter and a case, it makes the mutant of that.
Tampering: TypeAlias = Callable[[Callable[[Any, Any], Any]], Mutant]


def changing(name: str, change: Callable[[Learned], Learned]) -> Tampering:
    return lambda method: Mutant(name, method=lambda *given: change(method(*given)))


def relabelling(name: str, change: Callable[[str, Labels, Number], Labels]) -> Tampering:
    """`change` takes a representative, its labels and the result's alpha."""

    def relabelled(learned: Learned) -> Learned:
        labels = {r: change(r, f, learned.alpha) for r, f in learned.labels.items()}
        return replace(learned, labels=labels)

    return changing(name, relabelled)


def also_asking(name: str, ask: Callable[[Any, Any], object]) -> Tampering:
    """`ask` takes the arbiter and the case, and its answers go unused."""
    return lambda method: Mutant(name, method=lambda *given: (ask(*given), method(*given))[1])


def scaling(factor: Fraction) -> Tampering:
    return relabelling(
        f"scales each label by {factor}", lambda r, f, alpha: {u: f[u] * factor for u in f}
    )


STRETCHES, SHRINKS = scaling(Fraction(17, 16)), scaling(Fraction(15, 16))
LEAVES_ONE_OUT = relabelling(
    "gives the representative no label", lambda r, f, alpha: {u: f[u] for u in f if u != r}
)
UNDERSTATES_ALPHA = changing(
    "reports 15/16 of its alpha",
    lambda learned: replace(learned, alpha=learned.alpha * Fraction(15, 16)),
)
DROPS_A_REPRESENTATIVE = changing(
    "drops the last of several representatives",
    lambda learned: replace(learned, labels=dict([*learned.labels.items()][:-1]) or learned.labels),
)

ASKS_A_REAL = also_asking(
    "also asks a real query", lambda arbiter, case: arbiter.distance(*_last(case, 2))
)
ASKS_A_TRIPLET = also_asking(
    "also asks a triplet query", lambda arbiter, case: arbiter.is_closer(*_last(case, 3))
)
ASKS_A_QUAD = also_asking(
    "also asks a quad query", lambda arbiter, case: arbiter.is_closer_pair(*_last(case, 4))
)


def _last(case: Any, times: int) -> list[str]:
    """The members of a query that is all about the last individual, and so teaches nothing."""
    return [case.individuals[-1]] * times
