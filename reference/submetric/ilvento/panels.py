"""Several arbiters, who need not agree. Ilvento, sections 8.3 and 8.4."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic

from submetric._answers import refusing_nan
from submetric._arguments import require_method
from submetric_spec.logic import Distance, Number, T


def minmerge(submetrics: Iterable[Distance[T]]) -> Distance[T]:
    """The smallest of the submetrics at each pair, so that no arbiter finds it too large.

    The result need not obey the triangle inequality.

    >>> minmerge([lambda u, v: 0.25, lambda u, v: 0.5])("a", "b")
    0.25
    """
    parts = list(submetrics)
    if not parts:
        raise ValueError("submetrics is empty; give at least one")
    if not all(map(callable, parts)):
        raise TypeError("submetrics must hold functions of a pair; Panel takes them by name")
    parts = list(map(refusing_nan, parts))
    return lambda u, v: min(part(u, v) for part in parts)


@dataclass(frozen=True)
class Panel(Generic[T]):
    """The minmerge of what was learned from each arbiter, kept apart under that arbiter's name.

    It holds no arbiter, so a change of members asks nobody anything.

    >>> panel = Panel({"first": lambda u, v: 0.5}).adding("second", lambda u, v: 0.25)
    >>> panel("a", "b"), panel.without("second")("a", "b")
    (0.25, 0.5)
    """

    submetrics: Mapping[Hashable, Distance[T]]

    def __post_init__(self) -> None:
        require_method("submetrics", self.submetrics, "items", "give {name: submetric}")
        object.__setattr__(self, "submetrics", dict(self.submetrics))
        if not self.submetrics:
            raise ValueError("a panel needs at least one submetric")
        for name, submetric in self.submetrics.items():
            if not callable(submetric):
                raise TypeError(f"{name!r} must have a submetric, such as learn_submetric returns")

    def __call__(self, u: T, v: T) -> Number:
        return minmerge(self.submetrics.values())(u, v)

    def adding(self, name: Hashable, submetric: Distance[T]) -> "Panel[T]":
        """A new panel, with one more member."""
        if name in self.submetrics:
            raise ValueError(f"{name!r} is on the panel already; use another name, or `without`")
        return Panel({**self.submetrics, name: submetric})

    def without(self, name: Hashable) -> "Panel[T]":
        """A new panel, with one member fewer."""
        if name not in self.submetrics:
            raise KeyError(f"{name!r} is not on the panel, which has {list(self.submetrics)}")
        return Panel({other: part for other, part in self.submetrics.items() if other != name})
