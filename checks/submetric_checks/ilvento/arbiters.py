"""Definitions 2, 3 and 11."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from submetric import Arbiter, CachingArbiter, CountingArbiter, ExactArbiter, Pseudometric
from submetric_checks.engines.kit import Edit, Exhaust, Mutant, Stated, Trials, Verdict, checks
from submetric_checks.ilvento.instances.constants import HALF, TINY
from submetric_spec.ilvento import arbiters as spec
from submetric_spec.logic import Distance

Exact: TypeAlias = Callable[[Distance[str]], Arbiter[str]]
Wrapper: TypeAlias = Callable[[Arbiter[str]], Arbiter[str]]

_LINE = Pseudometric.on_line(
    {"a": 0, "b": HALF, "tie": HALF, "above": HALF + TINY, "below": HALF - TINY, "end": 1}
)


def _bare_and_wrapped(metric: Distance[str], exact: Exact, caching: Wrapper) -> list[Arbiter[str]]:
    return [exact(metric), CountingArbiter(exact(metric)), caching(exact(metric))]


def _every_query(
    exact: Exact,
    caching: Wrapper,
    triplet: Callable[..., bool] = spec.triplet_answer,
    quad: Callable[..., bool] = spec.quad_answer,
) -> Exhaust[Pseudometric[str]]:
    """One arbiter is asked everything, so that a cache which confuses two queries shows."""
    kinds = (
        ("distance", 2, spec.real_answer),
        ("is_closer", 3, triplet),
        ("is_closer_pair", 4, quad),
    )

    def metrics(size: int) -> Iterator[Pseudometric[str]]:
        for points in product([Fraction(0), Fraction(1, 3), Fraction(1)], repeat=size):
            yield Pseudometric.on_line(dict(zip("abcd", points, strict=False)))

    def judge(metric: Pseudometric[str]) -> Verdict:
        right = [
            (kind, query, answer(metric, *query))
            for kind, members, answer in kinds
            for query in product(metric.individuals, repeat=members)
        ]
        for queries in (right, right[::-1]):
            for arbiter in _bare_and_wrapped(metric, exact, caching):
                for kind, query, truth in queries * 2:
                    if (said := getattr(arbiter, kind)(*query)) != truth:
                        distances = {(u, v): metric(u, v) for u, v in product(query, repeat=2)}
                        return Verdict(False, query=query, answer=said, distances=distances)
        return Verdict(True)

    domain = "all queries of all kinds, forwards and backwards, on {} points placed at 0, 1/3 or 1"
    return Exhaust(judge, metrics, domain, (3, 4))


@checks(
    spec.DEF_2,
    Mutant(
        "never answers more than 0.99",
        exact=Edit("self.metric(a, b)", "min(self.metric(a, b), 0.99)", ExactArbiter.distance),
    ),
    Mutant(
        "the cache forgets the second member",
        caching=Edit("frozenset((a, b))", "frozenset((a,))", CachingArbiter.distance),
    ),
)
def answers_the_distance(exact: Exact = ExactArbiter, caching: Wrapper = CachingArbiter) -> Trials:
    def answers(u: str, v: str) -> set[object]:
        arbiters = _bare_and_wrapped(_LINE, exact, caching)
        return {spec.real_answer(_LINE, u, v), *(arbiter.distance(u, v) for arbiter in arbiters)}

    stated = {
        "0 for oneself": answers("b", "b") == {0},
        "0 for a twin": answers("b", "tie") == {0},
        "10^-30, unrounded": answers("b", "above") == {TINY},
        "1 for the two ends": answers("end", "a") == {1},
    }
    return [Stated(stated), _every_query(exact, caching)]


@checks(
    spec.DEF_3,
    Mutant("says yes at a tie", exact=Edit(" < ", " <= ", ExactArbiter.is_closer)),
    Mutant("the spec says yes at a tie", answer=Edit(" < ", " <= ")),
    Mutant(
        "the cache files a triplet as the opposite quad",
        caching=Edit(
            "(a, b)), frozenset((a, c)", "(a, c)), frozenset((a, b)", CachingArbiter.is_closer
        ),
    ),
)
def answers_yes_only_if_strictly_closer(
    exact: Exact = ExactArbiter,
    caching: Wrapper = CachingArbiter,
    answer: Callable[..., bool] = spec.triplet_answer,
) -> Trials:
    def answers(c: str) -> list[bool]:
        arbiters = _bare_and_wrapped(_LINE, exact, caching)
        return [answer(_LINE, "a", "b", c), *(each.is_closer("a", "b", c) for each in arbiters)]

    return [
        Stated(
            true={"b is closer than c by 10^-30": all(answers("above"))},
            false={"b ties with c": any(answers("tie")), "b is farther": any(answers("below"))},
        ),
        _every_query(exact, caching, triplet=answer),
    ]


@checks(
    spec.DEF_11,
    Mutant("says yes at a tie", exact=Edit(" < ", " <= ", ExactArbiter.is_closer_pair)),
    Mutant("the spec has the polarity reversed", answer=Edit(" < ", " > ")),
)
def answers_yes_only_if_strictly_farther(
    exact: Exact = ExactArbiter, answer: Callable[..., bool] = spec.quad_answer
) -> Trials:
    def answers(b: str) -> list[bool]:
        query = "tie", "end", "a", b  # the first pair is 1/2 apart
        arbiters = _bare_and_wrapped(_LINE, exact, CachingArbiter)
        return [answer(_LINE, *query), *(each.is_closer_pair(*query) for each in arbiters)]

    return [
        Stated(
            true={"(a, b) is farther apart than (x, y) by 10^-30": all(answers("above"))},
            false={"the pairs tie": any(answers("b")), "(a, b) is closer": any(answers("below"))},
        ),
        _every_query(exact, CachingArbiter, quad=answer),
    ]
