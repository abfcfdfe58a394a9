"""The estimator and the adapter: what they compute, what they ask, and what they refuse."""

import pickle
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import FitFailedWarning, NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from submetric import CountingArbiter, ExactArbiter, InconsistentArbiterWarning
from submetric.estimators import ClassifierLearner, SubmetricLearner
from submetric.ilvento import (
    Budget,
    ThresholdTask,
    combine_representatives,
    combine_thresholds,
    learn_pac_submetric,
    round_down,
    train_by_asking,
)

X, NEW = np.random.default_rng(0).random((2, 80, 2))
TRUE = cdist(X, X) / 1.5
ARBITER = ExactArbiter(TRUE.item)
BUDGET = Budget(0.1, 0.1)
UNEVEN = [0, 0.1, 0.15, 0.5, 0.6]


def learner(**changes):
    usual = {"classifier": DecisionTreeClassifier(), "alpha": 0.2, "representatives": 3}
    return SubmetricLearner(**usual | changes)


def asked(counted):
    return counted.real_queries + counted.triplet_queries + counted.quad_queries


@pytest.mark.parametrize("remap", [False, True])
def test_every_method_equals_the_plain_path_on_the_same_hypotheses(remap):
    model = learner(thresholds=UNEVEN if remap else None, remap=remap)
    model.fit(X[::-1], ARBITER)  # features that mislead, so that votes contradict each other
    rows, thresholds = NEW[:25], model.thresholds_.tolist()
    said = np.array([[c.predict(rows) for c in each] for each in model.classifiers_])
    assert (np.diff(said, axis=1) < 0).any()

    def learn(r, budget):
        def hypothesis(t, _):
            return lambda u: bool(said[r, thresholds.index(t) - 1, u])

        return combine_thresholds(thresholds, hypothesis, budget, remap_to=0.2 if remap else None)

    h, pairs = combine_representatives(range(3), learn, BUDGET), list(product(range(25), repeat=2))
    plain, metric, table = [h(u, v) for u, v in pairs], model.get_metric(), model.transform(rows)
    assert len(set(plain)) > 2
    assert model.pairwise_distances(rows).ravel().tolist() == plain
    assert model.pairwise_distances(rows[:2], rows).ravel().tolist() == plain[:50]
    assert cdist(table, table, "chebyshev").ravel().tolist() == plain
    assert model.pair_distance(rows[np.array(pairs)]).tolist() == plain
    assert [metric(rows[u], rows[v]) for u, v in pairs] == plain


def test_the_estimator_equals_the_plain_learner_with_the_adapter():
    tree, everyone = DecisionTreeClassifier(random_state=1), np.vstack([X, NEW])
    model = learner(classifier=tree, max_samples=50).fit(X, ARBITER)
    adapter = ClassifierLearner(tree, assumed_sample_size=50, features=everyone.__getitem__)
    chosen, counted = model.representatives_, CountingArbiter(ARBITER)
    learn = train_by_asking(counted, lambda _: model.sample_, adapter, model.thresholds_, chosen)
    h = combine_representatives(chosen, learn, BUDGET)
    plain = [[h(u, v) for v in range(80, 100)] for u in range(80, 100)]
    assert model.pairwise_distances(NEW[:20]).tolist() == plain
    assert sum(model.queries_.values()) == asked(counted)


@pytest.mark.parametrize("thresholds", [None, UNEVEN])
def test_with_no_classifier_wrong_no_pair_is_over_by_more_than_alpha(thresholds):
    model = learner(thresholds=thresholds, remap=True).fit(X, ARBITER)
    over = model.pairwise_distances(X) - TRUE
    assert 0.1 < over.max() <= 0.2


def test_the_default_holds_for_new_rows_and_keeps_their_distance():
    model = SubmetricLearner(alpha=0.2, representatives=4).fit(X, ARBITER)
    learned, true = model.pairwise_distances(NEW), cdist(NEW, NEW) / 1.5
    assert np.mean(learned > true + 0.2) < 0.02
    assert np.mean(learned >= true / 2) > 0.75


def test_a_forest_votes_on_one_row_as_it_does_on_many():
    forest = RandomForestClassifier(4, min_samples_leaf=2)  # with ties, and with impure leaves
    model = learner(classifier=forest).fit(X[::-1], ARBITER)
    rows = np.vstack([NEW, [[np.nan, 0.5]]])
    assert [model.transform([row])[0].tolist() for row in rows] == model.transform(rows).tolist()
    with pytest.raises(ValueError, match="infinity"):
        model.get_metric()([np.inf, 0], [0, 0])


def test_labels_come_from_counted_questions_about_the_sample_alone():
    seen = set()
    counted = CountingArbiter(ExactArbiter(lambda a, b: seen.update((a, b)) or TRUE[a, b]))
    model = learner(max_samples=30).fit(X, counted)
    assert seen == {*model.sample_, *model.representatives_}
    assert len(seen) == 33
    assert model.queries_ == {
        "real": counted.real_queries,
        "triplet": counted.triplet_queries,
        "quad": counted.quad_queries,
    }
    assert all(most / 2 < model.queries_[k] <= most for k, most in model.query_bounds_.items())
    assert model.sample_distances_.tolist() == [
        [round_down(TRUE[r, u], model.thresholds_) for r in model.representatives_]
        for u in model.sample_
    ]


@pytest.mark.parametrize("number", [float, Fraction])
def test_a_distance_on_a_threshold_is_not_below_it(number):
    arbiter = ExactArbiter(lambda a, b: number(abs(a - b)) / 10)
    rows = np.arange(10).reshape(-1, 1)
    model = learner(alpha=number(1) / 10, representatives=[0]).fit(rows, arbiter)
    assert model.transform(rows).ravel().tolist() == [n / 10 for n in range(10)]


@pytest.mark.parametrize("seed", [int, np.random.RandomState, np.random.default_rng])
def test_the_seed_decides_the_result_even_inside_a_pipeline(seed):
    def result(n):
        model = learner(classifier=make_pipeline(ExtraTreeClassifier()), random_state=seed(n))
        return model.set_params(max_samples=40).fit(X, ARBITER).transform(NEW).tolist()

    assert result(1) == result(1) != result(2)


def test_a_larger_sample_keeps_the_smaller_one_and_the_representatives():
    small, large = (learner(max_samples=n).fit(X, ARBITER) for n in (20, 40))
    assert set(small.sample_) < set(large.sample_)
    assert small.representatives_ == large.representatives_


def test_pickles_hold_no_arbiter_and_a_metric_outlives_a_refit():
    model = learner().fit(X, ExactArbiter(lambda a, b: TRUE[a, b]))  # a lambda does not pickle
    before, metric = model.pairwise_distances(NEW[:9]).tolist(), model.get_metric()
    assert pickle.loads(pickle.dumps(model)).pairwise_distances(NEW[:9]).tolist() == before
    model.set_params(random_state=5).fit(X, ARBITER)
    assert model.pairwise_distances(NEW[:9]).tolist() != before
    assert cdist(NEW[:9], NEW[:9], pickle.loads(pickle.dumps(metric))).tolist() == before


def test_thresholds_whose_labels_are_all_alike_need_no_classifier():
    model = learner(classifier=SVC(), representatives=1, thresholds=[0, 1e-9, 0.3, 1], remap=True)
    model.set_params(max_samples=79).fit(X, ARBITER)  # everyone but the representative
    nobody, some, everybody = (set(c.predict(NEW)) for c in model.classifiers_[0])
    assert (nobody, some, everybody) == ({0}, {0, 1}, {1})


def test_a_classifier_that_fails_on_a_lone_label_loses_no_answers():
    model = learner(classifier=QuadraticDiscriminantAnalysis(), representatives=[0], alpha=0.3)
    with pytest.warns(FitFailedWarning, match="1 of 80 rows on one side"):
        model.set_params(thresholds=[0, 1e-9, 0.3]).fit(X, ARBITER)
    assert set(model.transform(NEW).ravel()) == {1e-9, 0.3}


def test_an_all_zero_result_warns_and_says_why():
    with pytest.warns(UserWarning, match="is 0: from each representative.*lower alpha"):
        learner().fit(X, ExactArbiter(lambda a, b: TRUE[a, b] / 10))
    with pytest.warns(UserWarning, match="is 0: the arbiter told rows apart"):
        learner(classifier=DummyClassifier()).fit(X, ARBITER)
    with pytest.warns(UserWarning, match="is 0: the arbiter told rows apart"):
        learner().fit(np.ones_like(X), ARBITER)


def test_distances_that_contradict_the_ordering_warn():
    class Erratic(ExactArbiter):
        def distance(self, a, b):
            return (a + b) % 10 / 10

    with pytest.warns(InconsistentArbiterWarning, match="its other answers"):
        learner().fit(X, Erratic(TRUE.item))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"alpha": 0}, "alpha must be above 0 and below 1, such as"),
        ({"alpha": "0.1"}, "alpha must be"),
        ({"representatives": 0}, "representatives.* 1 or more"),
        ({"representatives": 0.5}, "representatives.* whole number"),
        ({"representatives": 81}, "representatives is 81, but X has 80 rows"),
        ({"representatives": []}, "representatives is empty"),
        ({"representatives": [1, 1]}, "representatives lists 1 2 times"),
        ({"representatives": [1, 80]}, "representatives lists 80, which names no row"),
        ({"representatives": "ann"}, "representatives must be a collection"),
        ({"max_samples": 1}, "max_samples must be a whole number, 2 or more"),
        ({"thresholds": 5}, "thresholds must list two or more"),
        ({"thresholds": [0.1, 0.2]}, "thresholds must rise from 0"),
        ({"thresholds": UNEVEN}, "gap of 0.35.*remap=True"),
        ({"remap": 0.1}, "remap must be True or False"),
        ({"random_state": -1}, "random_state must be"),
        ({"classifier": LinearRegression()}, "classifier must be"),
        ({"classifier": SVC}, "classifier must be"),
        ({"classifier": SVC(C=-1)}, "'C' parameter"),
    ],
)
def test_a_bad_parameter_is_named_before_anyone_is_asked(change, message):
    counted = CountingArbiter(ARBITER)
    with pytest.raises((ValueError, TypeError), match=message):
        learner(**change).fit(X, counted)
    assert asked(counted) == 0


def test_thresholds_from_linspace_pass():
    model = learner(alpha=0.1, thresholds=np.linspace(0, 1, 11)).fit(X, ARBITER)
    assert np.diff(model.threshold_values_).max() > 0.1


def test_only_several_representatives_need_quad_queries():
    class NoQuads:
        distance, is_closer = ARBITER.distance, ARBITER.is_closer

    assert learner(representatives=1).fit(X, NoQuads()).queries_["quad"] == 0
    with pytest.raises(TypeError, match="no method is_closer_pair; add it, or use one"):
        learner().fit(X, NoQuads())


def test_misuse_is_refused_and_a_failed_fit_leaves_no_model():
    model = learner().fit(X, arbiter=ARBITER)
    with pytest.raises(ValueError, match=r"shape \(n_pairs, 2, 2\)"):
        model.pair_distance(X)
    with pytest.raises(ValueError, match="two rows of 2 features"):
        model.get_metric()(X, X)
    with pytest.raises(TypeError, match="two arbiters"):
        model.fit(X, ARBITER, arbiter=ARBITER)
    for wrong in (None, np.arange(80), TRUE.item):
        with pytest.raises(TypeError, match="fit needs an arbiter"):
            model.fit(X, wrong)
    with pytest.raises(ValueError, match=r"scale distances to \[0, 1\]"):
        model.fit(X, ExactArbiter((100 * TRUE).item))
    with pytest.raises(NotFittedError):
        model.get_metric()


def test_the_adapter_learns_from_end_to_end_with_the_users_sample_size():
    rng, sizes, budgets = np.random.default_rng(0), [], set()

    def draw(count):
        sizes.append(count)
        return [tuple(point) for point in rng.random((count, 2)).tolist()]

    def truth(u, v):
        return abs(u[0] - v[0])

    adapter = ClassifierLearner(
        DecisionTreeClassifier(), assumed_sample_size=lambda budget: budgets.add(budget) or 150
    )
    h = learn_pac_submetric(ExactArbiter(truth), draw, adapter, [0, 0.25, 0.5, 0.75], 0.9, BUDGET)
    assert (sizes, budgets) == ([4, 150], {Budget(Fraction(1, 320), Fraction(1, 320))})
    pairs = list(product(draw(30), repeat=2))
    assert np.mean([h(u, v) > truth(u, v) + 0.25 for u, v in pairs]) < 0.02
    assert np.mean([h(u, v) >= truth(u, v) / 2 for u, v in pairs]) > 0.75


@pytest.mark.parametrize("label", [False, True])
def test_the_adapter_takes_labels_that_are_all_alike(label):
    task = ThresholdTask(0, 0.5, [1, 2], [label, label], BUDGET)
    assert ClassifierLearner(SVC(), assumed_sample_size=2).learn(task)(7) is label


@pytest.mark.parametrize(
    "change",
    [{"classifier": "svc"}, {"assumed_sample_size": 0}, {"features": X}, {"random_state": 0.5}],
    ids=lambda change: next(iter(change)),
)
def test_the_adapter_names_a_bad_argument_at_once(change):
    with pytest.raises((ValueError, TypeError), match=f"{next(iter(change))} must be"):
        ClassifierLearner(**{"classifier": SVC(), "assumed_sample_size": 5} | change)
