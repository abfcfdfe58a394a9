"""What the claims across groups rest on: their numbers, witnesses, instances and arithmetic."""

from dataclasses import replace
from decimal import Decimal, localcontext
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from typer.testing import CliRunner

from submetric.tsepenekas import learn_from_samples, rare_mass, satisfies_m1, satisfies_m2
from submetric_app.cli.app import app
from submetric_checks.engines.checker import REGISTERED
from submetric_checks.engines.evidence import Kind
from submetric_checks.engines.kit import Explore, Prove, Sample
from submetric_checks.engines.settings import Settings
from submetric_checks.experiments import oracles
from submetric_checks.suite.running import find_check, run_clause
from submetric_checks.suite.selection import select
from submetric_checks.tsepenekas import dense_pairs, learners, random_draws, trees
from submetric_spec.catalogue import all_claims
from submetric_spec.claims import Expected
from submetric_spec.papers import TSEPENEKAS
from submetric_spec.tsepenekas.groups import is_group_metric
from submetric_spec.tsepenekas.norms import (
    cubed_l3,
    is_within_cube_roots,
    is_within_square_roots,
    squared_euclidean,
)
from submetric_spec.tsepenekas.simple import sample_count

CLAIMS = {c.id.partition(".")[2]: c for c in all_claims().values() if c.paper == TSEPENEKAS}
INSTANCES = [
    *(trees.path_with_leaves(dilation) for dilation in (0, 0.5, 2, 8)),
    trees.barely_dense(5),
    trees.with_rare_mass(trees.path_with_leaves(0.5), Fraction(1, 5), Fraction(0)),
    trees.with_rare_mass(trees.path_with_leaves(2), Fraction(0), Fraction(1, 5)),
    random_draws.FIRST_RARE,
    random_draws.SECOND_RARE,
    random_draws.BOTH_RARE,
    random_draws.CROWDED,
]


def test_each_claim_has_its_number_in_the_later_version():
    first = "thm-1 thm-2 thm-3 thm-4 obs-5 thm-6 thm-7 def-8 lemma-9 lemma-10 remark-11 cor-12"
    later = [CLAIMS[name].later_number.split()[1] for name in first.split()]
    assert later == ["2.1", "2.3", "2.4", "2.5", *(f"4.{number}" for number in range(1, 9))]
    assert [name for name, claim in CLAIMS.items() if not claim.later_number] == ["sec-3"]
    shown = CliRunner().invoke(app, ["show", "tsepenekas.def-pac", "--jobs", "1"]).stdout
    assert f"later Section 2 in {TSEPENEKAS.later_version}" in " ".join(shown.split())


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Theorem 4.2", "thm-6"),
        ("tsepenekas.lemma-4.6", "lemma-10"),
        ("Observation 4.1", "obs-5"),
        ("Observation 5", "obs-5"),
        ("NAIVE", "alg-simple"),
    ],
)
def test_a_claim_is_found_by_its_later_number(typed, name):
    assert select([typed]) == [CLAIMS[name]]


@pytest.mark.parametrize(
    ("name", "clause", "engine"),
    [
        ("thm-6", "proxies_cost_at_most_their_distances", Prove),
        ("thm-7", "near_samples_cost_at_most_the_tolerance", Prove),
        ("remark-11", "the_tolerance_grows_with_the_factor", Prove),
        ("alg-1", "clusters_as_printed_in_every_order", Explore),
    ],
)
def test_the_main_steps_meet_a_symbolic_engine(name, clause, engine):
    trial, *_ = find_check(CLAIMS[name].id, clause).checker()
    assert isinstance(trial, engine)


def test_no_accuracy_or_query_bound_is_near_one():
    assert find_check("tsepenekas.thm-1", "seldom_errs_beyond_the_sharper_tolerance")
    ids = {claim.id for name, claim in CLAIMS.items() if name not in ("thm-2", "thm-4")}
    trials = [t for (i, _), check in REGISTERED.items() if i in ids for t in check.checker()]
    bounds = [trial.bound for trial in trials if isinstance(trial, Sample)]
    assert bounds
    assert max(bounds) < 0.42


def refutes(name, clause, **changes):
    trials = find_check(CLAIMS[name].id, clause).checker(**changes)
    return any(trial.run(Settings()).kind is Kind.REFUTED for trial in trials)


@pytest.mark.parametrize(
    ("name", "clause", "tolerance"),
    [
        ("thm-6", "seldom_errs_beyond_the_published_tolerance", "published"),
        ("thm-6", "most_samples_serve_every_dense_pair", "published"),
        ("thm-7", "seldom_errs_beyond_the_published_tolerance", "published"),
        ("thm-1", "seldom_errs_beyond_the_sharper_tolerance", "sharper"),
        ("thm-3", "seldom_errs_beyond_the_sharper_tolerance", "sharper"),
        ("remark-11", "seldom_errs_beyond_the_sharper_tolerance", "sharper"),
    ],
)
def test_no_tolerance_and_a_constant_estimate_fail_each_accuracy_clause(name, clause, tolerance):
    assert refutes(name, clause, **{tolerance: lambda *_: 0})
    assert refutes(name, clause, learn=lambda *_, **__: lambda u, v: 0)
    assert refutes(name, clause, learn=lambda *_, **__: lambda u, v: 1)


def test_asking_about_every_sample_fails_the_mean_number_of_queries():
    def asks_everything(oracle, groups, epsilon):
        return learn_from_samples(oracle, groups)

    assert refutes("thm-3", "asks_few_queries_on_average", learn=asks_everything)


def witnessed(name, key):
    claim = CLAIMS[name]
    refuted = [clause.name for clause in claim.clauses if clause.expected is Expected.REFUTED]
    results = [run_clause(claim.id, clause, Settings()) for clause in refuted]
    return [w[key] for result in results for w in result.evidence.witnesses if key in w]


@pytest.mark.parametrize(
    ("name", "key", "phrase"),
    [
        ("thm-2", "it misses", "a uniform guess misses with probability {}"),
        ("thm-2", "equation", "an error of {}"),
        ("thm-2", "best", "where it has {}"),
        ("remark-11", "representatives", "{} at delta = 1/10, and {} at 1/100"),
    ],
)
def test_a_finding_quotes_its_witness(name, key, phrase):
    quoted = phrase.format(*witnessed(name, key))
    assert any(quoted in finding.witness for finding in CLAIMS[name].findings)


def with_few_leaves(tree, leaves):
    small = trees.Tree([replace(site, leaves=min(site.leaves, leaves)) for site in tree.sites])
    probability = {
        (site.position, site.edge, leaf): site.mass / site.leaves
        for site in small.sites
        for leaf in range(site.leaves)
    }
    return small, probability


@pytest.mark.parametrize("instance", INSTANCES, ids=lambda instance: instance.domain)
def test_each_instance_meets_the_premises_of_the_theorems(instance):
    (_, first), (_, second) = (
        with_few_leaves(tree, 3) for tree in (instance.first, instance.second)
    )
    assert sum(first.values()) == sum(second.values()) == 1
    assert all(is_group_metric(trees.tree_distance, group) for group in (first, second))
    for holds in satisfies_m1, satisfies_m2:
        assert holds(
            lambda x, y: trees.sum_of_depths(("A", x), ("B", y)), trees.tree_distance, first, second
        )


@pytest.mark.parametrize("instance", INSTANCES, ids=lambda instance: instance.domain)
def test_an_instances_rare_mass_and_draws_are_those_of_its_elements(instance):
    tree, probability = with_few_leaves(instance.first, 30)
    exact = rare_mass(
        trees.tree_distance, probability, trees.EPSILON, instance.delta, weights=probability
    )
    assert tree.rare_mass(instance.delta) == exact == instance.rare_masses[0]
    drawn = tree.draw(np.random.default_rng(0), 20_000)
    assert set(drawn) == set(probability)
    assert max(abs(drawn.count(x) / len(drawn) - probability[x]) for x in probability) < 0.02


def test_the_peaks_meet_the_premises_of_theorem_6():
    high, low = dense_pairs.HIGH_LEAVES[:3], range(trees.MILLION)[-2:]
    peaks = [frozenset(), frozenset(high[:1]), frozenset([*high[:2], low[0]])]
    elements, metric = [*high, *low, *peaks], dense_pairs.peak_distance
    assert is_group_metric(metric, elements)
    for holds in satisfies_m1, satisfies_m2:
        assert holds(
            lambda x, y: dense_pairs.peak_similarity(("A", x), ("B", y)), metric, elements, elements
        )
    peak = frozenset(range(sample_count(dense_pairs.DELTA)))  # of samples that are all high
    near = sum(metric(peak, leaf) <= trees.EPSILON for leaf in dense_pairs.HIGH_LEAVES)
    assert near >= dense_pairs.DELTA * trees.MILLION


def test_the_enumeration_lists_every_tree():
    """Two pairs and two levels: 4 leaves, and with one query 2 pairs times 4 leaves an answer."""
    sizes = []

    def counting(errors):
        sizes.append(len(errors))
        return errors

    half = Fraction(1, 2)
    learners.least_error({"p": half, "q": half}, "pq", 1, learners.TWO_LEVELS, counting)
    assert sizes[-1] == 4 + 2 * 4**2


@pytest.mark.parametrize(
    ("within", "power"), [(is_within_square_roots, 2), (is_within_cube_roots, 3)]
)
def test_comparing_powers_is_comparing_their_roots(within, power):
    with localcontext(prec=50):
        roots = [Decimal(value) ** (Decimal(1) / power) for value in range(70)]
        for after, moved, before in product(range(70), range(12), range(30)):
            room = Decimal(moved).sqrt() + roots[before] - roots[after]
            assert within(after, moved, before) == (room > Decimal("-1e-40"))


POINTS = np.random.default_rng(1).normal(size=(20, 2, 5))


def test_the_experiments_weighted_euclidean_is_that_of_section_3():
    expert = oracles.weighted_euclidean(5, np.random.default_rng(0))
    across = expert.sigma(np.eye(5), np.zeros((5, 5))) ** 2
    assert all((across <= scales**2).all() for scales in expert.scales)
    for x, y in POINTS:
        assert expert.sigma(x, y) ** 2 == pytest.approx(squared_euclidean(across, x, y))


def test_the_experiments_l3_similarity_is_that_of_theorem_a_1():
    expert, replay = oracles.cubic(5, np.random.default_rng(0)), np.random.default_rng(0)
    (a, b), theta = replay.random((2, 5)), replay.uniform(-0.01, 0.01, 5)
    assert all((scales == 1).all() for scales in expert.scales)
    for x, y in POINTS:
        assert expert.sigma(x, y) ** 3 == pytest.approx(cubed_l3(a, b, theta, x, y))
