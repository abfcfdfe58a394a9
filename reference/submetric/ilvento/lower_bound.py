"""Metrics on which every algorithm needs many real queries. The construction is ours.

Individual 0 is the representative. The others are at distance 1 from each other, and from 1/2 up to
1 from the representative, which makes a metric. They form k groups of m. Group j starts at level j
and jumps to level j + 1 at a hidden position. Levels are more than 2 alpha apart, so labels within
alpha must locate every jump. A tiny rising offset fixes the order of all distances, so relative
queries say nothing about the jumps.
"""

from collections.abc import Sequence
from fractions import Fraction

from submetric.metrics import Pseudometric
from submetric_spec.ilvento.lower_bound import hidden_jumps
from submetric_spec.logic import Number


def hard_instance(size: int, alpha: Number, jumps: Sequence[int]) -> Pseudometric[int]:
    """The instance in which the first `jumps[j]` members of group j stay at the lower level.

    >>> metric = hard_instance(5, Fraction(1, 8), jumps=[2])
    >>> [float(metric(0, u)) for u in metric.individuals]
    [0.0, 0.525, 0.55, 0.95, 0.975]
    """
    groups, members = hidden_jumps(size, alpha)
    if len(jumps) != groups or not all(0 <= jump <= members for jump in jumps):
        raise ValueError(f"jumps must be {groups} numbers from 0 to {members}, not {jumps!r}")
    jump_at = tuple(jumps)
    step = (2 * Fraction(alpha) + Fraction(1, 2 * groups)) / 2
    offset = (Fraction(1, 2) - groups * step) / size

    def distance(u: int, v: int) -> Fraction:
        if u == v or 0 not in (u, v):
            return Fraction(u != v)
        group, member = divmod(u + v - 1, members)
        level = group + (member >= jump_at[group]) if group < groups else groups
        return Fraction(1, 2) + level * step + (u + v) * offset

    return Pseudometric(range(size), distance)


class Adversary:
    """An arbiter for individuals 0 to `size` - 1 that decides the jumps as late as it can.

    Run any algorithm against it, with 0 as the representative. Its answers are all true of
    `instance()`, and more than one instance fits them until it has answered
    `real_query_lower_bound(size, alpha)` real queries.

    >>> from submetric import CountingArbiter, learn_submetric
    >>> adversary = Adversary(257, Fraction(1, 8))
    >>> counted = CountingArbiter(adversary)
    >>> _ = learn_submetric(counted, range(257), [0], Fraction(1, 8))
    >>> adversary.is_settled(), counted.real_queries >= 9
    (True, True)
    """

    def __init__(self, size: int, alpha: Number) -> None:
        self._size, self._alpha = size, alpha
        groups, self._members = hidden_jumps(size, alpha)
        self._open = [range(self._members + 1)] * groups  # where each jump may still be
        self._any_instance = self.instance()

    def instance(self) -> Pseudometric[int]:
        """A metric that fits every answer so far."""
        return hard_instance(self._size, self._alpha, [options[0] for options in self._open])

    def is_settled(self) -> bool:
        """Whether only one instance fits the answers. Until then, any labels may be wrong."""
        return all(len(options) == 1 for options in self._open)

    def distance(self, a: int, b: int, /) -> Number:
        group, member = divmod(a + b - 1, self._members)
        may_reveal_a_jump = a != b and 0 in (a, b) and group < len(self._open)
        if may_reveal_a_jump:
            options = self._open[group]
            cut = max(0, member + 1 - options.start)
            self._open[group] = max(options[:cut], options[cut:], key=len)
        return self.instance()(a, b)

    def is_closer(self, a: int, b: int, c: int, /) -> bool:
        return self.is_closer_pair(a, b, a, c)

    def is_closer_pair(self, a: int, b: int, x: int, y: int, /) -> bool:
        return self._any_instance(a, b) < self._any_instance(x, y)
