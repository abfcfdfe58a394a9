"""Algorithm 1: clustering the samples, so that only representatives are asked about."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations

from submetric_spec.claims import Claim, Clause, Subject
from submetric_spec.logic import Distance, Number, T, all_of, any_of, negation

#: The dilation factor of Algorithm 1, whose balls H have radius 8 epsilon.
DILATION = 8


def balls_meet(metric: Distance[T], among: Collection[T], u: T, v: T, radius: Number) -> bool:
    """Whether some element of `among` is within the radius of both u and v."""
    return any_of((metric(u, z) <= radius) & (metric(v, z) <= radius) for z in among)


def is_clustering(
    metric: Distance[T],
    samples: Collection[T],
    radius: Number,
    picked: Sequence[T],
    assigned: Mapping[T, T],
) -> bool:
    """Each sample, picked or not, is assigned to the first of `picked` whose ball meets its own."""
    if set(assigned) != set(samples) or set(assigned.values()) != set(picked):
        return False
    return all_of(assigned[x] == x for x in picked) & all_of(
        balls_meet(metric, samples, u, x, radius)
        & all_of(
            negation(balls_meet(metric, samples, u, earlier, radius))
            for earlier in picked[: picked.index(x)]
        )
        for u, x in assigned.items()
    )


def is_near_and_spread(metric: Distance[T], assigned: Mapping[T, T], radius: Number) -> bool:
    """Samples are within twice the radius of their representatives, who are over a radius apart."""
    chosen = dict.fromkeys(assigned.values())
    return all_of(metric(u, x) <= 2 * radius for u, x in assigned.items()) & all_of(
        metric(x, z) > radius for x, z in combinations(chosen, 2)
    )


CLUSTER = "submetric.tsepenekas.clustering.cluster_samples"
QUERY_OPT = "submetric.tsepenekas.clustering.learn_from_representatives"

ALG_1 = Claim(
    id="tsepenekas.alg-1",
    section="2.2",
    later_number="Algorithm 1, CLUSTER",
    title="QueryOpt-Alg",
    statement="Let H_x be the samples within 8 epsilon of x. While a sample is unassigned, pick "
    "any such x as a representative, and assign to it each unassigned sample whose H meets H_x. "
    "Ask about every pair of representatives across groups. Estimate sigma(x, y) by the answer for "
    "the representatives of the samples nearest to x and to y.",
    uses=("tsepenekas.def-model",),
    code=(CLUSTER, QUERY_OPT),
    clauses=(
        Clause(
            "clusters_as_printed_in_every_order",
            Subject.CODE,
            "At any radius, and whichever unassigned sample is picked each time, every sample goes "
            "to the first representative whose ball meets its own. It is then within twice the "
            "radius of its representative, and representatives are more than the radius apart.",
        ),
        Clause(
            "picks_the_earliest_by_default",
            Subject.CODE,
            "If the caller gives no order of picking, the clustering has the same properties, and "
            "each representative is the earliest unassigned sample.",
        ),
        Clause(
            "answers_with_the_representatives",
            Subject.CODE,
            "By default the radius is 8 epsilon. An element's proxy is the representative of a "
            "nearest sample, where representatives are picked in the caller's order. The estimate "
            "is sigma at the two proxies.",
        ),
        Clause(
            "asks_each_pair_of_representatives_once",
            Subject.CODE,
            "It asks once about each ordered pair of representatives across groups, and about "
            "nothing else. If sigma is symmetric, it asks about each pair in one order only. With "
            "lazy=True it asks nothing at first.",
        ),
    ),
)
