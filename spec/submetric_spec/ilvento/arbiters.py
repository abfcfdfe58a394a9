"""The three kinds of query, and the only right answer to each in the exact model."""

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Distance, Number, T


def real_answer(metric: Distance[T], u: T, v: T) -> Number:
    """Definition 2."""
    return metric(u, v)


def triplet_answer(metric: Distance[T], a: T, b: T, c: T) -> bool:
    """Definition 3: is `b` strictly closer to `a` than `c` is?"""
    return metric(a, b) < metric(a, c)


def quad_answer(metric: Distance[T], a: T, b: T, x: T, y: T) -> bool:
    """Definition 11 with its pairs swapped: are `a` and `b` strictly closer than `x` and `y`?"""
    return metric(a, b) < metric(x, y)


_WRAPPERS = ("submetric.arbiters.CountingArbiter", "submetric.arbiters.CachingArbiter")

DEF_2 = Claim(
    id="ilvento.def-2",
    section="1.1",
    title="real-valued query",
    statement="Asked about u and v, the arbiter answers D(u, v) exactly.",
    code=("submetric.arbiters.ExactArbiter.distance", *_WRAPPERS),
    clauses=(
        Clause(
            "answers_the_distance",
            Subject.CODE,
            "The exact arbiter, with or without its wrappers, answers D(u, v), from 0 to 1 "
            "inclusive.",
        ),
    ),
)

DEF_3 = Claim(
    id="ilvento.def-3",
    section="1.1",
    title="triplet query",
    statement="Asked about a, b and c, the arbiter answers 1 if D(a, b) < D(a, c), and else 0.",
    code=("submetric.arbiters.ExactArbiter.is_closer", *_WRAPPERS),
    clauses=(
        Clause(
            "answers_yes_only_if_strictly_closer",
            Subject.CODE,
            "The exact arbiter, with or without its wrappers, and the spec's own answer both say "
            "yes when D(a, b) is just below D(a, c), and no when it is equal or just above.",
        ),
    ),
    note="A tie answers 0 either way round, so it takes two queries to detect one.",
)

DEF_11 = Claim(
    id="ilvento.def-11",
    section="3",
    title="quad query",
    statement="Asked about a, b, x and y, the arbiter answers 1 if D(a, b) > D(x, y), and else 0.",
    code=("submetric.arbiters.ExactArbiter.is_closer_pair", *_WRAPPERS),
    clauses=(
        Clause(
            "answers_yes_only_if_strictly_farther",
            Subject.CODE,
            "is_closer_pair(x, y, a, b), with or without its wrappers, and the spec's own answer "
            "both say yes when D(a, b) is just above D(x, y), and no at a tie and just below it.",
        ),
    ),
    note="Definition 11 answers 1 for farther, while Definitions 3 and 21 answer 1 for closer. "
    "Every relative query of ours asks whether the first is strictly closer, so the paper's "
    "QUAD(a, b, x, y) is our is_closer_pair(x, y, a, b).",
)
