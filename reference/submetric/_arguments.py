"""Checks of arguments, made before anyone is asked anything."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from numbers import Integral, Real
from typing import cast

from submetric_spec.logic import Number, T, absolute

#: What comparing raises for None, text, pandas.NA, an array or a Decimal's NaN.
NO_NUMBER = (TypeError, ValueError, ArithmeticError)


def is_at_least(value: Number, least: Number) -> bool:
    """Whether this is a finite number, `least` or more."""
    try:
        # A solver term cannot be compared with `inf`. Halving first keeps an int8 from overflowing.
        return bool((value >= least) & (value / 2 - 1 < value))
    except NO_NUMBER:
        return False


def is_finite(value: Number) -> bool:
    """Whether it is a number at all, and neither infinite nor NaN."""
    try:
        return is_at_least(absolute(value), 0)
    except NO_NUMBER:
        return False


def is_in_unit_interval(value: Number) -> bool:
    try:
        return bool(0 <= value <= 1)
    except NO_NUMBER:
        return False


def require_unit_interval(name: str, value: Number) -> None:
    if not is_in_unit_interval(value):
        raise ValueError(f"{name} must be from 0 to 1, not {value!r}")


def require_nonnegative(name: str, value: Number) -> None:
    if not is_at_least(value, 0):
        raise ValueError(f"{name} must be a finite number, 0 or more, not {value!r}")


def require_function(name: str, value: object, of: str) -> None:
    if not callable(value):
        raise TypeError(f"{name} must be a function of {of}, not {value!r}")


def exact_chance(name: str, value: Number) -> Number:
    """A probability above 0, as a fraction. A float is read as the decimal that it prints as."""
    with suppress(TypeError):
        if 0 < value <= 1:
            return Fraction(str(value)) if isinstance(value, Real) else value
    raise ValueError(f"{name} must be above 0 and at most 1, such as 0.1, not {value!r}")


def whole_number(name: str, value: object, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")
    return int(value)


def require_method(name: str, value: object, method: str, remedy: str) -> None:
    if not callable(getattr(value, method, None)):
        raise TypeError(f"{name} is a {type(value).__name__}, which has no {method}; {remedy}")


def require_precision(alpha_l: Number, alpha_h: Number) -> None:
    require_unit_interval("alpha_l", alpha_l)
    require_unit_interval("alpha_h", alpha_h)
    if not alpha_l < alpha_h:
        raise ValueError(
            f"alpha_l < alpha_h must hold, but they are {alpha_l} and {alpha_h}: a difference up "
            "to alpha_l must be called too close, and one of alpha_h or more must not"
        )


def precision_of(arbiter: object, *comparisons: str) -> tuple[Number, Number]:
    """The alpha_l and alpha_h of a relaxed arbiter, who must have these methods too."""
    remedy = (
        "give a RelaxedArbiter, such as a SimulatedArbiter; RecordingArbiter counts its queries"
    )
    for method in ("estimate", *comparisons):
        require_method("arbiter", arbiter, method, remedy)
    alpha_l, alpha_h = (
        getattr(arbiter, "alpha_l", "missing"),
        getattr(arbiter, "alpha_h", "missing"),
    )
    require_precision(cast(Number, alpha_l), cast(Number, alpha_h))
    return cast(Number, alpha_l), cast(Number, alpha_h)


def listed(name: str, members: Iterable[T]) -> list[T]:
    if isinstance(members, str):
        raise TypeError(f"{name} must be a collection, such as [{members!r}], not a string")
    return list(members)


def _counted(name: str, members: Iterable[T]) -> Counter[T]:
    everyone = listed(name, members)
    try:
        return Counter(everyone)
    except TypeError as error:
        raise TypeError(
            f"{name} must give hashable individuals ({error}); use tuples or row numbers"
        ) from None


def without_repeats(name: str, members: Iterable[T]) -> list[T]:
    return list(_counted(name, members))


def drawn(draw: Callable[[int], Sequence[T]], count: int) -> Sequence[T]:
    """Call `draw`, and refuse too small a sample, which would silently void the guarantee."""
    sample = draw(count)
    if len(sample) < count:
        raise ValueError(f"draw gave {len(sample)} individuals, not {count}; draw with replacement")
    return sample


def require_thresholds(thresholds: Sequence[Number]) -> None:
    rising = all(below < above for below, above in pairwise(thresholds))
    if not (len(thresholds) and rising and thresholds[0] == 0 and thresholds[-1] <= 1):
        raise ValueError(f"thresholds must rise from 0 to at most 1, not {thresholds!r}")


def require_spacing(thresholds: Sequence[Number], alpha_h: Number) -> None:
    require_thresholds(thresholds)
    for below, above in pairwise(thresholds):
        if not above - below > 2 * alpha_h:
            raise ValueError(
                f"thresholds must be more than 2 alpha_h = {2 * alpha_h} apart (Assumption 2), but "
                f"{below} and {above} are not; use fewer thresholds"
            )


def distinct(name: str, members: Iterable[T]) -> list[T]:
    """The members as a list, which must be non-empty and free of repeats."""
    counts = _counted(name, members)
    if not counts:
        raise ValueError(f"{name} is empty; give at least one")
    member, count = counts.most_common(1)[0]
    if count > 1:
        raise ValueError(f"{name} lists {member!r} {count} times; list each once")
    return list(counts)


def universe(individuals: Iterable[T], representatives: Iterable[T]) -> tuple[list[T], list[T]]:
    """The individuals and the representatives, who must be among them."""
    everyone = distinct("individuals", individuals)
    chosen = distinct("representatives", representatives)
    known = set(everyone)
    for representative in chosen:
        if representative not in known:
            raise ValueError(f"the representative {representative!r} is not among the individuals")
    return everyone, chosen
