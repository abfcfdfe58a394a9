"""Mutants of a view: the submetric D_r or D'_r that one representative gives.

Both are the absolute value of a difference, so the same edits apply to both.
"""

from collections.abc import Callable
from typing import TypeAlias

from submetric_checks.engines.kit import Edit, Mutant
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_spec.logic import Distance, Number

#: `representative_submetric`, or a mutant of it.
View: TypeAlias = Callable[[RecordingArbiter[str], str], Distance[str]]
#: `underestimator_submetric`, or a mutant of it.
LabelledView: TypeAlias = Callable[[Callable[[str], Number]], Distance[str]]

SIGNED = Mutant("drops the absolute value", view=Edit("absolute(", "("))
STRETCHED = Mutant("stretches by 1/64", view=Edit("absolute(", "65 / 64 * absolute("))
ADDS_DISTANCES = Mutant("adds the two distances", view=Edit("u) - ask", "u) + ask"))
#: Each is right at one order of a pair, and 0 at the other.
ONE_SIDED = (
    Mutant("is 0 unless u is the farther", view=Edit("absolute(", "max(0, ")),
    Mutant("is 0 unless v is the farther", view=Edit("absolute(", "-min(0, ")),
)
_SHRINKS = Edit("absolute(", "(lambda gap: abs(gap) * 99 / 100)(")
KEEPS_LESS = Mutant("keeps 99/100 of D_r", view=_SHRINKS)
LABELS_KEEP_LESS = Mutant("keeps 99/100 of D'_r", view=_SHRINKS)
