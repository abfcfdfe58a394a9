"""The findings' witnesses are the smallest."""

import re
from fractions import Fraction
from functools import partial

import pytest

from submetric_checks.engines.evidence import Kind
from submetric_checks.engines.kit import Explore, Verdict
from submetric_checks.engines.settings import Settings
from submetric_checks.ilvento import labelling, one_representative
from submetric_checks.ilvento.instances.cases import any_case, any_sorted_case
from submetric_checks.ilvento.judging.recording import RecordingArbiter
from submetric_checks.ilvento.printed import exact as printed
from submetric_spec.ilvento.findings import REAL_QUERY_COUNT
from submetric_spec.ilvento.labelling import real_query_bound
from submetric_spec.ilvento.lower_bound import real_query_lower_bound
from submetric_spec.ilvento.ordering import is_consistent_ordering
from submetric_spec.logic import all_of, implies

CONSTANTS = [1, 2, 4, 8]


FOR_ALGORITHM_4, FOR_ANY_ALGORITHM = (
    dict(zip(CONSTANTS, map(int, sizes), strict=True))
    for sizes in re.findall(r"is (\d+), (\d+), (\d+) or (\d+)", REAL_QUERY_COUNT.witness)
)


def breaks(count, constant, size, below_one_over_alpha):
    """For some alpha with 1/alpha just above that whole number."""
    return count > constant * below_one_over_alpha and 2**count > size**constant


@pytest.mark.parametrize("constant", CONSTANTS)
def test_no_smaller_universe_breaks_the_count_of_lemma_13(constant):
    smallest, _ = labelling.SMALLEST_BREACHES[constant]
    found = next(
        size
        for size in range(2, smallest + 1)
        for k in range(1, size // constant + 1)
        if breaks(real_query_bound(size, Fraction(1, k + 1)), constant, size, k)
    )
    assert found == smallest == FOR_ALGORITHM_4[constant]


@pytest.mark.parametrize("constant", CONSTANTS)
def test_no_smaller_construction_breaks_the_count_of_theorem_14(constant):
    """For each k the lower bound steps up at m = 2^j, and log2 N only grows in between."""
    found = min(
        size
        for k in range(1, 64)
        for size in (k * 2**j + 1 for j in range(48))
        if breaks(real_query_lower_bound(size, Fraction(1, 4 * k + 1)), constant, size, 4 * k)
    )
    smallest, _ = one_representative.SMALLEST_BREACHES[constant]
    assert found == smallest == FOR_ANY_ALGORITHM[constant]


def outline_labels_ties_alike(case, larger_half_first):
    f = printed.outline(
        RecordingArbiter(case.metric), case.individuals, case.alpha, larger_half_first
    )
    d = partial(case.metric, case.individuals[0])
    return all_of(implies(d(u) <= d(v), f[u] <= f[v]) for u in f for v in f)


def printed_insertion_sorts(case):
    (r,), arbiter = case.representatives, RecordingArbiter(case.metric)
    ordering = printed.triplet_ordering(arbiter, case.individuals, r, repair_search=True)
    return is_consistent_ordering(ordering, case.metric, r, case.individuals)


def printed_splitting_ends(case):
    arguments = RecordingArbiter(case.metric), case.individuals, case.alpha
    return printed.repeated_call(partial(printed.ordering_to_labels, *arguments)) is None


def printed_merge_ends(case):
    orderings = [case.ordering(r) for r in case.representatives]
    merge = partial(printed.merge_orderings, RecordingArbiter(case.metric), orderings)
    return printed.repeated_call(merge) is None


@pytest.mark.parametrize(
    ("holds", "instance", "smallest"),
    [
        (partial(outline_labels_ties_alike, larger_half_first=False), any_sorted_case, 4),
        (partial(outline_labels_ties_alike, larger_half_first=True), any_sorted_case, 4),
        (printed_insertion_sorts, any_case, 3),
        (printed_splitting_ends, any_sorted_case, 2),
        (printed_merge_ends, partial(any_case, most=2), 2),
    ],
)
def test_the_explorer_finds_no_smaller_witness_against_a_printed_algorithm(
    holds, instance, smallest
):
    evidence = Explore(lambda case: Verdict(holds(case)), instance, "", (5, 5)).run(Settings())
    assert evidence.kind is Kind.REFUTED
    assert f"at N = {smallest}," in evidence.account
