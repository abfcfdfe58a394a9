"""The set cover problem that bounds the number of representatives."""

from submetric._answers import checked
from submetric._arguments import require_nonnegative
from submetric.tsepenekas.groups import Group, require_group
from submetric_spec.logic import Number, T


def smallest_cover(group: Group[T], radius: Number) -> tuple[T, ...]:
    """The fewest samples such that every sample is within `radius` of one of them.

    Tsepenekas and Brugere, Definition 8: at radius 4 epsilon their number is OPT. The problem is
    NP-hard. An integer program solves it, which can take long beyond a few hundred samples.

    >>> smallest_cover(Group([0, 1, 2, 5, 6, 7], lambda u, v: abs(u - v)), radius=1)
    (1, 6)
    """
    from scipy.optimize import milp  # slow to import

    require_group("group", group)
    require_nonnegative("radius", radius)
    samples = group.samples
    group = Group(samples, checked("the metric", group.metric))
    covers = [[1 if group.metric(c, x) <= radius else 0 for c in samples] for x in samples]
    for x, row in zip(samples, covers, strict=True):
        if not any(row):
            raise ValueError(f"metric must put {x!r} at distance 0 from itself")
    solution = milp(
        [1] * len(samples),
        constraints=(covers, 1, len(samples)),
        integrality=1,
        bounds=(0, 1),
        options={"mip_rel_gap": 0},
    )
    if not solution.success:
        raise RuntimeError(f"the integer program found no optimum: {solution.message}")
    return tuple(c for c, taken in zip(samples, solution.x, strict=True) if taken > 1 / 2)
