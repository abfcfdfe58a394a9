"""A bound that promises more loses the proof, and the two halves of a guarantee must fit."""

from dataclasses import replace

import pytest
import z3

from submetric_checks.engines.evidence import BrokenTrialError, Undecided
from submetric_checks.engines.kernel import prove
from submetric_checks.engines.kit import Behaviour, Code, Edit, Exactly, Guarantee, Instance
from submetric_checks.engines.settings import Settings
from submetric_checks.ilvento.chance import covering, of_learners, training
from submetric_checks.ilvento.chance.learners import AnyLearners
from submetric_checks.lemmas.notation import NUMBERS
from submetric_spec.ilvento import net_nontriviality, submetrics


@pytest.mark.parametrize(
    ("module", "name", "edit"),
    [
        (net_nontriviality, "far_enough", Edit("2 * gamma", "gamma * 199 / 100")),
        (net_nontriviality, "far_enough", Edit(" + contraction", "")),
        (submetrics, "keeps", Edit(">=", ">")),
    ],
)
def test_a_stronger_bound_in_the_spec_loses_the_proof_at_one_pair(monkeypatch, module, name, edit):
    covering.a_far_covered_pair_is_kept.__wrapped__()
    monkeypatch.setattr(module, name, edit.applied_to(getattr(module, name)))

    with pytest.raises(Undecided, match="does not follow"):
        covering.a_far_covered_pair_is_kept.__wrapped__()


def test_a_larger_weight_in_the_spec_loses_the_count(monkeypatch):
    stronger = Edit("covered) * (1 -", "covered) * (0.99 -").applied_to(
        net_nontriviality.surely_kept
    )
    monkeypatch.setattr(net_nontriviality, "surely_kept", stronger)

    with pytest.raises(Undecided, match="does not follow"):
        covering.few_far_pairs_escape.__wrapped__()


def test_the_draw_needs_its_half_of_delta():
    class Greedy(AnyLearners):
        delta = of_learners.delta

    with pytest.raises(Undecided):
        of_learners.drawn_representatives_are_learned(Greedy(is_drawn=True))


def test_a_pair_needs_half_of_epsilon_for_each_member(monkeypatch):
    wrong, budget = z3.Array("wrong", z3.IntSort(), z3.BoolSort()), z3.Reals("epsilon delta")
    whole = Edit("2 * size", "size").applied_to(training.threshold_share)
    monkeypatch.setattr(training, "threshold_share", whole)

    with pytest.raises(Undecided):
        training.of_thresholds(lambda x: wrong[x], *budget)


outcome, x = z3.Int("outcome"), z3.Real("x")
RESULT = z3.Const("result", NUMBERS)[outcome]


def square(x):
    return x * x


def at_least(least):
    return Behaviour([outcome], x >= 0, lambda value: value >= least, RESULT)


def guarantee(behaviour, assumed=None, premise=x >= 0, encoding=x == x):
    code = Code(behaviour, {"x": Exactly(x)}, encoding)
    conclusion = z3.Implies(premise, RESULT >= -1)
    theorem = prove(z3.Implies((assumed or behaviour).formula, conclusion))
    return Guarantee(square, lambda: code, lambda: theorem, "any x", lambda *_: Instance({"x": 0}))


def test_a_guarantee_needs_both_halves_and_one_behaviour():
    right = guarantee(at_least(0))

    assert right.run(Settings()).kind == "proved"
    with pytest.raises(Undecided, match="has the behaviour"):
        replace(
            right, function=Edit("x * x", "x * x - (x == 7777) * 10 * x * x").applied_to(square)
        ).run(Settings())
    with pytest.raises(Undecided, match="has the behaviour"):
        guarantee(at_least(1)).run(Settings())
    with pytest.raises(BrokenTrialError, match="another behaviour"):
        guarantee(at_least(0), assumed=at_least(1)).run(Settings())


def test_a_guarantee_needs_premises_and_arguments_that_are_possible():
    with pytest.raises(Undecided, match="meets the premises"):
        guarantee(at_least(0), premise=x > x).run(Settings())
    with pytest.raises(Undecided, match="no arguments"):
        guarantee(at_least(1), encoding=x < 0).run(Settings())
