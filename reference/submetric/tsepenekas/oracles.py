"""Oracles: the only way in which an algorithm learns about similarity across groups."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import Protocol

from submetric._arguments import is_at_least, require_function
from submetric.tsepenekas.groups import Member
from submetric_spec.logic import Number


class Oracle(Protocol):
    def __call__(self, u: Member, v: Member, /) -> Number:
        """sigma, 0 or more, for two (group name, element) pairs of different groups.

        The smaller it is, the more alike they are.
        """


class CachingOracle:
    """Passes each pair on once, and keeps the answer in `answers`.

    If `symmetric`, a pair is the same either way round, and is asked in the order of `names`.

    >>> cached = CachingOracle(lambda u, v: u[1] + v[1], ["a", "b"], symmetric=True)
    >>> cached(("b", 2), ("a", 1)), cached(("a", 1), ("b", 2)), cached.answers
    (3, 3, {(('a', 1), ('b', 2)): 3})
    """

    def __init__(self, oracle: Oracle, names: Iterable[Hashable], *, symmetric: bool) -> None:
        require_function("oracle", oracle, "two (group name, element) pairs")
        self.answers: dict[tuple[Member, Member], Number] = {}
        self._oracle, self._symmetric = oracle, symmetric
        self._index = {name: index for index, name in enumerate(names)}

    def __call__(self, u: Member, v: Member, /) -> Number:
        pair = self.as_asked(u, v)
        if pair not in self.answers:
            answer = self._oracle(*pair)
            if not is_at_least(answer, 0):
                raise ValueError(
                    f"the oracle answered {answer!r} for {pair[0]!r} and {pair[1]!r}; "
                    "a similarity must be a finite number, 0 or more"
                )
            self.answers[pair] = answer
        return self.answers[pair]

    def as_asked(self, u: Member, v: Member) -> tuple[Member, Member]:
        """The two, in the order in which the oracle gets them."""
        first, second = self._index_of("u", u), self._index_of("v", v)
        if first == second:
            raise ValueError(f"u and v are both of the group {u[0]!r}; use its own metric")
        return (v, u) if self._symmetric and first > second else (u, v)

    def _index_of(self, argument: str, member: Member) -> int:
        with suppress(TypeError, ValueError, KeyError):
            name, _ = member
            return self._index[name]
        raise ValueError(
            f"{argument} must be a (group name, element) pair with a name from "
            f"{list(self._index)}, not {member!r}"
        )
