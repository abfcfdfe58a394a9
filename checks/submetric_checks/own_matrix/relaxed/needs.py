"""How imprecise a rater is: the least margin and alpha_H that make all of their answers legal.

The rater gives the numbers A where the truth is D. They call two pairs too close if their numbers
differ by at most a margin, and otherwise go by their numbers. For every two pairs p and q:

- A definite answer must be true by more than alpha_L. So the margin must be at least A(q) - A(p)
  whenever D(q) - D(p) <= alpha_L. No alpha_H can make up for a smaller margin.
- Too close must mean a true gap below alpha_H. So alpha_H must exceed D(q) - D(p) whenever the
  numbers are within the margin. A larger margin can only raise that.
- alpha_H must exceed the noise, |A(p) - D(p)|.
"""

from dataclasses import dataclass

import numpy as np

from submetric_checks.own_matrix.matrix import TOLERANCE, Floats


@dataclass(frozen=True)
class Need:
    """The least value of a parameter for the rater to be legal, and the query that forces it."""

    amount: float
    query: tuple[int, ...]


@dataclass(frozen=True)
class Needs:
    """`too_close` is the widest true gap called too close. It is None for too small a margin."""

    least_margin: Need
    noise: Need
    too_close: Need | None

    @property
    def alpha_h(self) -> Need | None:
        """What alpha_H must exceed, or None if no value is enough."""
        return self.too_close and max(self.noise, self.too_close, key=lambda need: need.amount)


def find_needs(truth: Floats, answers: Floats, alpha_l: float, margin: float | None) -> Needs:
    """It covers every query by sorting the pairs. If `margin` is None, the least is used."""
    asked_about = np.triu(np.ones_like(truth, np.bool_), 1)
    asked_about[0, 0] = True  # the algorithms compare with someone's distance from themselves
    cells, true, said = np.flatnonzero(asked_about), truth[asked_about], answers[asked_about]

    def need(amount: float, *pairs: int) -> Need:
        return Need(amount, tuple(u for p in pairs for u in divmod(int(cells[p]), len(truth))))

    errors = np.abs(said - true)
    noise = need(float(errors.max()), int(errors.argmax()))
    least = need(*_widest_rise(said, true, alpha_l + TOLERANCE))
    if margin is not None and margin < least.amount - TOLERANCE / 2:
        return Needs(least, noise, None)
    # The margin is large enough, so a pair whose number is lower by more than the margin is truly
    # closer. Such pairs cannot widen the gap, so only the upper side of the margin is applied.
    within = (least.amount if margin is None else margin) + TOLERANCE
    return Needs(least, noise, need(*_widest_rise(true, said, within)))


def _widest_rise(values: Floats, keys: Floats, within: float) -> tuple[float, int, int]:
    """The largest values[q] - values[p] with keys[q] - keys[p] <= `within`, and its p and q."""
    order = np.argsort(keys, kind="stable")
    keys, values = keys[order], values[order]
    ends = np.searchsorted(keys, keys + within, side="right")
    rises = np.maximum.accumulate(values)[ends - 1] - values
    p = int(rises.argmax())
    return float(rises[p]), int(order[p]), int(order[values[: ends[p]].argmax()])
