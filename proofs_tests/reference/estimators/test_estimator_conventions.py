"""The estimator among scikit-learn's own tools, and on DataFrames."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn import clone, config_context
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import KFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import estimator_checks

from submetric import CountingArbiter, ExactArbiter
from submetric.estimators import SubmetricLearner

RNG, SIZE = np.random.default_rng(0), 40
PEOPLE = pd.DataFrame(
    {
        "age": RNG.integers(20, 70, SIZE),
        "job": RNG.choice(["clerk", "nurse", "pilot"], SIZE),
        "town": pd.Categorical(RNG.choice(["north", "south"], SIZE)),
        "savings": np.where(RNG.random(SIZE) < 0.2, np.nan, RNG.random(SIZE)),
        "insured": RNG.random(SIZE) < 0.5,
    },
    index=[f"p{n}" for n in range(SIZE)],
)
PEOPLE.loc["p3", "job"] = None
NUMBERS = PEOPLE[["age"]].assign(pilot=(PEOPLE["job"] == "pilot") * 30.0, constant=1)
ROWS = NUMBERS.to_numpy()
TRUE = cdist(ROWS, ROWS, "cityblock") / 80
OLD = (PEOPLE["age"] > 45).to_numpy()


def arbiter_for(names):
    position = {name: n for n, name in enumerate(names)}
    return CountingArbiter(ExactArbiter(lambda a, b: TRUE[position[a], position[b]]))


def learner(classifier=None, **changes):
    classifier = DecisionTreeClassifier() if classifier is None else classifier
    return SubmetricLearner(classifier, **{"alpha": 0.25, "representatives": 2} | changes)


def encoder():
    text = make_column_selector(dtype_exclude=["number", "bool"])
    return make_column_transformer((OneHotEncoder(), text), remainder="passthrough")


EXPECTED = learner().fit(ROWS, arbiter_for(range(SIZE))).sample_distances_.tolist()


@pytest.mark.parametrize(
    "names",
    [PEOPLE.index, range(100, 140), range(39, -1, -1), [(n // 8, n % 8) for n in range(40)]],
    ids=["text", "from 100", "reversed", "tuples"],
)
def test_the_arbiter_knows_rows_by_the_index_or_by_individuals(names):
    by_index = learner().fit(NUMBERS.set_axis(pd.Index(list(names))), arbiter_for(names))
    by_argument = learner().fit(NUMBERS, arbiter_for(names), individuals=names)
    for model in (by_index, by_argument):
        assert model.sample_ == list(names)
        assert model.sample_distances_.tolist() == model.transform(NUMBERS).tolist() == EXPECTED


def test_representatives_go_by_name_not_by_position():
    names = range(39, -1, -1)
    model = learner(representatives=np.array([0, 5]))
    table = model.fit_transform(NUMBERS.set_axis(names), arbiter_for(names))
    assert table.tolist() == (np.minimum(TRUE[:, [39, 34]] // 0.25, 3) / 4).tolist()


def test_names_must_be_one_to_a_row():
    with pytest.raises(ValueError, match=r"the index of X.* lists 'p0' 2 times"):
        learner().fit(pd.concat([NUMBERS, NUMBERS]), arbiter_for(PEOPLE.index))
    with pytest.raises(ValueError, match="3 names for the 40 rows"):
        learner().fit(ROWS, arbiter_for(range(SIZE)), individuals=[1, 2, 3])
    with pytest.raises(TypeError, match="in the order of X"):
        learner().fit(ROWS, arbiter_for(range(SIZE)), individuals=set(range(SIZE)))


@pytest.mark.parametrize(
    ("classifier", "X"),
    [
        (make_pipeline(encoder(), DecisionTreeClassifier()), PEOPLE),
        (
            HistGradientBoostingClassifier(max_iter=20, min_samples_leaf=2),
            PEOPLE.drop(columns="job"),
        ),
        (DecisionTreeClassifier(), NUMBERS),
    ],
    ids=["text", "categories", "numbers"],
)
def test_every_method_agrees_on_a_frame(classifier, X):
    model = learner(classifier, alpha=0.34).fit(X, arbiter_for(X.index))
    some = X.iloc[:5]
    expected = model.pairwise_distances(some)
    assert expected.any()
    metric, cells = model.get_metric(), some.to_numpy()
    assert [[metric(u, v) for v in cells] for u in cells] == expected.tolist()
    assert metric(some.iloc[0], list(some.iloc[3])) == expected[0, 3]
    pairs = np.stack([some, some[::-1]], axis=1)
    assert model.pair_distance(pairs).tolist() == np.fliplr(expected).diagonal().tolist()
    through_sklearn = pairwise_distances(some, metric=metric, ensure_all_finite=False)
    assert through_sklearn.tolist() == expected.tolist()


def test_sparse_rows_and_lists_are_tables_too():
    for X in (csr_array(ROWS), ROWS.tolist()):
        assert learner().fit_transform(X, arbiter_for(range(SIZE))).tolist() == EXPECTED


@pytest.mark.parametrize(
    ("classifier", "X"),
    [
        (SVC(), PEOPLE[["age", "savings"]]),
        (DecisionTreeClassifier(), PEOPLE),
        # The sample lacks most of these categories, so only predicting fails.
        (make_pipeline(OneHotEncoder(), SVC()), PEOPLE[["age"]]),
    ],
    ids=["missing", "text", "outside the sample"],
)
def test_a_classifier_that_cannot_take_x_fails_before_anyone_is_asked(classifier, X):
    arbiter = arbiter_for(X.index)
    with pytest.raises(ValueError, match="the arbiter was asked nothing"):
        learner(classifier, max_samples=10).fit(X, arbiter)
    assert arbiter.triplet_queries == 0


@pytest.mark.parametrize("algorithm", ["brute", "ball_tree"])
def test_the_metric_finds_the_same_neighbours_as_chebyshev_on_the_votes(algorithm):
    model = learner().fit(NUMBERS, arbiter_for(PEOPLE.index))
    near = KNeighborsClassifier(9, metric=model.get_metric(), algorithm=algorithm, leaf_size=5)
    near = pickle.loads(pickle.dumps(near.fit(NUMBERS[:25], OLD[:25])))
    expected = np.sort(model.pairwise_distances(NUMBERS[25:], NUMBERS[:25]))[:, :9]
    assert expected.any()
    assert near.kneighbors(NUMBERS[25:])[0].tolist() == expected.tolist()


def test_after_a_column_transformer_rows_keep_their_names():
    steps = make_column_transformer((StandardScaler(), ["age", "pilot"]))
    pipeline = Pipeline([("columns", steps), ("fair", learner())])
    arbiter = arbiter_for(PEOPLE.index)
    table = clone(pipeline).fit_transform(NUMBERS, arbiter, fair__individuals=NUMBERS.index)
    frame = pipeline.set_output(transform="pandas").fit_transform(NUMBERS, arbiter)
    assert table.tolist() == frame.to_numpy().tolist() == EXPECTED
    assert list(frame.index) == list(PEOPLE.index)
    assert list(frame) == ["submetriclearner0", "submetriclearner1"]


@pytest.mark.parametrize("routing", [False, True])
def test_cross_validation_hands_each_fold_its_own_names(routing):
    given = {"arbiter": arbiter_for(range(SIZE)), "individuals": np.arange(SIZE)}
    with config_context(enable_metadata_routing=routing):
        fair = learner().set_fit_request(arbiter=True, individuals=True) if routing else learner()
        pipeline = Pipeline([("fair", fair), ("near", KNeighborsClassifier(metric="chebyshev"))])
        params = given if routing else {f"fair__{name}": value for name, value in given.items()}
        folds = KFold(2, shuffle=True, random_state=0)
        result = cross_validate(pipeline, ROWS, OLD, cv=folds, params=params, return_estimator=True)
    for fitted, (training, _) in zip(result["estimator"], folds.split(ROWS), strict=True):
        assert fitted["fair"].sample_ == training.tolist()
    assert result["test_score"].mean() > 0.6


def test_beside_class_labels_rows_need_names():
    with pytest.raises(ValueError, match="Pass individuals="):
        learner().fit(ROWS, OLD, arbiter=arbiter_for(range(SIZE)))
    model = learner().fit(NUMBERS, OLD, arbiter=arbiter_for(PEOPLE.index))
    assert model.transform(NUMBERS).tolist() == EXPECTED


class SelfServing(SubmetricLearner):
    """scikit-learn's checks pass no arbiter, so this brings one that goes by position."""

    def fit(self, X, y=None):
        size = X.shape[0] if hasattr(X, "shape") else len(np.asarray(X))
        arbiter = ExactArbiter(lambda a, b: abs(a - b) / size)
        return super().fit(X, y, arbiter=arbiter, individuals=range(size))


CHECKED = SelfServing(DecisionTreeClassifier(), alpha=0.34, representatives=2)


@pytest.mark.parametrize(
    ("estimator", "check"),
    list(estimator_checks.estimator_checks_generator(CHECKED)),
    ids=lambda value: getattr(value, "func", type(value)).__name__,
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize(
    "name",
    [
        "check_dataframe_column_names_consistency",
        "check_get_feature_names_out_error",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_global_output_transform_pandas",
    ],
)
def test_scikit_learns_checks_of_feature_names(name):
    getattr(estimator_checks, name)("SelfServing", clone(CHECKED))
