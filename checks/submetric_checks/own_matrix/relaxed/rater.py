"""A rater: a second matrix (--answers) used as a relaxed arbiter, which may not be a legal one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from submetric_checks.own_matrix.errors import MatrixError, Remark, quoted
from submetric_checks.own_matrix.matrix import TOLERANCE, Floats, Matrix
from submetric_checks.own_matrix.names import spelling_rule
from submetric_checks.own_matrix.relaxed.needs import Needs, find_needs
from submetric_checks.own_matrix.relaxed.precision import Precision
from submetric_spec.ilvento.relaxed_arbiters import CLOSER, FARTHER, TOO_CLOSE, Exchange

_SUSPICIOUS_RATIO = 2  # of the two largest distances, which suggests different units
_LARGEST_RATIO = 1e100  # beyond it, dividing one file by the other's scale may overflow


@dataclass(frozen=True, eq=False)
class Rater:
    """`answers` is in the truth's order and on its scale, so it may exceed 1."""

    file: str
    answers: Floats = field(repr=False)
    margin: float
    alpha_l: float
    alpha_h: float
    needs: Needs

    @property
    def is_legal(self) -> bool:
        """Whether every possible answer is legal, and not just those that an algorithm asks for."""
        needed = self.needs.alpha_h
        return needed is not None and self.alpha_h > needed.amount + TOLERANCE

    def estimate(self, a: int, b: int, /) -> float:
        return self.answers.item(a, b)

    def compare(self, a: int, b: int, c: int, /) -> int:
        return self.compare_pairs(a, b, a, c)

    def compare_pairs(self, a: int, b: int, x: int, y: int, /) -> int:
        gap = self.answers.item(x, y) - self.answers.item(a, b)
        if abs(gap) <= self.margin + TOLERANCE:
            return TOO_CLOSE
        return CLOSER if gap > 0 else FARTHER

    @property
    def worst_answer(self) -> Exchange[int]:
        """The answer that sets the alpha_H needed, or that shows the margin to be too small."""
        query = (self.needs.alpha_h or self.needs.least_margin).query
        return query, self.estimate(*query) if len(query) == 2 else self.compare_pairs(*query)


def make_rater(
    file: str,
    answers: Matrix,
    truth: Matrix,
    precision: Precision,
    margin: float | None,
    remark: Remark,
) -> Rater:
    """Match the individuals by name, and divide by the truth's largest distance, not the rater's.

    To scale each file by its own largest would hide a rater's bias.
    """
    order = _indices(truth.names, answers.names, file)
    ratio = max(answers.largest / truth.largest, truth.largest / answers.largest)
    largest = (
        f"The largest distance is {answers.largest:.6g} in {quoted(file)} and {truth.largest:.6g} "
        "in the truth. Both are read in the same units"
    )
    if ratio > _LARGEST_RATIO:
        raise MatrixError(f"{largest}, so convert one of them.")
    if ratio >= _SUSPICIOUS_RATIO:
        remark(f"{largest}, so convert one if they are not.")
    scaled = answers.distances[np.ix_(order, order)] / truth.largest
    needs = find_needs(truth.scaled, scaled, precision.alpha_l, margin)
    margin = needs.least_margin.amount if margin is None else margin
    return Rater(file, scaled, margin, precision.alpha_l, precision.alpha_h, needs)


def _indices(wanted: Sequence[str], given: Sequence[str], file: str) -> list[int]:
    spell = spelling_rule(wanted, given)
    index_of = {spell(name): index for index, name in enumerate(given)}
    known = set(map(spell, wanted))
    faults = [
        f"{quoted(names[0])} is only in {where}"
        + (f", as are {len(names) - 1:,} more" if len(names) > 2 else "")
        + (f", as is {quoted(names[1])}" if len(names) == 2 else "")
        for names, where in (
            ([name for name in wanted if spell(name) not in index_of], "the truth"),
            ([name for name in given if spell(name) not in known], quoted(file)),
        )
        if names
    ]
    if faults:
        raise MatrixError(
            f"--answers and --metric must name the same individuals, but {'; '.join(faults)}. "
            "Use the same names in both files, or no names and the same order."
        )
    return [index_of[spell(name)] for name in wanted]
