"""Choosing representatives greedily, and vetting (testing) the candidates by quad queries."""

from collections.abc import Collection
from itertools import combinations

from submetric_spec.claims import Claim, Clause, Role, Subject
from submetric_spec.logic import Distance, Number, T, all_of


def is_separated(metric: Distance[T], representatives: Collection[T], gamma: Number) -> bool:
    """Any two are more than `gamma` apart, so no (gamma / 2)-net for them has fewer members."""
    return all_of(metric(r, s) > gamma for r, s in combinations(representatives, 2))


def vetting_query_bound(size: int, chosen: int, candidates: int, probes: int) -> int:
    """Our bound on quad queries. Before choice k + 1, at most `size` - k are uncovered.

    >>> vetting_query_bound(100, chosen=5, candidates=4, probes=4)
    80
    """
    return sum(min(candidates, size - k) * min(probes, size - k - 1) for k in range(chosen))


REMARK_1 = Claim(
    id="ilvento.remark-1",
    section="6.4.2",
    title="greedy choice of representatives",
    statement="A net for a fixed sample can be built greedily. The distances known so far may "
    "mislead the choice, and quad queries against a pair about gamma apart can correct it.",
    uses=("ilvento.def-6", "ilvento.def-11", "ilvento.alg-1", "ilvento.thm-14"),
    code=("submetric.ilvento.greedy.greedy_net",),
    clauses=(
        Clause(
            "covers_within_gamma_plus_alpha",
            Subject.CODE,
            "With labels rounded by alpha, greedy_net gives a (gamma + alpha)-net for everyone "
            "except those that it reports as uncovered, who are more than gamma from every "
            "representative. It leaves someone out only once it has chosen at_most "
            "representatives. Its labels are rounded down by at most alpha.",
        ),
        Clause(
            "chooses_nobody_within_gamma_of_another",
            Subject.CODE,
            "Any two of its representatives are more than gamma apart.",
        ),
        Clause(
            "asks_few_questions",
            Subject.CODE,
            "For each representative it asks at most the real and triplet queries of Theorem 14. "
            "To vet a candidate, it spends one quad query, called a probe, on each of a few "
            "supposed neighbours. So each choice takes at most candidates times probes quad "
            "queries, and fewer when few individuals are still uncovered.",
        ),
        Clause(
            "full_vetting_finds_the_best_candidate",
            Subject.CODE,
            "Suppose that it probes every supposed neighbour of every candidate, against a pair "
            "exactly gamma apart. Then no candidate has more uncovered individuals within gamma "
            "than the one that it chooses.",
        ),
        Clause(
            "chooses_by_its_stated_rule",
            Subject.CODE,
            "A candidate's supposed neighbours are the uncovered individuals whose labels are all "
            "within gamma + alpha of its own. Of the candidates that have the most, 4 by default, "
            "it takes the first with the most estimated neighbours. For that it probes the first "
            "few of each, 4 by default, and asks no other quad query.",
        ),
        Clause(
            "vetting_corrects_a_misleading_view",
            Subject.CODE,
            "On a stated instance, where it must find its own pair about gamma apart, the second "
            "representative covers only itself without vetting, and a whole cluster with vetting.",
        ),
        Clause(
            "prefers_the_larger_group",
            Subject.CODE,
            "On stated instances it takes the candidate with the most estimated neighbours: the "
            "number of supposed neighbours, times the fraction of the probed ones that were near.",
            role=Role.EXAMPLE,
        ),
    ),
    obstacle="greedy_net sorts by a key, and in each turn rebuilds a dict of filtered lists. The "
    "prover has no model of that sort, and the loop has no invariant yet. One clause of the "
    "statement also says only that some instance exists, and is shown by running it.",
    note="The remark states no algorithm and no bound, so both are ours. The result is a gamma-net "
    "for exact labels, but need not be for rounded ones: the first clause has a mutant that "
    "promises a gamma-net, and refutes it. The cover is of the sample, and nothing is claimed "
    "about how near partial vetting comes to the best choice.",
)
