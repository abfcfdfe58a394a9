"""What the proofs of the second paper notice, and that their definitions are the spec's."""

from fractions import Fraction
from itertools import product

import pytest
import z3

from submetric.tsepenekas import cluster_samples, draw_group, learn_from_samples
from submetric.tsepenekas.proxies import ask_about_proxies
from submetric_checks.engines.evidence import Undecided
from submetric_checks.engines.kernel import prove
from submetric_checks.engines.kit import Edit
from submetric_checks.engines.settings import Settings
from submetric_checks.lemmas import across, expectation
from submetric_checks.lemmas.naming import definitions_in
from submetric_checks.lemmas.notation import INT
from submetric_checks.tsepenekas import l3
from submetric_checks.tsepenekas.chance import accuracy, counts, setting
from submetric_checks.tsepenekas.contracts import algorithms, drawing
from submetric_checks.tsepenekas.contracts.learning import Algorithm
from submetric_spec.tsepenekas import accuracy as spec
from submetric_spec.tsepenekas.clustering import is_near_and_spread
from submetric_spec.tsepenekas.covers import mean_cover_bound
from submetric_spec.tsepenekas.rarity import is_rare
from submetric_spec.tsepenekas.simple import pair_count


def clustering_with(line):
    first = "    while unassigned:\n"
    edit = Edit(first, f"{first}        if len(unassigned) == 7777: {line}\n")
    trial, _ = algorithms.clusters(edit.applied_to(cluster_samples), is_near_and_spread)
    return trial.run(Settings())


def test_a_fault_at_one_large_size_loses_the_clustering():
    with pytest.raises(Undecided, match="the samples are assigned"):
        clustering_with("break")


def test_a_harmless_edit_keeps_the_clustering():
    assert clustering_with("pass").kind == "proved"


def test_a_fault_at_one_large_size_loses_the_count_of_queries():
    edit = Edit("if not lazy:", "if not lazy and len(groups) != 7777:", ask_about_proxies)
    with pytest.raises(Undecided, match="asks once about each pair"):
        algorithms.asks(edit.applied_to(learn_from_samples), Algorithm.SIMPLE).run(Settings())


def test_a_fault_at_one_large_size_loses_the_number_of_draws():
    edit = Edit("delta))\n", "delta))\n    count -= count == 7777\n")
    with pytest.raises(Undecided, match="it draws N"):
        drawing.draws_once(edit.applied_to(draw_group)).run(Settings())


@pytest.mark.parametrize(
    ("tolerance", "failure"),
    [
        (Edit("(2 +", "(1.99 +").applied_to(spec.sharper_tolerance), spec.sharper_failure),
        (
            spec.sharper_tolerance,
            Edit("2 * delta", "1.99 * delta").applied_to(spec.sharper_failure),
        ),
        (spec.sharper_tolerance, Edit(" + other_p", "").applied_to(spec.sharper_failure)),
    ],
)
def test_a_stronger_bound_in_the_spec_loses_the_accuracy(tolerance, failure):
    accuracy.seldom_errs(0, spec.sharper_tolerance, spec.sharper_failure)
    with pytest.raises(Undecided, match=r"^the theorem"):
        accuracy.seldom_errs(0, tolerance, failure)


def test_a_smaller_mean_in_the_spec_loses_the_mean_count():
    with pytest.raises(Undecided, match=r"^the theorem"):
        counts.few_queries_on_average(
            Edit("1 / delta", "0.99 / delta").applied_to(mean_cover_bound)
        )


def test_a_weight_above_one_loses_property_m1():
    with pytest.raises(Undecided):
        l3.has_the_property(True, Fraction(101, 100))


def array(values, sort=z3.RealSort()):  # noqa: B008
    made = z3.K(INT, sort.cast(9))  # what lies past the end must not matter
    for index, value in enumerate(values):
        made = z3.Store(made, index, sort.cast(value))
    return made


def require_value(term, expected):
    prove(term == z3.RealVal(expected), definitions_in(term))


@pytest.mark.parametrize("symmetric", [False, True])
def test_the_proved_count_of_pairs_is_the_specs(symmetric):
    term = across.pair_count(array([2, 3, 5], INT), 3, symmetric)
    require_value(term, pair_count([2, 3, 5], symmetric=symmetric))


def test_a_mean_over_one_draw_weighs_each_value():
    require_value(expectation.expected(array(["1/4", "3/4"]), 2, array([8, -4])), -1)


@pytest.mark.parametrize(
    ("epsilon", "delta"), list(product([1, 2], [Fraction(1, 2), Fraction(4, 7)]))
)
def test_the_proved_rare_mass_and_rare_samples_are_the_specs(epsilon, delta):
    weights, places = [Fraction(k, 7) for k in (1, 2, 4)], [0, 2, 3]
    rows = [array([abs(a - b) for b in places]) for a in places]
    metric = z3.Store(z3.Store(z3.K(INT, rows[0]), 1, rows[1]), 2, rows[2])
    chances = dict(zip(places, weights, strict=True))
    rare = [is_rare(lambda a, b: abs(a - b), chances, x, epsilon, delta) for x in places]
    group = setting.FIRST
    values = (
        (group.metric, metric),
        (group.weight, array(map(str, weights))),
        (group.n, z3.IntVal(3)),
        (setting.N, z3.IntVal(4)),
        (setting.epsilon, z3.RealVal(epsilon)),
        (setting.delta, z3.RealVal(delta)),
    )
    mass = sum(weight for weight, is_one in zip(weights, rare, strict=True) if is_one)
    require_value(z3.substitute(group.p, *values), mass)
    among = group.rare_among(array([0, 2, 0, 1], INT))
    require_value(z3.substitute(among, *values), 2 * rare[0] + rare[1] + rare[2])
