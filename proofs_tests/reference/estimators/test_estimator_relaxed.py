"""The estimator and the adapter with a relaxed arbiter."""

import warnings
from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import FitFailedWarning
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

from submetric import ExactArbiter, InconsistentArbiterWarning, RecordingArbiter, SimulatedArbiter
from submetric.estimators import ClassifierLearner, SubmetricLearner
from submetric.ilvento import Budget, ThresholdTask, linear_vote
from submetric.ilvento.relaxed_learning import learn_relaxed_pac_submetric, relaxed_error_bound
from submetric.ilvento.unambiguous import unambiguous_labels

X, NEW = np.random.default_rng(0).random((2, 80, 2))
TRUE = cdist(X, X) / 1.5
LOW, HIGH = 0.01, 0.02
KINDS = {
    "always_unsure": SimulatedArbiter.always_unsure,
    "never_unsure": SimulatedArbiter.never_unsure,
    "adversarial": SimulatedArbiter.adversarial,
    "random": lambda *arguments: SimulatedArbiter.random(*arguments, np.random.default_rng(0)),
}
ARBITER = SimulatedArbiter.adversarial(TRUE.item, LOW, HIGH)
UNEVEN = [0, 0.1, 0.15, 0.5, 0.6]


def learner(**changes):
    usual = {"classifier": DecisionTreeClassifier(), "alpha": 0.2, "representatives": 3}
    return SubmetricLearner(**usual | changes)


def having(source, *names, **others):
    return SimpleNamespace(**{name: getattr(source, name) for name in names} | others)


def on_a_line(points, alpha_h):
    arbiter = SimulatedArbiter.never_unsure(lambda a, b: abs(points[a] - points[b]), 0, alpha_h)
    return np.reshape(points, (-1, 1)), arbiter


class Remembering(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.examples_ = list(zip(X[:, 0].tolist(), map(bool, y), strict=True))
        return self

    def predict(self, X):
        return np.array([dict(self.examples_).get(u, True) for u in X[:, 0]], int)


@pytest.mark.parametrize("representatives", [1, 3])
def test_it_trains_on_the_examples_of_algorithm_11_and_no_others(representatives):
    model = learner(classifier=Remembering(), representatives=representatives, max_samples=50)
    model.fit(np.arange(80).reshape(-1, 1), ARBITER)
    tasks = unambiguous_labels(ARBITER, model.sample_, model.representatives_, model.thresholds_)
    expected = [tasks[r][1:] for r in model.representatives_]
    assert model.n_examples_.tolist() == [list(map(len, each)) for each in expected]
    trained = [
        (classifier.examples_, examples)
        for each in zip(model.classifiers_, expected, strict=True)
        for classifier, examples in zip(*each, strict=True)
        if len({label for _, label in examples}) == 2
    ]
    assert any(len(seen) < 50 for seen, _ in trained)
    assert all(seen == examples for seen, examples in trained)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("representatives", [1, 3])
def test_errors_and_queries_are_within_what_it_reports(kind, representatives):
    recorded = RecordingArbiter(KINDS[kind](TRUE.item, LOW, HIGH))
    model = learner(representatives=representatives).fit(X, recorded)
    assert model.error_bound_ == pytest.approx(0.2 + 8 * HIGH)
    assert 0.1 < (model.pairwise_distances(X) - TRUE).max() < model.error_bound_
    assert np.abs(model.sample_distances_ - TRUE[:, model.representatives_]).max() < 2 * HIGH
    assert model.queries_ == recorded.queries
    assert all(model.queries_[k] <= model.query_bounds_[k] for k in ("real", "triplet", "quad"))
    assert model.query_bounds_["quad" if representatives == 1 else "triplet"] == 0
    assert model.query_bounds_["real"] == min(99, 79 * representatives)


@pytest.mark.parametrize(
    "changes",
    [{}, {"thresholds": UNEVEN, "remap": True}, {"thresholds": [0, 0.1, 0.15, 0.3], "alpha": 0.5}],
)
def test_the_bound_holds_against_classifiers_that_are_wrong_wherever_they_may_be(changes):
    model = learner(**changes).fit(X, ARBITER)
    distances, values = np.linspace(0, 1, 401) + 1e-6, model.threshold_values_.tolist()

    def votes(shift):
        return np.array([linear_vote(values, d + shift < model.thresholds_) for d in distances])

    learned = np.abs(votes(4 * HIGH)[:, None] - votes(-4 * HIGH))
    worst = (learned - np.abs(distances[:, None] - distances)).max()
    assert model.error_bound_ - 4 * HIGH < worst < model.error_bound_


def test_an_exact_arbiter_has_a_bound_too():
    exact = ExactArbiter(TRUE.item)
    assert learner(alpha=0.1).fit(X, exact).error_bound_ == 0.1
    assert learner(thresholds=UNEVEN, remap=True).fit(X, exact).error_bound_ == 0.2
    model = learner(thresholds=[0, 0.125, 0.25]).fit(X, exact)
    assert (model.pairwise_distances(X) - TRUE).max() <= model.error_bound_ == 0.125
    assert (model.n_examples_ == 80).all()


def test_new_rows_keep_their_distance():
    model = learner(classifier=None, representatives=4).fit(X, ARBITER)
    learned, true = model.pairwise_distances(NEW), cdist(NEW, NEW) / 1.5
    assert np.mean(learned > true + model.error_bound_) < 0.01
    assert np.mean(learned >= true / 2) > 0.75


def test_frames_sparse_rows_fractions_and_class_labels():
    expected = learner().fit_transform(X, ARBITER)
    hired = pd.Series(np.arange(80) % 2)  # it has a method called compare
    assert (learner().fit(pd.DataFrame(X), hired, arbiter=ARBITER).transform(X) == expected).all()
    assert (learner().fit_transform(csr_array(X), ARBITER) == expected).all()
    exactly = SimulatedArbiter.never_unsure(
        lambda a, b: Fraction(abs(a - b), 10), Fraction(0), Fraction(1, 10)
    )
    model = learner(alpha=Fraction(1, 2), representatives=[0])
    # 3/10 and 7/10 are just 2 alpha_h from 1/2, which is still ambiguous.
    assert model.fit(np.arange(11).reshape(-1, 1), exactly).n_examples_[0, 0] == 6


@pytest.mark.parametrize(("count", "method"), [(1, "compare"), (2, "compare_pairs")])
def test_it_needs_one_kind_of_comparison(count, method):
    bare = having(ARBITER, "alpha_l", "alpha_h", "estimate", method)
    assert learner(representatives=count).fit_transform(X, bare).any()
    with pytest.raises(TypeError, match="no method compare"):
        learner(representatives=3 - count).fit(X, bare)


def test_with_both_kinds_of_method_a_stated_error_decides():
    exact = vars(having(ExactArbiter(TRUE.item), "distance", "is_closer", "is_closer_pair"))
    methods = "estimate", "compare", "compare_pairs"
    assert learner().fit(X, having(ARBITER, *methods, **exact)).error_bound_ == 0.2
    both = having(ARBITER, *methods, "alpha_l", "alpha_h", **exact)
    assert learner().fit(X, both).error_bound_ == pytest.approx(0.36)


@pytest.mark.parametrize(
    ("changes", "precision", "words"),
    [
        ({"alpha": 0.1}, (0.01, 0.05), "more than 2 alpha_h = 0.1 apart.*raise alpha"),
        ({}, (0.01, 0.5), "an alpha_h below 0.5"),
        ({"thresholds": UNEVEN, "remap": True}, (0.01, 0.03), "0.1 and 0.15 are not; use fewer"),
        ({}, (0.02, 0.02), "alpha_l < alpha_h must hold"),
        ({}, (0.02, None), "alpha_h must be from 0 to 1"),
    ],
)
def test_contradictory_parameters_are_refused_before_any_question(changes, precision, words):
    recorded = RecordingArbiter(ARBITER)
    stated = dict(zip(("alpha_l", "alpha_h"), precision, strict=True))
    with pytest.raises(ValueError, match=words):
        learner(**changes).fit(X, having(recorded, "estimate", "compare_pairs", **stated))
    assert recorded.transcript == []


def test_a_threshold_may_keep_no_example():
    rows, arbiter = on_a_line([0.45, 0.5, 0, 0.55], alpha_h=0.1)
    model = learner(alpha=0.25, representatives=[2], max_samples=2)
    with pytest.warns(UserWarning, match="no threshold has rows on both sides"):
        model.fit(rows, arbiter)
    assert 2 not in model.sample_
    assert model.n_examples_[0, 1] == 0
    assert not model.pairwise_distances(rows).any()


@pytest.mark.parametrize(
    "classifier",
    [KNeighborsClassifier(5), make_pipeline(OneHotEncoder(), DecisionTreeClassifier())],
)
def test_a_classifier_that_fails_on_the_kept_rows_costs_no_answers(classifier):
    rows, arbiter = on_a_line([0, 0.45, 0.5, 0.52, 0.55, 1], alpha_h=0.05)
    model = learner(classifier=classifier, alpha=0.5, thresholds=[0, 0.5], representatives=[0])
    with pytest.warns(UserWarning, match="is 0"), pytest.warns(FitFailedWarning, match="1 of 2"):
        model.fit(rows, arbiter)
    assert model.sample_distances_.ravel().tolist() == rows.ravel().tolist()


@pytest.mark.parametrize("representatives", [1, 3])
@pytest.mark.parametrize("answers", [[0], [1], [0, 1], [-1, 0, 1]])
def test_an_arbiter_who_contradicts_itself_gets_a_warning(representatives, answers):
    rng = np.random.default_rng(0)

    def guess(*_):
        return rng.choice(answers)

    liar = SimpleNamespace(
        alpha_l=0.015, alpha_h=HIGH, estimate=TRUE.item, compare=guess, compare_pairs=guess
    )
    with warnings.catch_warnings(record=True, action="always") as caught:
        model = learner(representatives=representatives).fit(X, liar)
    assert InconsistentArbiterWarning in [warning.category for warning in caught]
    assert model.transform(NEW).shape == (80, representatives)


def test_the_adapter_puts_nobody_below_a_threshold_without_examples():
    adapter = ClassifierLearner(DecisionTreeClassifier(), assumed_sample_size=5)
    assert adapter.learn(ThresholdTask(0.0, 0.5, [], [], Budget(0.1, 0.1)))(0.25) is False


@pytest.mark.parametrize("size", [1, 200])
def test_the_adapter_serves_the_relaxed_learner(size):
    rng, thresholds = np.random.default_rng(0), [0, 0.2, 0.4, 0.6, 0.8]
    arbiter = SimulatedArbiter.random(lambda u, v: abs(u - v), LOW, HIGH, rng)
    adapter = ClassifierLearner(DecisionTreeClassifier(), assumed_sample_size=size)
    h = learn_relaxed_pac_submetric(arbiter, rng.random, adapter, thresholds, 0.5, Budget(0.2, 0.2))
    over = max(h(u, v) - abs(u - v) for u, v in product(rng.random(20).tolist(), repeat=2))
    assert over < relaxed_error_bound(thresholds, HIGH)
    assert (h(0.05, 0.95) >= 0.6) == (size > 1)
