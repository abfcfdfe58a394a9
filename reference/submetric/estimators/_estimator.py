"""The PAC learner as a scikit-learn transformer."""

import warnings
from collections.abc import Callable, Hashable, Iterable
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils import Tags, _safe_indexing, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from submetric._frames import columns_of, is_pandas_like, require_order
from submetric.estimators._asking import AnyArbiter, ask, find_arbiter, is_arbiter
from submetric.estimators._classifiers import (
    Classifier,
    Seed,
    draw_seed,
    dry_run,
    require_model,
    seeded,
    train_on_kept,
)
from submetric.estimators._measuring import measure
from submetric.estimators._parameters import (
    choose_rows,
    error_bound,
    require_room_for_noise,
    thresholds_and_values,
    uses_ruler,
)
from submetric.estimators._tables import (
    Table,
    as_cells,
    as_table,
    blanks_of,
    layout_of,
    pairs_in_order,
    row_names,
)
from submetric.estimators._votes import RowMetric, Voters
from submetric.ruler import Errors
from submetric_spec.logic import Number


class SubmetricLearner(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Learns distances from an arbiter, and extends them to rows that the arbiter never saw.

    Ilvento, Algorithms 6 and 7, or 11 and 12 for a relaxed arbiter. If the arbiter answers as the
    paper assumes, a pair is overestimated by more than `error_bound_` only where a copy of
    `classifier` errs. With a relaxed arbiter, errors less than 4 alpha_h from the copy's threshold
    do no harm. The guarantee that errors are rare rests on your assumption that the classifier
    learns who is within each threshold of each representative (Assumptions 1 and 2). Nothing checks
    that.

    Parameters
    ----------
    classifier : any classifier or pipeline that can take X. None is a forest of 30 trees.
        A data frame of any library reaches it as one of pandas.
    alpha : the overestimate to allow for rounding. A relaxed arbiter adds 8 alpha_h to it.
    representatives : how many rows to draw at random, or a list of their names.
    max_samples : the most rows to have labelled, drawn at random. None is all of them.
    thresholds : the distances to learn, rising from 0. None is the multiples of `alpha`.
        For a relaxed arbiter they must be more than 2 alpha_h apart.
    remap : whether to cut gaps between `thresholds` to `alpha` (section 1.6), or refuse them.
    labelling : "sort" asks the paper's questions. "ruler" is our method, which asks fewer and has
        the same `error_bound_`; from an exact arbiter it gets the very same labels.
    errors : for the ruler, how the arbiter errs, as a `submetric.ruler.Errors`, if it does.
    random_state : seeds both draws, and whatever the classifier leaves unseeded.

    Attributes
    ----------
    error_bound_ : the largest step in `threshold_values_`, which is at most `alpha`; plus
        8 alpha_h for a relaxed arbiter. With `errors` there is no guarantee, and it is None.
    representatives_, sample_ : the names of the rows that the arbiter was asked about.
    sample_distances_ : its distances between those, rounded down; a column for each representative.
        A relaxed arbiter's are not rounded, and are within 2 alpha_h either way. With `errors`
        they are the middles of probable intervals.
    thresholds_, threshold_values_ : the thresholds, and what `transform` gives for each.
    classifiers_ : for each representative, one for each threshold above 0. 1 means below.
    n_examples_ : how many rows each of those was trained on. Ambiguous labels are left out.
    queries_, query_bounds_ : the questions asked, and the most that could have been, by kind.
        With `errors` there is no upper bound, and `query_bounds_` is None.

    Examples
    --------
    >>> from submetric import ExactArbiter
    >>> X = np.linspace(0, 1, 101).reshape(-1, 1)
    >>> arbiter = ExactArbiter(lambda i, j: abs(i - j) / 100)  # an array's rows go by position
    >>> model = SubmetricLearner(alpha=0.25, representatives=[0]).fit(X, arbiter)
    >>> model.transform([[0.123], [0.876]]).tolist()
    [[0.0], [0.75]]
    >>> model.pair_distance([[[0.123], [0.876]]]).tolist(), model.get_metric()([0.123], [0.876])
    ([0.75], 0.75)
    >>> model.pairwise_distances([[0.123], [0.876]]).tolist()
    [[0.0, 0.75], [0.75, 0.0]]
    >>> from submetric import SimulatedArbiter
    >>> unsure = SimulatedArbiter.always_unsure(arbiter.metric, alpha_l=1 / 128, alpha_h=1 / 64)
    >>> model.error_bound_, model.fit(X, unsure).error_bound_
    (0.25, 0.375)
    """

    def __init__(
        self,
        classifier: Classifier | None = None,
        *,
        alpha: Number = 0.1,
        representatives: int | Iterable[Hashable] = 8,
        max_samples: int | None = None,
        thresholds: Iterable[Number] | None = None,
        remap: bool = False,
        labelling: Literal["sort", "ruler"] = "sort",
        errors: Errors | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.classifier = classifier
        self.alpha = alpha
        self.representatives = representatives
        self.max_samples = max_samples
        self.thresholds = thresholds
        self.remap = remap
        self.labelling = labelling
        self.errors = errors
        self.random_state = random_state

    def fit(
        self,
        X: Table,
        y: object = None,
        *,
        arbiter: AnyArbiter | None = None,
        individuals: Iterable[Hashable] | None = None,
    ) -> Self:
        """Ask the arbiter, exact or relaxed, about a sample of X, and train on its answers.

        Call `fit(X, arbiter)`. Where `y` holds class labels for a later step, they are ignored
        and the arbiter goes by name. It is not kept. It knows each row by its entry in
        `individuals`, or else by a pandas index, or else by its position.
        """
        self.__dict__.pop("_voters", None)  # a failed fit must not leave the old model in use
        thresholds, values = thresholds_and_values(self.alpha, self.thresholds, self.remap)
        by_ruler, errors = uses_ruler(self.labelling, self.errors), self.errors
        seed = draw_seed(self.random_state)
        classifier = seeded(self._classifier(), seed)
        table = self._table(X, reset=True)
        names = row_names(table, individuals)
        chosen, rows = choose_rows(names, self.representatives, self.max_samples, seed)
        found, alpha_h = find_arbiter(y, arbiter, len(chosen), by_ruler)
        if alpha_h is not None and errors is not None and not errors.noise:
            raise ValueError(
                "errors has no noise, but a relaxed arbiter's numbers are inexact; give noise too"
            )
        if alpha_h is not None and errors is None:
            require_room_for_noise(thresholds, alpha_h, are_default=self.thresholds is None)
        if not (y is None or is_arbiter(y) or is_pandas_like(X)) and individuals is None:
            raise ValueError(
                "X has no index to name its rows, and a split of X and y would move them unseen. "
                "Pass individuals= (STEP__individuals= in a pipeline) with the arbiter's name for "
                "each row: numpy.arange(len(X)) if it knows them by position"
            )
        training = _safe_indexing(table, rows)
        dry_run(classifier, training, table)

        self.representatives_ = [names[row] for row in chosen]
        self.sample_ = [names[row] for row in rows]
        self.thresholds_, self.threshold_values_ = np.array(thresholds, float), np.array(values)
        self.error_bound_ = None if errors else error_bound(values, self.alpha, alpha_h)
        wanted = self.sample_, self.representatives_, thresholds
        answers = measure(found, *wanted, alpha_h, errors) if by_ruler else ask(found, *wanted)
        self.queries_, self.query_bounds_ = answers.queries, answers.query_bounds
        self.sample_distances_, self.n_examples_ = answers.distances, answers.kept.sum(axis=2)
        self.classifiers_ = [
            [train_on_kept(classifier, training, *task) for task in zip(below, kept, strict=True)]
            for below, kept in zip(answers.below, answers.kept, strict=True)
        ]
        self._n_features_out = len(chosen)
        self._voters = Voters(
            self.classifiers_, values, table.shape[1], layout_of(table), blanks_of(table)
        )
        self._warn_if_all_zero(training, answers.tell_rows_apart, bool(alpha_h) and not errors)
        return self

    def transform(self, X: Table) -> NDArray[np.float64]:
        """Each row's estimated distance to each representative.

        The Chebyshev distance between two transformed rows is their learned distance, which the
        paper calls h_R.
        """
        return self._vote(X)

    def pair_distance(self, pairs: ArrayLike) -> NDArray[np.float64]:
        """The learned distance for `pairs`, of shape (pairs, 2, features) as in metric-learn."""
        check_is_fitted(self)
        cells, width = as_cells(pairs_in_order(pairs, self._voters.layout)), self._voters.width
        if cells.shape[1:] != (2, width) or not len(cells):
            raise ValueError(
                f"pairs must have the shape (n_pairs, 2, {width}), with at least one pair, not "
                f"{cells.shape}; numpy.stack([A, B], axis=1) pairs the rows of two tables"
            )
        votes = self._voters.vote(cells.reshape(-1, width))
        return np.asarray(np.abs(votes[::2] - votes[1::2]).max(axis=1))

    def pairwise_distances(self, X: Table, Y: Table | None = None) -> NDArray[np.float64]:
        """The learned distance from every row of X to every row of Y, or of X itself."""
        votes = self._vote(X)
        return np.asarray(cdist(votes, votes if Y is None else self._vote(Y), "chebyshev"))

    def get_metric(self) -> Callable[[ArrayLike, ArrayLike], float]:
        """The learned distance as a function of two rows, for any `metric=`.

        A later fit does not change it. It calls every classifier on each new row alone, so
        `transform` followed by `metric="chebyshev"` gives the same distances much faster.
        """
        check_is_fitted(self)
        return RowMetric(self._voters)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_voters")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        taken = get_tags(self._classifier()).input_tags
        tags.input_tags.allow_nan, tags.input_tags.sparse = taken.allow_nan, taken.sparse
        return tags

    def _classifier(self) -> Classifier:
        if self.classifier is None:
            default: Classifier = RandomForestClassifier(n_estimators=30)
            return default
        require_model("classifier", self.classifier, "SVC()")
        return self.classifier

    def _table(self, X: Table, *, reset: bool) -> Table:
        table = as_table(X)
        validate_data(self, table, reset=reset, skip_check_array=True)
        if not reset:  # scikit-learn checks only labels that are text
            require_order("X", table, columns_of(self._voters.layout))
        return table

    def _vote(self, X: Table) -> NDArray[np.float64]:
        """`transform`, as an array whatever `set_output` says."""
        check_is_fitted(self)
        return self._voters.vote(self._table(X, reset=False))

    def _warn_if_all_zero(self, training: Table, told_apart: bool, is_relaxed: bool) -> None:
        if np.ptp(self._voters.vote(training), axis=0).any():
            return
        if told_apart:
            reason = (
                "the arbiter told rows apart, but the classifiers do not; give X the features that "
                "the arbiter goes by, or use a more flexible classifier"
            )
        elif is_relaxed:
            reason = (
                "no threshold has rows on both sides whose labels are more than 2 alpha_h from it; "
                "use other thresholds, more representatives or rows, or a more precise arbiter"
            )
        else:
            reason = (
                "from each representative, the arbiter's distances all round down to one "
                "threshold; lower alpha, or use more representatives or rows"
            )
        warnings.warn(f"every learned distance in the sample is 0: {reason}", stacklevel=3)
