"""Finite distributions, held exactly."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import inf

from submetric._arguments import distinct
from submetric_spec.logic import Number, T


def exact_distribution(
    individuals: Iterable[T], weights: Mapping[T, Number] | None
) -> dict[T, Fraction]:
    """Each individual's probability: uniform, or in proportion to `weights`.

    A float is read as the decimal that it prints as, so that ten weights of 0.1 add up to 1.

    >>> exact_distribution(["a", "b"], {"a": 0.1, "b": 0.2})
    {'a': Fraction(1, 3), 'b': Fraction(2, 3)}
    """
    weight = {}
    for u in distinct("individuals", individuals):
        if weights is not None and u not in weights:
            raise ValueError(f"weights has no entry for {u!r}; give one for each individual")
        value = 1 if weights is None else weights[u]
        if not 0 <= value < inf:
            raise ValueError(f"weights must be finite and at least 0, not {value!r} for {u!r}")
        weight[u] = Fraction(str(value))
    total = sum(weight.values())
    if total == 0:
        raise ValueError("weights are all 0; give some individual a positive weight")
    return {u: value / total for u, value in weight.items()}
