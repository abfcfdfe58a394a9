"""The parts of a repair that run on arrays, against plainer ways to the same result."""

from collections.abc import Callable, Iterator
from itertools import combinations, pairwise, permutations, product
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.optimize import linprog
from scipy.spatial.distance import cdist

from submetric.repair import programme
from submetric.repair.accuracy import shrunk
from submetric.repair.anchors import anchor_scores
from submetric.repair.extension import (
    all_towards_own,
    extend,
    extend_all,
    extend_classes,
    stretch,
    towards_own,
)
from submetric.repair.programme import KNOTS, fair_scores, loss
from submetric.scores import Floats, all_gaps, as_columns
from submetric_checks.engines.kit import Edit, Examples, Mutant, Trials, Verdict, checks
from submetric_spec.study.repair import REPAIR, REPAIR_OF_CLASSES

OnArrays: TypeAlias = Callable[..., Floats]


class _Model(NamedTuple):
    scores: Floats
    limits: Floats


def _models(size: int, widths: tuple[int, ...]) -> Callable[[int], Iterator[_Model]]:
    """People on a grid, so that some are at distance 0. A width of 1 is a number each."""

    def models(seeds: int) -> Iterator[_Model]:
        for seed, width in product(range(seeds), widths):
            rng = np.random.default_rng([seed, width])
            points = rng.integers(4, size=(size, 2)) / 10
            scores = rng.random(size) if width == 1 else rng.dirichlet([0.5] * width, size)
            yield _Model(scores, cdist(points, points))

    return models


def _seeded(judge: Callable[[_Model], Verdict], size: int, *widths: int) -> Trials:
    domain = f"models of {size} people, from {{}} seeds for each number of classes"
    return [Examples(judge, _models(size, widths), domain, (3, 30))]


def _repaired(scores: Floats, limits: Floats, fit: OnArrays) -> Floats:
    return extend_all(fit(scores, limits), limits)


@checks(
    REPAIR,
    Mutant("solves even so", fit=Edit("<= ROUNDING:\n", "<= -1:\n", fair_scores)),
    Mutant("allows 99/100 of a limit", fit=Edit("= limits if", "= 0.99 * limits if")),
)
def a_fair_model_is_unchanged(fit: OnArrays = anchor_scores) -> Trials:
    def judge(model: _Model) -> Verdict:
        tight = np.maximum(model.limits, all_gaps(model.scores, model.scores))
        moved = np.abs(_repaired(model.scores, tight, fit) - model.scores).max()
        return Verdict(bool(moved <= 1e-15), moved=float(moved))

    return _seeded(judge, 12, 1)


def _least_loss(scores: Floats, limits: Floats, each_class: bool) -> float:
    """With a variable for each score and for its loss, and every constraint written out."""
    people, width = as_columns(scores).shape
    size, old = people * width, scores.ravel()
    new, own = np.split(np.eye(2 * size), 2)
    of = new.reshape(people, width, -1)
    sizes = [1] if each_class or width == 1 else range(1, width)
    events = [list(event) for count in sizes for event in combinations(range(width), count)]
    rows = [
        ((of[a, event] - of[b, event]).sum(axis=0), limits[a, b])
        for (a, b), event in product(permutations(range(people), 2), events)
    ]
    for low, high, sign, k in (
        (*piece, sign, k) for piece in pairwise(KNOTS) for sign in (1, -1) for k in range(size)
    ):
        slope = sign * (low + high)  # of the square's chord from low to high
        rows.append((slope * new[k] - own[k], slope * old[k] + low * high))
    totals = (of.sum(axis=1), np.ones(people)) if width > 1 else (None, None)
    return float(linprog(own.sum(axis=0), *zip(*rows, strict=True), *totals).fun)


@checks(
    REPAIR,
    Mutant("keeps 1/1000 in reserve", solve=Edit("limits - _RESERVE", "limits - 1e-3")),
    Mutant(
        "takes the absolute change",
        solve=Edit("knots[1:] + knots[:-1]", "np.ones(pieces)", programme._solve),
    ),
    Mutant(
        "lets a gap be a millionth over",
        solve=Edit("    return found\n", "    return found * (1 + 1e-6)\n"),
    ),
)
def has_the_least_loss(solve: OnArrays = fair_scores) -> Trials:
    def judge(model: _Model) -> Verdict:
        over = extra = 0.0
        for each_class in (False, True)[: model.scores.ndim]:
            found = solve(*model, each_class=each_class)
            parts = as_columns(found).T if each_class else [found]
            over = max(over, *((all_gaps(part, part) - model.limits).max() for part in parts))
            extra = max(extra, abs(loss(model.scores, found) - _least_loss(*model, each_class)))
        return Verdict(bool(over <= 1e-12 and extra <= 1e-5), over=float(over), extra_loss=extra)

    return [*_seeded(judge, 20, 1), *_seeded(judge, 8, 3, 4)]


@checks(
    REPAIR,
    Mutant("divides by 2.01", bulk=Edit("/ 2", "/ 2.01")),
    Mutant("divides the margin by 1.99", towards=Edit("margin / 2", "margin / 1.99")),
    Mutant(
        "leaves out the stretch", bulk=Edit("limits / float(stretch(scores.shape[1]))", "limits")
    ),
)
def arrays_give_the_plain_scores(
    bulk: OnArrays = extend_all, towards: OnArrays = all_towards_own
) -> Trials:
    def judge(model: _Model) -> Verdict:
        plain = extend if model.scores.ndim == 1 else extend_classes
        anchors, limits = model.scores[:4], model.limits[:, :4]
        expected = np.array([plain(anchors.tolist(), row) for row in limits.tolist()], np.float64)
        apart = float(np.abs(bulk(anchors, limits) - expected).max())
        if model.scores.ndim == 1:
            moved = [towards_own(*two, 0.25) for two in zip(model.scores, expected, strict=True)]
            apart += float(np.abs(towards(model.scores, expected, 0.25) - np.array(moved)).max())
        return Verdict(apart <= 1e-12, apart=apart)

    return _seeded(judge, 12, 1, 2, 3, 6)


@checks(
    REPAIR_OF_CLASSES,
    Mutant("stretches by 1/100 more", fit=Edit("/ float(", "/ 1.01 / float(")),
)
def a_fair_model_moves_little(fit: OnArrays = anchor_scores) -> Trials:
    def judge(model: _Model) -> Verdict:
        scores, classes = model.scores, model.scores.shape[1]
        found = loss(scores, _repaired(scores, all_gaps(scores, scores), fit))
        most = loss(scores, shrunk(scores, float(1 / stretch(classes))))
        return Verdict(found <= most + 1e-6, loss=found, of_shrinking=most)

    def sure_of_a_class(most: int) -> Iterator[_Model]:
        return (_Model(np.eye(classes), 1 - np.eye(classes)) for classes in range(2, most + 1))

    worst = Examples(judge, sure_of_a_class, "one person sure of each of up to {} classes", (4, 9))
    return [worst, *_seeded(judge, 8, 3, 5)]
