"""Estimating an arbiter's errors, from the distances about which a question was repeated."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from submetric.ruler._likelihood import POINTS, TINY, Observation, Says, chance_of
from submetric.ruler.bounds import Array
from submetric.ruler.errors import Errors

_FLIPS = np.array([0.2, 0.5, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 30, 40]) / 100
_USUAL_FLIP = 0.1  # no flip up to this is ruled out, since a person may remember an answer
_RULED_OUT = 3  # a log-likelihood this far below the best


def estimate_errors(repeated: Sequence[Sequence[Observation]], assumed: Errors) -> Errors:
    """Repeated numbers give the noise, with `assumed` counted as two of them. Given that noise, the
    flip is the upper quartile of its posterior, since too low a value costs more than too high.

    Well-chosen questions are close calls, so a tossed coin can fit their answers better than the
    truth does under a uniform prior. It does not fit a repeat that agrees. So a large flip counts
    only if it explains the repeats, given the other answers.
    """
    numbers = [[each.value for each in group if each.says is Says.EQUALS] for group in repeated]
    squares = [float(np.var(given, ddof=1)) for given in numbers if len(given) > 1]
    noise = sqrt((sum(squares) + 2 * assumed.noise**2) / (len(squares) + 2))
    fit, fit_of_repeats = np.sum([_fits(group, noise, assumed.tie) for group in repeated], axis=0)
    fit[(_FLIPS > _USUAL_FLIP) & (fit_of_repeats < fit_of_repeats.max() - _RULED_OUT)] = -np.inf
    below = np.exp(fit - fit.max()).cumsum()
    return Errors(_FLIPS[below.searchsorted(0.75 * below[-1])].item(), noise, assumed.tie)


def _fits(observations: Sequence[Observation], noise: float, tie: float) -> tuple[Array, Array]:
    """Log-likelihoods of each flip: from all the answers, and from the repeats given the rest."""
    firsts, repeats = np.ones((2, len(_FLIPS), len(POINTS)))
    marks: set[tuple[int, ...]] = set()
    for observation in observations:
        mark, blur = observation.indices[1:2], noise * sqrt(observation.variances)
        joint = repeats if mark and mark in marks else firsts
        joint *= chance_of(observation.says, observation.value, POINTS, _FLIPS[:, None], blur, tie)
        marks.add(mark)
    of_all, of_firsts = np.log(np.mean([firsts * repeats, firsts], axis=2) + TINY)
    return of_all, of_all - of_firsts
