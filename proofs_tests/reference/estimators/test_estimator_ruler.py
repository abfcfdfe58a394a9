"""The estimator with labels from the ruler."""

import pickle
import warnings
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import clone
from sklearn.tree import DecisionTreeClassifier

from submetric import (
    CountingArbiter,
    ExactArbiter,
    InconsistentArbiterWarning,
    RecordingArbiter,
    SimulatedArbiter,
)
from submetric.estimators import SubmetricLearner
from submetric.ruler import Errors, NoisyArbiter

X = np.random.default_rng(0).random((60, 2))
TRUE = cdist(X, X) / 1.5
EXACT = ExactArbiter(TRUE.item)
LOW, HIGH = 0.01, 0.02
RELAXED = SimulatedArbiter.adversarial(TRUE.item, LOW, HIGH)


def learner(**changes):
    usual = {"alpha": 0.2, "representatives": 3, "labelling": "ruler"}
    return SubmetricLearner(DecisionTreeClassifier(), **usual | changes)


def having(source, *names):
    return SimpleNamespace(**{name: getattr(source, name) for name in names})


def noisy(flip=0, noise=0):
    return NoisyArbiter(TRUE.item, np.random.default_rng(0), flip, noise)


def is_within_bounds(model):
    return all(model.queries_[kind] <= most for kind, most in model.query_bounds_.items())


@pytest.mark.parametrize(
    ("metric", "changes"),
    [
        (TRUE.item, {}),
        (TRUE.item, {"max_samples": 40}),
        (TRUE.item, {"thresholds": [0, 0.01, 0.02, 0.5], "remap": True}),
        # Many distances lie on a threshold, where sums of floats fall to either side.
        (lambda i, j: abs(i % 11 - j % 11) / 10, {"alpha": 0.1, "representatives": 6}),
        (lambda i, j: Fraction(abs(i - j), 60), {"alpha": Fraction(1, 6)}),
    ],
)
def test_an_exact_arbiter_gives_the_same_model_for_fewer_questions(metric, changes):
    arbiter = CountingArbiter(ExactArbiter(metric))
    ours = learner(**changes).fit(X, arbiter)
    theirs = learner(**changes, labelling="sort").fit(X, ExactArbiter(metric))
    assert ours.sample_distances_.tolist() == theirs.sample_distances_.tolist()
    assert ours.transform(X / 2).tolist() == theirs.transform(X / 2).tolist()
    assert ours.error_bound_ == theirs.error_bound_
    asked = arbiter.real_queries, arbiter.triplet_queries, arbiter.quad_queries
    assert asked == tuple(ours.queries_[kind] for kind in ("real", "triplet", "quad"))
    assert sum(asked) < sum(theirs.queries_.values())
    assert is_within_bounds(ours)


@pytest.mark.parametrize("kind", ["always_unsure", "never_unsure", "adversarial"])
def test_a_relaxed_arbiter_gives_true_examples_and_the_same_bound(kind):
    arbiter = RecordingArbiter(getattr(SimulatedArbiter, kind)(TRUE.item, LOW, HIGH))
    model = learner().fit(X, arbiter)
    assert model.error_bound_ == pytest.approx(0.2 + 8 * HIGH)
    assert model.queries_ == arbiter.queries
    assert is_within_bounds(model)
    truth = TRUE[:, model.representatives_]
    assert abs(model.sample_distances_ - truth).max() <= 2 * HIGH
    assert (model.pairwise_distances(X) - TRUE).max() <= model.error_bound_
    assert model.n_examples_.min() < len(X)
    for distances, trees, sizes in zip(truth.T, model.classifiers_, model.n_examples_, strict=True):
        for t, tree, size in zip(model.thresholds_[1:], trees, sizes, strict=True):
            is_right = tree.predict(X) == (distances < t)  # a tree fits each of its examples
            assert is_right[abs(distances - t) > 4 * HIGH].all()
            assert is_right.sum() >= size


@pytest.mark.parametrize("errors", [Errors(flip=0.1), Errors(noise=0.05)])
def test_an_erring_arbiter_gives_better_labels_than_by_sorting_and_no_bound(errors):
    model = learner(errors=errors).fit(X, noisy(errors.flip, errors.noise))
    with warnings.catch_warnings(action="ignore", category=InconsistentArbiterWarning):
        by_sorting = learner(labelling="sort").fit(X, noisy(errors.flip, errors.noise))
    assert model.error_bound_ is model.query_bounds_ is None
    ours, theirs = ((m.pairwise_distances(X) > TRUE + 0.2).mean() for m in (model, by_sorting))
    assert ours < theirs
    assert (model.pairwise_distances(X) >= TRUE / 2).mean() > 0.7


def test_errors_that_are_not_declared_get_one_warning_at_the_callers_line():
    with pytest.warns(InconsistentArbiterWarning, match="errors=Errors") as heard:
        learner().fit(X, noisy(flip=0.2))
    assert [warning.filename for warning in heard] == [__file__]


@pytest.mark.parametrize(
    "arbiter",
    [
        having(EXACT, "distance", "is_closer"),
        having(RELAXED, "estimate", "compare", "alpha_l", "alpha_h"),
    ],
)
def test_one_representative_needs_no_quad_queries(arbiter):
    model = learner(representatives=1).fit(X, arbiter)
    assert model.queries_["triplet"] > model.queries_["quad"] == model.query_bounds_["quad"] == 0


def test_it_clones_and_pickles_with_its_errors():
    model = learner(errors=Errors(flip=0.05), max_samples=20).fit(X, noisy(flip=0.05))
    for copy in (pickle.loads(pickle.dumps(model)), clone(model).fit(X, noisy(flip=0.05))):
        assert (copy.labelling, copy.errors, copy.queries_) == (
            "ruler",
            model.errors,
            model.queries_,
        )
        assert copy.transform(X).tolist() == model.transform(X).tolist()


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"labelling": "Ruler"}, "'sort' or 'ruler'"),
        ({"labelling": "sort", "errors": Errors(0.1)}, "needs labelling='ruler'"),
        ({"errors": 0.1}, "errors must be such as"),
        ({"errors": Errors(0.1)}, "give noise too"),
    ],
)
def test_a_bad_choice_is_refused_before_any_question(changes, complaint):
    arbiter = RecordingArbiter(RELAXED)
    with pytest.raises((TypeError, ValueError), match=complaint):
        learner(**changes).fit(X, arbiter)
    assert not arbiter.transcript


def test_an_arbiter_that_lacks_triplets_or_skips_is_told_so():
    with pytest.raises(TypeError, match="no method compare;"):
        learner().fit(X, having(RELAXED, "estimate", "compare_pairs", "alpha_l", "alpha_h"))
    silent = having(EXACT, "is_closer", "is_closer_pair")
    silent.distance = lambda a, b: None
    with pytest.raises(ValueError, match="gave no answer"):
        learner().fit(X, silent)
