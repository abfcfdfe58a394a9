"""What Theorems 2 and 14 promise tells a learner from one that does nothing, or everything."""

from dataclasses import replace
from fractions import Fraction

import pytest

from submetric import ExactArbiter, LabelledSubmetric, learning
from submetric.ilvento import ask_every_distance
from submetric_checks.engines.evidence import Kind
from submetric_checks.engines.settings import Settings
from submetric_checks.ilvento.contracts.guarantees import FROM_ONE_REPRESENTATIVE
from submetric_checks.ilvento.instances.cases import ONE_REPRESENTATIVE, Scope
from submetric_checks.ilvento.judging import guarantees
from submetric_checks.ilvento.mutants import tampering

SCOPE = Scope([replace(ONE_REPRESENTATIVE.explorations[0], beside_a_proof=3)])
CONCLUSIONS = {
    "safe": guarantees.never_overestimates_by_more_than_alpha,
    "keeps": guarantees.keeps_distances_up_to_alpha,
    "few real queries": guarantees.real_queries_within_bound,
    "few triplets": guarantees.triplet_queries_within_bound,
}


def learner(alpha=None):
    def learn(arbiter, case):
        tolerance = case.alpha if alpha is None else alpha
        return learning.learn_submetric(arbiter, case.individuals, case.representatives, tolerance)

    return learn


def always(value):
    """That distance between any two individuals."""

    def learn(arbiter, case):
        everyone = case.individuals
        labels = {r: {u: value * (u != r) for u in everyone} for r in everyone}
        return LabelledSubmetric(labels, case.alpha)

    return learn


def asks_everything(arbiter, case):
    return ask_every_distance(arbiter, case.individuals, case.representatives)


def tampered(tamper):
    return tamper(learner()).arguments["method"]


@pytest.mark.parametrize(
    ("method", "broken"),
    [
        pytest.param(learner(), set(), id="what ships"),
        pytest.param(always(0), {"keeps"}, id="always 0"),
        pytest.param(always(1), {"safe"}, id="always 1"),
        pytest.param(learner(Fraction(0)), {"few real queries"}, id="tolerance 0"),
        pytest.param(learner(Fraction(1)), {"safe", "keeps"}, id="tolerance 1"),
        pytest.param(asks_everything, {"few real queries"}, id="asks everything"),
        pytest.param(tampered(tampering.STRETCHES), {"safe"}, id="stretches"),
        pytest.param(tampered(tampering.SHRINKS), {"keeps"}, id="shrinks"),
        pytest.param(tampered(tampering.ASKS_A_REAL), {"few real queries"}, id="one more real"),
        pytest.param(tampered(tampering.ASKS_A_TRIPLET), {"few triplets"}, id="one more triplet"),
    ],
)
def test_a_wrong_learner_is_refuted_by_just_the_conclusions_that_it_breaks(method, broken):
    kinds = {
        name: check(method, SCOPE, FROM_ONE_REPRESENTATIVE)[1].run(Settings()).kind
        for name, check in CONCLUSIONS.items()
    }

    assert kinds == {name: Kind.REFUTED if name in broken else Kind.PROVED_UP_TO for name in kinds}


def test_with_one_representative_learn_submetric_is_algorithm_1(monkeypatch):
    """So what Theorem 2 explores of Algorithm 1, Theorem 14 need not explore a second time."""
    monkeypatch.setattr(learning, "order_then_label", lambda *arguments: arguments)
    arbiter, individuals, r, alpha = ExactArbiter(min), object(), object(), object()

    handed_on = learning.learn_submetric(arbiter, individuals, [r], alpha)

    assert handed_on == (arbiter, individuals, r, alpha)
