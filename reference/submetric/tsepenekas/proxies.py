"""What both algorithms share: asking about a few elements, who then stand in for everyone."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from itertools import permutations, product
from types import MappingProxyType
from typing import Any

from submetric.tsepenekas.groups import Groups, Member, nearest_sample
from submetric.tsepenekas.intervals import similarity_interval
from submetric.tsepenekas.oracles import CachingOracle, Oracle
from submetric_spec.logic import Number


class LearnedSimilarity:
    """f: call it on two (group name, element) pairs, for the oracle's answer about their proxies.

    `representatives` holds, by group, the samples that can be proxies. `answers` holds what the
    oracle has said so far, so its length is the number of queries. It can be pickled if the oracle
    and the metrics can.

    >>> from submetric.tsepenekas import Group, learn_from_samples
    >>> def gap(u, v):
    ...     return abs(u - v)
    >>> groups = {"a": Group([0, 10], gap), "b": Group([5], gap)}
    >>> learned = learn_from_samples(lambda u, v: u[1] + v[1], groups)
    >>> u, v = ("a", 8), ("b", 4)
    >>> learned(u, v), learned.proxies(u, v), learned.interval(u, v)
    (15, (('a', 10), ('b', 5)), (12, 14))
    """

    def __init__(
        self,
        groups: Groups,
        representatives: Mapping[Hashable, tuple[Any, ...]],
        proxy: Callable[[Member], Member],
        oracle: CachingOracle,
    ) -> None:
        self.representatives = representatives
        self._groups, self._proxy, self._oracle = groups, proxy, oracle

    @property
    def answers(self) -> Mapping[tuple[Member, Member], Number]:
        return MappingProxyType(self._oracle.answers)

    def __call__(self, u: Member, v: Member, /) -> Number:
        return self._oracle(*self.proxies(u, v))

    def __repr__(self) -> str:
        counts = {name: len(chosen) for name, chosen in self.representatives.items()}
        return f"<LearnedSimilarity: representatives {counts}, answers {len(self.answers)}>"

    def proxies(self, u: Member, v: Member, /) -> tuple[Member, Member]:
        """Who stands in for each. The error is at most the sum of the distances to them."""
        self._oracle.as_asked(u, v)  # raises unless they are in two different groups
        return self._proxy(u), self._proxy(v)

    def interval(self, u: Member, v: Member, /) -> tuple[Number, Number]:
        """Where sigma(u, v) must lie, by M1, M2 and every answer so far about these two groups.

        A lazy learner first asks about the proxies. The estimate itself may lie outside.
        """
        self(u, v)
        (first, x), (second, y) = self._oracle.as_asked(u, v)
        answers = {
            (a, b): answer
            for ((of_a, a), (of_b, b)), answer in self.answers.items()
            if (of_a, of_b) == (first, second)
        }
        metrics = self._groups[first].metric, self._groups[second].metric
        return similarity_interval(answers, *metrics, x, y)


def ask_about_proxies(
    oracle: Oracle,
    groups: Groups,
    assigned: Mapping[Hashable, Mapping[Any, Any]],
    *,
    lazy: bool,
    symmetric: bool,
) -> LearnedSimilarity:
    """`assigned` takes each sample of each group to the representative that stands in for it."""
    groups = dict(groups)
    cached = CachingOracle(oracle, groups, symmetric=symmetric)
    chosen = _representatives(groups, assigned)
    if not lazy:
        for first, second in permutations(groups, 2):
            for x, y in product(chosen[first], chosen[second]):
                cached((first, x), (second, y))
    return LearnedSimilarity(groups, chosen, partial(proxy_of, groups, assigned), cached)


def _representatives(
    groups: Groups, assigned: Mapping[Hashable, Mapping[Any, Any]]
) -> dict[Hashable, tuple[Any, ...]]:
    return {name: tuple(dict.fromkeys(assigned[name].values())) for name in groups}


def proxy_of(
    groups: Groups, assigned: Mapping[Hashable, Mapping[Any, Any]], member: Member
) -> Member:
    name, element = member
    return name, assigned[name][nearest_sample(groups[name], element)]
