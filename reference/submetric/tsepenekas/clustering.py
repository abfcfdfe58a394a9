"""QueryOpt-Alg, which the NeurIPS version calls CLUSTER."""

from collections.abc import Callable, Sequence
from typing import Any

from submetric._answers import checked, is_among
from submetric._arguments import require_function, require_nonnegative
from submetric.tsepenekas.groups import Group, Groups, require_group, require_groups
from submetric.tsepenekas.oracles import Oracle
from submetric.tsepenekas.proxies import LearnedSimilarity, ask_about_proxies
from submetric_spec.logic import Number, T, any_of


def cluster_samples(
    group: Group[T], radius: Number, *, pick: Callable[[Sequence[T]], T] | None = None
) -> dict[T, T]:
    """r: each sample's representative, cluster by cluster in the order picked.

    Tsepenekas and Brugere, Algorithm 1, lines 2 to 11; `radius` is the dilation times epsilon. A
    representative takes each unassigned sample whose ball shares a sample with its own. `pick`
    chooses it from the unassigned samples, and by default takes the earliest.

    >>> cluster_samples(Group([0, 2, 4, 7], lambda u, v: abs(u - v)), radius=2)
    {0: 0, 2: 0, 4: 0, 7: 7}
    """
    require_group("group", group)
    require_nonnegative("radius", radius)
    if pick is not None:
        require_function("pick", pick, "the unassigned samples, such as min")
    metric, unassigned = checked("the metric", group.metric), group.samples
    assigned: dict[T, T] = {}
    while unassigned:
        x = unassigned[0] if pick is None else pick(unassigned)
        if not is_among(x, unassigned):
            raise ValueError(f"pick must return one of the samples that it is given, not {x!r}")
        if not metric(x, x) <= radius:  # or x would never be assigned
            raise ValueError(f"metric must put {x!r} at distance 0 from itself, not {metric(x, x)}")
        ball = [z for z in group.samples if metric(x, z) <= radius]
        assigned |= {u: x for u in unassigned if any_of(metric(u, z) <= radius for z in ball)}
        unassigned = tuple(u for u in unassigned if u not in assigned)
    return assigned


def learn_from_representatives(
    oracle: Oracle,
    groups: Groups,
    epsilon: Number,
    *,
    dilation: Number = 8,
    pick: Callable[[Sequence[Any]], Any] | None = None,
    lazy: bool = False,
    symmetric: bool = True,
) -> LearnedSimilarity:
    """Cluster each group's samples, and ask only about pairs of representatives.

    Tsepenekas and Brugere, Algorithm 1. An element's proxy is the representative of its nearest
    sample. The theory's dilation is 8 and the experiments' is 2. The error is bounded for any
    dilation, and the number of representatives for a dilation of 1 or more. `pick` is as for
    `cluster_samples`, and `lazy` and `symmetric` as for `learn_from_samples`.

    >>> group = Group([0, 2, 4, 7], lambda u, v: abs(u - v))
    >>> groups = {"a": group, "b": group}
    >>> learned = learn_from_representatives(lambda u, v: u[1] + v[1], groups, 1, dilation=2)
    >>> learned(("a", 5), ("b", 8)), learned.representatives["a"], len(learned.answers)
    (7, (0, 7), 4)
    """
    require_groups(groups)
    require_nonnegative("epsilon", epsilon)
    require_nonnegative("dilation", dilation)
    radius = dilation * epsilon
    assigned = {name: cluster_samples(group, radius, pick=pick) for name, group in groups.items()}
    return ask_about_proxies(oracle, groups, assigned, lazy=lazy, symmetric=symmetric)
