"""One model of the expert: a concave function of a norm of differences in a few coordinates.

A coordinate is a weighted sum of features. Under the 2-norm it also levels off, as a score does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtri

from submetric.columns._cells import Floats
from submetric.columns._features import Feature, Label
from submetric.columns._likelihood import Answers, Panel

#: The prior standard deviation of a term's weight.
WEIGHT = 0.2

#: A feature is divided by its standard deviation, or by this if that is less.
LEAST_DEVIATION = 0.03

_STRAIGHT = 1e-3
_SIDES = np.array([[1.0], [-1.0]])


@dataclass(frozen=True, eq=False)
class Term:
    """A standardised feature. The prior of its weight is normal, with this `mean` and `doubt`."""

    feature: Feature
    centre: float = 0
    deviation: float = 1
    mean: float = 0
    doubt: float = WEIGHT

    def __call__(self, table: Floats) -> Floats:
        return (self.feature(table) - self.centre) / self.deviation


@dataclass(frozen=True, eq=False)
class Coordinate:
    """tanh(bend * (shift + the weighted sum of the terms)) / bend, or one weighted label."""

    terms: tuple[Term, ...]
    weights: Floats
    bend: float = 0.7
    shift: float = 0

    @property
    def is_label(self) -> bool:
        return isinstance(self.terms[0].feature, Label)


@dataclass(frozen=True, eq=False)
class Model:
    power: Literal[1, 2]
    coordinates: tuple[Coordinate, ...]
    concavity: float = 0.5

    @property
    def terms(self) -> list[Term]:
        return [term for coordinate in self.coordinates for term in coordinate.terms]


def link(norm: Floats, concavity: float) -> Floats:
    """A concave, increasing map of [0, inf) into [0, 1] that keeps 0, and so keeps a pseudometric.

    It is (1 - exp(-concavity * norm)) / concavity, capped at 1 with a rounded corner.
    """
    bent = np.expm1(-concavity * norm) / -concavity
    return np.asarray(np.minimum(bent * (1 + _sixteenth_power(bent)) ** (-1 / 16), 1))


def _sixteenth_power(values: Floats) -> Floats:
    return np.square(np.square(np.square(np.square(values))))


class Lessons:
    """The answers, and the cells of the people in them: `table[:, answers.ends.ravel()]`."""

    def __init__(self, answers: Answers, table: Floats) -> None:
        self.answers, self.asked = answers, table[:, answers.ends.ravel()]
        self._values: dict[Term, Floats] = {}

    def term(self, feature: Feature) -> Term:
        if isinstance(feature, Label):
            return Term(feature)
        values = feature(self.asked)
        return Term(feature, values.mean(), max(values.std(), LEAST_DEVIATION))

    def values(self, terms: Sequence[Term]) -> Floats:
        """Of shape (terms, 2, pairs). A label has whether it differs at one end, and then 0."""
        known = self._values
        self._values = {term: known[term] if term in known else self._at(term) for term in terms}
        return np.array([self._values[term] for term in terms])

    def _at(self, term: Term) -> Floats:
        first, second = values = term(self.asked).reshape(2, -1)
        if isinstance(term.feature, Label):
            return np.array([first != second, np.zeros_like(first)])
        return np.asarray(values)


class _Layout:
    """A model's parameters as a vector: the weights, the concavity, the bends and the shifts."""

    def __init__(self, model: Model, lessons: Lessons) -> None:
        self.model, self.answers = model, lessons.answers
        terms, coordinates = model.terms, model.coordinates
        self.values = lessons.values(terms)
        self.sizes = [len(coordinate.terms) for coordinate in coordinates]
        self.owners = np.repeat(np.arange(len(coordinates)), self.sizes)
        self.bent = [k for k, c in enumerate(coordinates) if model.power == 2 and not c.is_label]
        bent, free = [coordinates[k] for k in self.bent], -np.inf
        weights = np.concatenate([coordinate.weights for coordinate in coordinates])
        self.start, self.mean, doubt, self.least = np.array(
            [(w, term.mean, term.doubt, free) for w, term in zip(weights, terms, strict=True)]
            + [(model.concavity, 0.4, 0.5, _STRAIGHT)]
            + [(coordinate.bend, 0.5, 1.2, _STRAIGHT) for coordinate in bent]
            + [(coordinate.shift, 0, 0.25, free) for coordinate in bent]
        ).T
        self.precision = doubt**-2

    def parts(self, vector: Floats) -> tuple[Floats, float, Floats, Floats]:
        terms, bent = len(self.owners), len(self.bent)
        rest = vector[terms + 1 :]
        return vector[:terms], float(vector[terms]), rest[:bent], rest[bent:]

    def unpack(self, vector: Floats) -> Model:
        weights, concavity, bends, shifts = self.parts(vector)
        shapes = dict(zip(self.bent, zip(bends, shifts, strict=True), strict=True))
        ends = np.cumsum(self.sizes)
        coordinates = tuple(
            Coordinate(old.terms, weights[end - len(old.terms) : end], *shapes.get(k, ()))
            for k, (old, end) in enumerate(zip(self.model.coordinates, ends, strict=True))
        )
        return replace(self.model, coordinates=coordinates, concavity=concavity)


class Fit:
    """A model at one vector of parameters, with the derivatives of its predictions there."""

    def __init__(self, layout: _Layout, vector: Floats, panel: Panel) -> None:
        self._layout, self._vector, self.panel = layout, vector, panel
        weights, self._concavity, bends, shifts = layout.parts(vector)
        mixing = np.zeros((len(layout.sizes), len(weights)))
        mixing[layout.owners, np.arange(len(weights))] = weights
        points = (mixing @ layout.values.reshape(len(weights), -1)).reshape(len(mixing), 2, -1)
        self._bends = bends.reshape(-1, 1, 1)
        self._sums = points[layout.bent] + shifts.reshape(-1, 1, 1)
        self._levelled = np.tanh(self._bends * self._sums)
        points[layout.bent] = self._levelled / self._bends
        self.gaps: Floats = points[:, 0] - points[:, 1]
        power = layout.model.power
        self.norm: Floats = (np.abs(self.gaps) ** power).sum(axis=0) ** (1 / power)
        self.distances = link(self.norm, self._concavity)
        self.predicted = layout.answers.contrast(self.distances)
        likelihood, self.slope, self.information = panel.judge(layout.answers, self.predicted)
        self.prior_slope: Floats = (layout.mean - vector) * layout.precision
        self.log_posterior = likelihood - 0.5 * float(self.prior_slope @ (layout.mean - vector))

    @cached_property
    def model(self) -> Model:
        return self._layout.unpack(self._vector)

    @cached_property
    def _link_slopes(self) -> tuple[Floats, Floats]:
        """The derivatives of each distance by the norm, and by the concavity."""
        concavity = self._concavity
        bent = np.expm1(-concavity * self.norm) / -concavity
        left, cap = 1 - concavity * bent, (1 + _sixteenth_power(bent)) ** (-17 / 16)
        return cap * left, cap * (self.norm * left - bent) / concavity

    @property
    def by_norm(self) -> Floats:
        return self._link_slopes[0]

    @cached_property
    def _by_gap(self) -> Floats:
        if self._layout.model.power == 1:
            return np.asarray(self.by_norm * np.sign(self.gaps))
        return self.gaps * (self.by_norm / np.maximum(self.norm, 1e-9))

    @cached_property
    def by_sum(self) -> Floats:
        """Each distance's derivative by each coordinate's sum, of shape (coordinates, 2, pairs)."""
        slopes: Floats = self._by_gap[:, np.newaxis] * _SIDES
        slopes[self._layout.bent] *= 1 - self._levelled**2
        return slopes

    @cached_property
    def jacobian(self) -> Floats:
        """Of shape (parameters, answers)."""
        layout, bends, levelled = self._layout, self._bends, self._levelled
        by_bend = (self._sums * (1 - levelled**2) - levelled / bends) / bends
        rows = [
            np.einsum("tep,tep->tp", self.by_sum[layout.owners], layout.values),
            self._link_slopes[1][np.newaxis],
            self._by_gap[layout.bent] * (by_bend[:, 0] - by_bend[:, 1]),
            self.by_sum[layout.bent].sum(axis=1),
        ]
        return layout.answers.contrast(np.concatenate(rows))

    @cached_property
    def gradient(self) -> Floats:
        return self.jacobian @ self.slope + self.prior_slope

    @cached_property
    def curvature(self) -> Floats:
        """Fisher's, with the prior's. A parameter that presses on its bound is held there."""
        layout, weighted = self._layout, self.jacobian * np.sqrt(self.information)
        is_held = (self._vector <= layout.least) & (self.gradient < 0)
        return np.asarray(weighted @ weighted.T + np.diag(layout.precision + 1e9 * is_held))

    def left_out(self) -> Floats:
        """To first order, each answer's prediction by a fit of the same terms to the others."""
        doubt = np.square(whitener(self.curvature) @ self.jacobian).sum(axis=0)
        kept = np.maximum(1 - doubt * self.information, 0.1)
        return np.asarray(np.clip(self.predicted - self.slope * doubt / kept, -1, 1))

    def improved(self) -> "Fit":
        """One step of Gauss and Newton, shortened until it helps."""
        root = whitener(self.curvature)
        step = root.T @ (root @ self.gradient)
        for length in (1, 0.4, 0.1):
            vector = np.maximum(self._vector + length * step, self._layout.least)
            if (fit := Fit(self._layout, vector, self.panel)).log_posterior > self.log_posterior:
                return fit
        return self


def whitener(curvature: Floats) -> Floats:
    """The matrix R for which R.T @ R is the inverse of `curvature`."""
    return np.asarray(dtrtri(dpotrf(curvature, lower=True)[0], lower=True)[0])


def fitted(model: Model, lessons: Lessons, panel: Panel, steps: int) -> Fit:
    """The model with its parameters moved towards the posterior mode, in at most `steps`."""
    layout = _Layout(model, lessons)
    fit = Fit(layout, layout.start, panel)
    for _ in range(steps):
        before, fit = fit, fit.improved()
        if fit.log_posterior < before.log_posterior + 0.2:
            break
    return fit
