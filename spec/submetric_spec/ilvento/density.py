"""Density and diffusion: how closely a distribution is packed, and how far it is spread."""

from collections.abc import Callable, Mapping
from itertools import product

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Distance, Number, T


def weight_of(distribution: Mapping[T, Number], event: Callable[[T], bool]) -> Number:
    """The probability of an event. It multiplies by truth values, so a solver need not branch."""
    return sum(distribution[u] * event(u) for u in distribution)


def weight_of_pairs(distribution: Mapping[T, Number], event: Callable[[T, T], bool]) -> Number:
    """The probability of an event about two independent draws."""
    pairs = product(distribution, repeat=2)
    return sum(distribution[u] * distribution[v] * event(u, v) for u, v in pairs)


def ball_weight(
    metric: Distance[T], distribution: Mapping[T, Number], centre: T, gamma: Number
) -> Number:
    """The weight within `gamma` of `centre`, the boundary included."""
    return weight_of(distribution, lambda v: metric(centre, v) <= gamma)


def is_dense(
    metric: Distance[T], distribution: Mapping[T, Number], gamma: Number, a: Number, b: Number
) -> bool:
    """Definition 7: individuals of weight at least `a` each have weight `b` within `gamma`."""
    return a <= weight_of(distribution, lambda u: ball_weight(metric, distribution, u, gamma) >= b)


def is_diffuse(
    metric: Distance[T], distribution: Mapping[T, Number], p: Number, zeta: Number
) -> bool:
    """Definition 8: pairs that are at least `zeta` apart have weight at least `p`."""
    return p <= weight_of_pairs(distribution, lambda u, v: metric(u, v) >= zeta)


ONE_ORDER = (
    "That the order of the draws does not matter: each sample is run in one order only. The bounds "
    "are computed in floating point."
)

DEF_7 = Claim(
    id="ilvento.def-7",
    section="1.5",
    title="(gamma, a, b)-dense",
    statement="D is (gamma, a, b)-dense for a distribution if there is a set of weight at least a, "
    "each of whose members has weight at least b within gamma of it.",
    code=(
        "submetric_spec.ilvento.density.is_dense",
        "submetric.ilvento.density.dense_weight",
        "submetric.confidence.estimate_density",
    ),
    clauses=(
        Clause(
            "accepts_up_to_gamma_a_and_b",
            Subject.CODE,
            "The predicate accepts a neighbour at exactly gamma and weights of exactly a and b. "
            "It rejects a little less gamma, or a little more of either weight.",
        ),
        Clause(
            "measures_the_largest_a",
            Subject.CODE,
            "dense_weight returns the largest a that the predicate accepts.",
        ),
        Clause(
            "bounds_the_largest_a_from_a_sample",
            Subject.CODE,
            "The interval of estimate_density misses that a with probability at most delta, from "
            "exact or rounded distances. On a stated sample of 400, in which no neighbourhood has "
            "a weight near b, it is no wider than Hoeffding's interval at delta / 2.",
            unchecked=ONE_ORDER + " The union bound over the tests of whether each draw is dense.",
        ),
    ),
    note='The text asks for a set "with weight a". We take that as at least a; every use of the '
    "definition then has a weaker premise, and so covers the other reading.",
)

DEF_8 = Claim(
    id="ilvento.def-8",
    section="1.5",
    title="(p, zeta)-diffuse",
    statement="D is (p, zeta)-diffuse for a distribution if two independent draws are at least "
    "zeta apart with probability at least p.",
    code=(
        "submetric_spec.ilvento.density.is_diffuse",
        "submetric.ilvento.density.diffuse_weight",
        "submetric.confidence.estimate_diffusion",
    ),
    clauses=(
        Clause(
            "accepts_up_to_p_and_zeta",
            Subject.CODE,
            "The predicate accepts a pair at exactly zeta and a weight of exactly p, and rejects "
            "a little more of either. It counts ordered pairs, drawn with replacement.",
        ),
        Clause(
            "measures_the_largest_p",
            Subject.CODE,
            "diffuse_weight returns the largest p that the predicate accepts.",
        ),
        Clause(
            "bounds_the_largest_p_from_a_sample",
            Subject.CODE,
            "The interval of estimate_diffusion misses that p with probability at most delta, from "
            "exact or rounded distances. From exact ones it is no wider than Hoeffding's interval "
            "for n // 2 draws.",
            unchecked=ONE_ORDER,
        ),
    ),
    note="This is the definition's formula, which the text gives as the meaning of its words.",
)
