"""Repairing a model's scores by a study's answers, under either method."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from submetric.columns.schedule import Indices
from submetric.columns.unfair_share import FairnessRule
from submetric.repair import anchors
from submetric.repair.extension import all_towards_own, extend_all
from submetric.repair.programme import RepairError, fair_scores
from submetric.scores import Floats, Score, all_gaps, gaps
from submetric.study.answer_set import Provenance
from submetric.study.columns_method import ColumnsMethod, columns_of
from submetric.study.display import ShownInNotebooks
from submetric.study.errors import StudyError
from submetric.study.method import Method, MethodName, OnProgress
from submetric.study.people import People
from submetric.study.population import Population, ScoredPairs, Scores, by_id
from submetric.study.population_audit import RISK
from submetric.study.ruler_method import RulerMethod, ruler_of

if TYPE_CHECKING:
    from submetric.columns import ColumnMetric

#: The ruler's estimates are no pseudometric, so under it the programme must hold everyone.
MOST_UNDER_THE_RULER = 2_000

UNKNOWN = -1  # an outcome
_REPAIRING = 4  # keeps these draws apart from others with the same seed
_ROUNDING = 1e-6  # of a distance in single precision


@dataclass(frozen=True, eq=False)
class Repair(ShownInNotebooks):
    """Repaired `scores`: by the study's estimated distances, no pair is unfair under `rule`.

    `before` and `after` have the model's scores and the repaired ones, in the order of
    `people.ids`. `fitted` has the indices of those whose own scores shaped the result.

    Under the ruler, no gap exceeds what the true distance allows by more than `excess`, except with
    chance `risk`. Under the columns method those are None, and it takes an audit to say how fair
    the scores are by the expert's own standard.
    """

    method_name: MethodName
    rule: FairnessRule
    people: People = field(repr=False)
    before: Floats = field(repr=False)
    after: Floats = field(repr=False)
    fitted: Indices = field(repr=False)
    excess: float | None
    risk: float | None
    provenance: Provenance = field(repr=False)
    _outcomes: Indices | None = field(repr=False)
    _pairs: ScoredPairs = field(repr=False)
    _distances: Floats = field(repr=False)

    @cached_property
    def scores(self) -> dict[str, Score]:
        """Each id's repaired score, as `Study.audit` takes them."""
        return dict(zip(self.people.ids, self.after.tolist(), strict=True))

    @property
    def moves(self) -> Floats:
        """How far each person's score moved, as a total variation."""
        return gaps(self.before, self.after)


class _Found(NamedTuple):
    after: Floats
    fitted: Indices
    distances: Floats
    excess: float | None = None
    risk: float | None = None


def repair(
    method: Method,
    people: People,
    scores: Scores,
    rule: FairnessRule,
    newcomers: People | None,
    outcomes: Mapping[str, int] | None,
    on_progress: OnProgress,
) -> Repair:
    if newcomers is not None:
        columns_of(method, "a repair for new people")
        people = people.joined(newcomers)
    if all(answer.usable is None for answer in method.answers):
        raise StudyError("the study has no answers to repair the scores by; ask the expert first")
    everyone = Population.of(people, scores, rule)
    if everyone.scores[0].size > anchors.MOST_CLASSES:
        raise StudyError(f"a repair takes at most {anchors.MOST_CLASSES} classes; merge rare ones")
    known = None if outcomes is None else _in_order(outcomes, everyone)
    pairs = everyone.examined(np.random.default_rng([method.plan.seed, 1, _REPAIRING]))
    if isinstance(method, ColumnsMethod):
        found = _by_columns(method, everyone, pairs, on_progress)
    else:
        found = _by_ruler(ruler_of(method), everyone, pairs, on_progress)
    after, fitted, distances, excess, risk = found
    over = rule.needed(gaps(after[pairs.first], after[pairs.second])) - distances
    if not over.max() <= _ROUNDING:
        raise RepairError(f"a repaired gap needs a distance that is {over.max():.3g} larger")
    name: MethodName = "columns" if isinstance(method, ColumnsMethod) else "ruler"
    result = (everyone.scores, after, fitted, excess, risk, method.given.provenance)
    return Repair(name, rule, people, *result, known, pairs, distances)


def _by_columns(
    method: ColumnsMethod, everyone: Population, pairs: ScoredPairs, on_progress: OnProgress
) -> _Found:
    """Only the teaching answers and the study's own people shape it.

    So the held-out answers can still judge it, and nobody's score depends on a newcomer.
    """
    metric, people = cast("ColumnMetric", method.fit()), everyone.people
    size, lipschitz = len(people.ids), everyone.rule.lipschitz
    total = size + len(pairs.first)
    rng = np.random.default_rng([method.plan.seed, 0, _REPAIRING])
    most = anchors.ANCHORS_FOR_ONE_SCORE if everyone.scores.ndim == 1 else anchors.ANCHORS
    fitted = anchors.choose_anchors(len(method.people.ids), most, rng)
    points = metric.embed(people.table(fitted))
    limits = lipschitz * metric.between_all(points, points) + everyone.rule.margin
    scores = anchors.anchor_scores(everyone.scores[fitted], np.minimum(limits, limits.T))
    after = np.empty_like(everyone.scores)
    for block in anchors.blocks(size, len(fitted)):
        some = metric.embed(people.table(range(size)[block]))
        after[block] = extend_all(scores, lipschitz * metric.between_all(some, points))
        on_progress(block.stop, total)
    distances, _ = pairs.predicted(metric, lambda done, _: on_progress(size + done, total))
    return _Found(all_towards_own(everyone.scores, after, everyone.rule.margin), fitted, distances)


def _by_ruler(
    method: RulerMethod, everyone: Population, pairs: ScoredPairs, on_progress: OnProgress
) -> _Found:
    """The limits are the estimates. The lower bounds alone would join nearly everyone at 0."""
    size, lipschitz = len(everyone.scores), everyone.rule.lipschitz
    if size > MOST_UNDER_THE_RULER:
        raise StudyError(
            f"under the ruler a repair takes at most {MOST_UNDER_THE_RULER:,} people, not "
            f"{size:,}; `submetric study new --method columns` takes more"
        )
    estimates, rounds = method.bounds().matrices(slice(None)).estimate, count(1)
    after = fair_scores(
        everyone.scores,
        lipschitz * np.minimum(estimates, estimates.T).clip(0) + everyone.rule.margin,
        on_round=lambda: on_progress(done := next(rounds), done + 1),
    )
    guarantee = method.guarantee(RISK)
    over = all_gaps(after, after) - lipschitz * guarantee.bounds.matrices(slice(None)).lower
    distances = estimates[pairs.first, pairs.second]
    return _Found(after, np.arange(size), distances, max(0, float(over.max())), guarantee.risk)


def _in_order(outcomes: Mapping[str, int], everyone: Population) -> Indices:
    """Those who have no outcome yet are left out of the accuracy."""
    given, classes = by_id(outcomes, "outcomes"), max(2, everyone.scores[0].size)
    for person, outcome in given.items():
        if person in everyone.people.rows and outcome not in range(classes):
            raise StudyError(
                f"the outcome of {person!r} must be a whole number from 0 to {classes - 1}, not "
                f"{outcome!r}; leave out those who have none"
            )
    known = np.array([given.get(person, UNKNOWN) for person in everyone.people.ids], np.intp)
    if len(np.unique(known[known != UNKNOWN])) < 2:
        raise StudyError("the outcomes must hold two different ones, by the people's ids as text")
    return known
