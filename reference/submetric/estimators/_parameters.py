"""Checks of the estimator's parameters, made before anyone is asked anything."""

from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from submetric._arguments import distinct, require_spacing, require_thresholds, whole_number
from submetric.estimators._tables import plain
from submetric.ilvento.voting import remap_thresholds
from submetric.planning import even_thresholds
from submetric.ruler import Errors
from submetric_spec.ilvento.relaxed_learning import vote_error
from submetric_spec.logic import Number

#: How far a gap may exceed alpha, so that thresholds from `numpy.linspace` pass.
TOLERANCE = 1e-12


def thresholds_and_values(
    alpha: Number, thresholds: Iterable[Number] | None, remap: bool
) -> tuple[list[Number], list[float]]:
    """The thresholds to learn, and the distance that a vote for each stands for.

    Thresholds stay fractions if the user gave fractions, and are otherwise floats, so that an
    answer of 0.3 lands on the threshold 0.3.
    """
    even = even_thresholds(alpha)
    if not isinstance(remap, bool | np.bool_):
        raise ValueError(f"remap must be True or False, not {remap!r}")
    if thresholds is None:
        values = [float(t) for t in even]
        return list(even if isinstance(alpha, Fraction) else values), values
    try:
        given = [t if isinstance(t, Fraction) else float(t) for t in thresholds]
    except (TypeError, ValueError):
        given = []
    if len(given) < 2:
        raise ValueError(
            f"thresholds must list two or more numbers, such as [0, 0.1, 0.2], not {thresholds!r}"
        )
    require_thresholds(given)
    if remap:
        return given, [float(value) for value in remap_thresholds(given, float(alpha))]
    widest = float(max(above - below for below, above in pairwise(given)))
    if widest > alpha + TOLERANCE:
        raise ValueError(
            f"thresholds has a gap of {widest:g}, which could overestimate by more than "
            f"alpha={alpha}; add thresholds, raise alpha, or set remap=True"
        )
    return given, [float(t) for t in given]


def uses_ruler(labelling: object, errors: object) -> bool:
    if not (isinstance(labelling, str) and labelling in ("sort", "ruler")):
        raise ValueError(f"labelling must be 'sort' or 'ruler', not {labelling!r}")
    if not isinstance(errors, Errors | None):
        raise TypeError(
            f"errors must be such as submetric.ruler.Errors(flip=0.05), or None, not {errors!r}"
        )
    if errors is not None and labelling == "sort":
        raise ValueError("sorting trusts every answer, so errors needs labelling='ruler'")
    return labelling == "ruler"


def require_room_for_noise(
    thresholds: Sequence[Number], alpha_h: Number, *, are_default: bool
) -> None:
    """`require_spacing`, with the remedy in terms of the parameter that set the thresholds."""
    try:
        require_spacing(thresholds, alpha_h)
    except ValueError:
        if not are_default:
            raise
        remedy = "raise alpha above that" if 2 * alpha_h < 1 else "it needs an alpha_h below 0.5"
        raise ValueError(
            f"thresholds must be more than 2 alpha_h = {float(2 * alpha_h):g} apart for this "
            f"arbiter (Assumption 2), but they are the multiples of alpha = "
            f"{float(thresholds[1]):g}; {remedy}"
        ) from None


def error_bound(values: Sequence[float], alpha: Number, alpha_h: Number | None) -> float:
    """The most by which a pair is overestimated, where the classifiers are right.

    The nearer member of a pair loses less than one step by rounding down, and remapping only
    shortens steps. The gap from the top threshold to 1 does not count, as nobody is voted higher.

    >>> error_bound([0, 0.125, 0.375], 0.5, None), error_bound([0, 0.125, 0.375], 0.5, 1 / 64)
    (0.25, 0.375)
    """
    step = max((above - below for below, above in pairwise(values)), default=0)
    if abs(step - alpha) <= TOLERANCE:
        step = float(alpha)
    return float(step if alpha_h is None else vote_error(step, alpha_h))


def choose_rows(
    names: Sequence[Hashable],
    representatives: int | Iterable[Hashable],
    max_samples: int | None,
    seed: int,
) -> tuple[list[int], list[int]]:
    """The positions of the representatives and of the sample.

    They come from opposite ends of one shuffle. So they overlap only if X is too short for both,
    and raising either number keeps those who were chosen before.
    """
    if len(names) < 2:
        raise ValueError("X has 1 sample, and distances need two or more; give more rows")
    size = len(names) if max_samples is None else whole_number("max_samples", max_samples, 2)
    shuffled: list[int] = np.random.default_rng(seed).permutation(len(names)).tolist()
    sample = sorted(shuffled[-size:])
    if isinstance(representatives, Iterable):
        return _positions(names, distinct("representatives", plain(representatives))), sample
    count = whole_number("representatives, unless it is a list of names,", representatives, 1)
    if count > len(names):
        raise ValueError(
            f"representatives is {count}, but X has {len(names)} rows; ask for at most that many"
        )
    return shuffled[:count], sample


def _positions(names: Sequence[Hashable], chosen: Sequence[Hashable]) -> list[int]:
    position = {name: index for index, name in enumerate(names)}
    for name in chosen:
        if name not in position:
            raise ValueError(
                f"representatives lists {name!r}, which names no row of X; use the names that the "
                f"arbiter knows, such as {names[0]!r}"
            )
    return [position[name] for name in chosen]
