"""Groups, each with its own features and its own known metric."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias

from submetric._answers import checked
from submetric._arguments import exact_chance, require_function, require_method, without_repeats
from submetric_spec.logic import Distance, Number, T
from submetric_spec.tsepenekas.simple import sample_count


@dataclass(frozen=True, init=False)
class Group(Generic[T]):
    """The samples of one group, and the metric within it.

    Samples are any hashable values. Repeats are dropped, and the order is kept. The metric may
    exceed 1, and must also measure the unsampled elements that you will ask about.

    >>> Group([3, 1, 3], lambda u, v: abs(u - v)).samples
    (3, 1)
    """

    samples: tuple[T, ...]
    metric: Distance[T]

    def __init__(self, samples: Iterable[T], metric: Distance[T]) -> None:
        require_method("samples", samples, "__iter__", "give a list of the group's elements")
        require_function("metric", metric, "two elements of the group")
        object.__setattr__(self, "samples", tuple(without_repeats("samples", samples)))
        object.__setattr__(self, "metric", metric)
        if not self.samples:
            raise ValueError("samples is empty; give at least one")


#: Groups by name. Each may have its own type of element.
Groups: TypeAlias = Mapping[Any, Group[Any]]

#: A group's name and one of its elements. The same features may occur in several groups.
Member: TypeAlias = tuple[Hashable, Any]


def draw_group(draw: Callable[[int], Iterable[T]], metric: Distance[T], delta: Number) -> Group[T]:
    """A group with as many samples as the theorems need. `draw(n)` gives n independent draws.

    Tsepenekas and Brugere, Section 2.1: n is (1/delta) ln(1/delta^2), rounded up.

    >>> len(draw_group(range, lambda u, v: abs(u - v), delta=0.1).samples)
    47
    """
    require_function("draw", draw, "the number of draws")
    count = sample_count(exact_chance("delta", delta))
    drawn = list(draw(count))
    if len(drawn) != count:
        raise ValueError(f"draw({count}) must give {count} elements, not {len(drawn)}")
    return Group(drawn, metric)


def nearest_sample(group: Group[T], element: T) -> T:
    """pi(x): the sample that is nearest to the element. Ties go to the earliest.

    >>> nearest_sample(Group([4, 0, 9], lambda u, v: abs(u - v)), 2)
    4
    """
    require_group("group", group)
    metric = checked("the metric", group.metric)
    return min(group.samples, key=lambda sample: metric(element, sample))


def require_group(name: str, group: Group[Any]) -> None:
    require_method(name, group, "metric", "give a Group(samples, metric)")


def require_groups(groups: Groups) -> None:
    require_method("groups", groups, "items", "give a dict from each group's name to its Group")
    for name, group in groups.items():
        require_group(f"groups[{name!r}]", group)
    if len(groups) < 2:
        raise ValueError(f"groups must hold at least two groups, not {len(groups)}")
