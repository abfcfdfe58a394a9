"""A walk among models, which visits them roughly as often as the answers make them likely.

Each move frees one place in the model, and draws what fills it, or nothing, by prior chance times
evidence. The evidence of hundreds of features comes at once from a linear approximation of the
current fit. This resembles Gibbs sampling, but is not exact, and no guarantee rests on it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import log_ndtr

from submetric.columns._catalogue import Catalogue, Shelf, Singles
from submetric.columns._cells import Floats
from submetric.columns._features import Curve, Feature, Label, Rule, Source, curves_of
from submetric.columns._likelihood import Panel
from submetric.columns._model import (
    LEAST_DEVIATION,
    WEIGHT,
    Coordinate,
    Fit,
    Lessons,
    Model,
    Term,
    fitted,
    whitener,
)
from submetric.columns._rules import combine, promising_rules

#: For each norm, the prior mean of a lone term's weight to that power.
_LONE_WEIGHT = {1: 0.08, 2: 0.04}

#: The log prior chance of a rule's form.
_RULE = -2.0

_MOST_TERMS, _MOST_OFFERED, _MOST_CONDITIONS = 48, 300, 110


@dataclass(frozen=True)
class _Offer:
    """Features that could fill a place: their values at the pairs, and their log prior chances."""

    feature: Callable[[int], Feature]
    values: Singles
    log_priors: Floats
    are_labels: bool = False


class _Place:
    """The linear problem that is left when a term is taken out of a fit, or none is.

    `coordinate` is the index of the sum that the new term joins, or None if it stands alone.
    """

    def __init__(self, fit: Fit, lessons: Lessons, coordinate: int | None, old: int | None) -> None:
        self._answers, self._power = lessons.answers, fit.model.power
        self._is_lone = coordinate is None
        if coordinate is not None:
            self._slope = fit.by_sum[coordinate]
        else:
            self._slope = fit.by_norm / (2 * np.hypot(fit.norm, 0.1) if self._power == 2 else 1)
        self._slope = self._slope.astype(np.float32)
        residual, kept = fit.slope, np.ones(len(fit.jacobian), np.bool_)
        if old is not None:
            weight = np.concatenate([each.weights for each in fit.model.coordinates])[old]
            effect = fit.jacobian[old] * weight / (self._power if self._is_lone else 1)
            residual, kept[old] = residual + fit.information * effect, False
        root = whitener(fit.curvature[kept][:, kept])
        others = root @ fit.jacobian[kept]
        absorbed = others @ residual + root @ fit.prior_slope[kept]
        self._residual = (residual - fit.information * (absorbed @ others)).astype(np.float32)
        self._others = (others * fit.information).T.astype(np.float32)
        self._information = fit.information.astype(np.float32)

    def weigh(self, offer: _Offer) -> tuple[Floats, Floats]:
        """Each feature's log evidence against an empty place, and its likely weight."""
        values, power = offer.values, self._power
        sample = values[:, 0, :256]
        deviation = 1 if offer.are_labels else np.maximum(sample.std(axis=1), LEAST_DEVIATION)
        if self._is_lone:
            effects = values[:, 0] - values[:, 1]
            (np.abs if power == 1 else np.square)(effects, out=effects)
            effects *= self._slope
            unit = deviation**power
        else:
            effects, unit = np.einsum("fep,ep->fp", values, self._slope), deviation
        effects = self._answers.contrast(effects)
        pull = (effects @ self._residual).astype(np.float64) / unit
        whole = np.square(effects) @ self._information
        precision = np.maximum(whole - np.square(effects @ self._others).sum(axis=1), 1e-4 * whole)
        precision = precision.astype(np.float64) / unit**2
        if not self._is_lone:
            precision += WEIGHT**-2
            return (pull**2 / precision - np.log(precision * WEIGHT**2)) / 2, pull / precision
        # The weight's power has an exponential prior, since it cannot be negative.
        mean, root = _LONE_WEIGHT[power], np.sqrt(precision + 1)
        z = (pull - 1 / mean) / root
        evidence = z**2 / 2 + log_ndtr(z) + np.log(np.sqrt(2 * np.pi) / (root * mean))
        return evidence, np.minimum(np.maximum(z, 0.3) / root, 0.5) ** (1 / power)


class Walk:
    """A walk among the models of one norm. Only those of the 1-norm have rules."""

    def __init__(
        self,
        power: Literal[1, 2],
        catalogue: Catalogue,
        lessons: Lessons,
        panel: Panel,
        rng: np.random.Generator,
    ) -> None:
        self._catalogue, self._lessons, self._rng = catalogue, lessons, rng
        start = Model(power, (Coordinate((Term(Label()),), np.array([0.4])),))
        self.fit = fitted(start, lessons, panel, 3)
        self._labels = [Label(), *catalogue.labels]
        self._differ = lessons.values([Term(label) for label in self._labels]).astype(np.float32)
        self._moves = 0

    def until(self, moves: float, with_lapses: bool) -> list[Fit]:
        """Walk on until it has made so many moves in all, and return the fit after each sweep."""
        visited = []
        while self._moves < moves:
            self._sweep(with_lapses)
            visited.append(self.fit)
        return visited

    def _sweep(self, with_lapses: bool) -> None:
        """Offer a new coordinate, a new term to each sum, and another feature for each term."""
        rng = self._rng
        for _ in range(2):
            self._move(None, None, self._lone_offers(None))
        if self.fit.model.power == 1:
            self._move(None, None, self._new_rules())
        for term in [self.fit.model.terms[k] for k in rng.permutation(len(self.fit.model.terms))]:
            self._reconsider(term)
        for index, coordinate in enumerate(self.fit.model.coordinates):
            if not coordinate.is_label and (self.fit.model.power == 2 or rng.random() < 0.4):
                source = curves_of(coordinate.terms[rng.integers(len(coordinate.terms))].feature)[0]
                self._move(index, None, self._curve_offers(None, source, coordinate))
        panel = self.fit.panel.refitted(self._lessons.answers, self.fit.left_out(), with_lapses)
        self.fit = fitted(self.fit.model, self._lessons, panel, 3)

    def _reconsider(self, term: Term) -> None:
        model = self.fit.model
        index, coordinate = next(c for c in enumerate(model.coordinates) if term in c[1].terms)
        if len(coordinate.terms) > 1 and not isinstance(term.feature, Rule):
            self._move(
                index, term, self._curve_offers(term, curves_of(term.feature)[0], coordinate)
            )
        elif isinstance(term.feature, Rule):
            offers = self._rule_offers(term, term.feature)
            self._move(index if len(coordinate.terms) > 1 else None, term, offers)
        else:
            self._move(None, term, self._lone_offers(term))

    def _move(self, coordinate: int | None, old: Term | None, offered: Iterator[_Offer]) -> None:
        fit, terms = self.fit, self.fit.model.terms
        if old is None and len(terms) >= _MOST_TERMS:
            return
        self._moves += 1
        offers = [offer for offer in offered if len(offer.values)]
        place = _Place(fit, self._lessons, coordinate, None if old is None else terms.index(old))
        evidence, weights = map(np.concatenate, zip(*map(place.weigh, offers), strict=True))
        odds = np.r_[evidence + np.concatenate([o.log_priors for o in offers]), 0]
        chosen = int(np.argmax(odds + self._rng.gumbel(size=len(odds))))
        new = None
        if chosen < len(evidence):
            starts = np.cumsum([0, *(len(offer.values) for offer in offers)])
            k = int(np.searchsorted(starts, chosen, "right")) - 1
            new = offers[k].feature(chosen - starts[k]), float(weights[chosen])
        if (new and new[0]) == (old and old.feature) or (new is None and len(terms) == 1):
            return
        model = self._changed(coordinate, old, new)
        changed = fitted(model, self._lessons, fit.panel, 3)
        # The linear approximation can mislead, and then the move is not made.
        if changed.log_posterior > fit.log_posterior - (3 if new else 9):
            self.fit = changed

    def _changed(
        self, index: int | None, old: Term | None, new: tuple[Feature, float] | None
    ) -> Model:
        coordinates = []
        for k, coordinate in enumerate(self.fit.model.coordinates):
            pairs = zip(coordinate.terms, coordinate.weights, strict=True)
            kept = [(term, weight) for term, weight in pairs if term is not old]
            if new and k == index:
                kept.append((self._lessons.term(new[0]), new[1]))
            if kept:
                terms, weights = zip(*kept, strict=True)
                coordinates.append(replace(coordinate, terms=terms, weights=np.array(weights)))
        if new and index is None:
            coordinates.append(Coordinate((self._lessons.term(new[0]),), np.array([new[1]])))
        return replace(self.fit.model, coordinates=tuple(coordinates))

    def _in_use(self, old: Term | None) -> list[Curve]:
        others = [term for term in self.fit.model.terms if term is not old]
        return list(dict.fromkeys(curve for term in others for curve in curves_of(term.feature)))

    def _log_chances(self, old: Term | None, home: Coordinate | None = None) -> dict[Source, float]:
        """An expert who uses a source once is likely to use it again, above all in the same sum."""
        chances = {source: 0.5 * chance for source, chance in self._catalogue.chances.items()}
        beside = [
            c for t in (home.terms if home else ()) if t is not old for c in curves_of(t.feature)
        ]
        for curves, share in (self._in_use(old), 0.15), (beside, 0.2):
            for curve in curves:
                chances[curve.source] += share / len(curves)
        return dict(zip(chances, np.log(list(chances.values())).tolist(), strict=True))

    def _curve_offers(
        self, old: Term | None, near: Curve | None, home: Coordinate | None = None
    ) -> Iterator[_Offer]:
        """The variants of `near`, the curves in use elsewhere, and other sources' outlines."""
        catalogue, chances = self._catalogue, self._log_chances(old, home)
        if near is not None:
            yield _offer(catalogue.variants(near, self._rng), chances)
            chances[near.source] = -np.inf
        at_home = [term.feature for term in home.terms if term is not old] if home else []
        if used := [curve for curve in self._in_use(old) if curve not in at_home]:
            log_priors = np.full(len(used), np.log(0.3 / len(used)))
            yield _Offer(used.__getitem__, catalogue.shelve(used).values, log_priors)
        yield _offer(self._some(catalogue.outlines, _MOST_OFFERED), chances)

    def _lone_offers(self, old: Term | None) -> Iterator[_Offer]:
        near = old.feature if old and isinstance(old.feature, Curve) else None
        yield from self._curve_offers(old, near)
        taken = {term.feature for term in self.fit.model.terms if term is not old}
        log_priors = np.full(len(self._labels), np.log(0.5 / len(self._catalogue.plain)))
        log_priors[0] = 0
        log_priors[[label in taken for label in self._labels]] = -np.inf
        yield _Offer(self._labels.__getitem__, self._differ, log_priors, are_labels=True)
        if near and self.fit.model.power == 1:
            conditions = self._some(self._catalogue.conditions, _MOST_CONDITIONS)
            kept = near if self._rng.random() < 0.5 else ~near
            yield from self._joined(old, kept, conditions, self._log_chances(old), "+-x")

    def _rule_offers(self, old: Term, rule: Rule) -> Iterator[_Offer]:
        """Keep one of the rule's conditions, and offer others for the second, or none."""
        catalogue, chances = self._catalogue, self._log_chances(old)
        kept, freed = curves_of(rule)[:: self._rng.choice([1, -1])]
        own = catalogue.shelve([kept])
        yield _Offer(lambda _: kept, own.values, np.array([self._log_prior(old, kept)]))
        forms = "x" if rule.is_exclusive else "+-"
        if freed.source.is_category:
            forms = forms[0]
        yield from self._joined(old, kept, catalogue.variants(freed, self._rng), chances, forms)
        if used := self._in_use(old):
            shelf = catalogue.shelve([replace(curve, log_prior=0) for curve in used])
            yield from self._joined(old, kept, shelf, chances, "+-x")
        chances[freed.source] = -np.inf
        others = catalogue.conditions if self._rng.random() < 0.5 else catalogue.outlines
        yield from self._joined(old, kept, self._some(others, _MOST_CONDITIONS), chances, forms)

    def _joined(
        self, old: Term | None, kept: Curve, shelf: Shelf, chances: dict[Source, float], forms: str
    ) -> Iterator[_Offer]:
        """Rules of `kept` and each curve ("+"), its opposite ("-"), or one of the two ("x")."""
        own = self._catalogue.shelve([kept]).values
        log_priors = _offer(shelf, chances).log_priors + self._log_prior(old, kept) + _RULE
        for form in forms:

            def rule(index: int, form: str = form) -> Rule:
                curve = shelf.curves[index]
                return Rule(kept, ~curve if form == "-" else curve, form == "x")

            values = 1 - shelf.values if form == "-" else shelf.values
            yield _Offer(rule, combine(own, values, form == "x"), log_priors)

    def _log_prior(self, old: Term | None, curve: Curve) -> float:
        """Of a curve that is not up for change, and so stands for all the shapes near it."""
        return self._log_chances(old)[curve.source] + max(curve.log_prior, -3)

    def _new_rules(self) -> Iterator[_Offer]:
        fit, chances = self.fit, self._log_chances(None)
        conditions = self._some(self._catalogue.conditions, _MOST_CONDITIONS)
        if more := self._in_use(None) + self._catalogue.random_sets(self._rng):
            values = np.concatenate([conditions.values, self._catalogue.shelve(more).values])
            conditions = Shelf([*conditions.curves, *more], values)
        slope = np.r_[fit.slope, -fit.slope[self._lessons.answers.numbers :]] * fit.by_norm
        rules, values = promising_rules(conditions, slope, 90)
        log_priors = [
            _RULE + sum(chances[c.source] + max(c.log_prior, -3) for c in curves_of(rule))
            for rule in rules
        ]
        yield _Offer(rules.__getitem__, values, np.array(log_priors))

    def _some(self, shelf: Shelf, most: int) -> Shelf:
        if len(shelf.curves) <= most:
            return shelf
        return shelf.take(self._rng.choice(len(shelf.curves), most, replace=False))


def _offer(shelf: Shelf, log_chances: dict[Source, float]) -> _Offer:
    curves: Sequence[Curve] = shelf.curves
    log_priors = np.array([log_chances[curve.source] + curve.log_prior for curve in curves])
    return _Offer(curves.__getitem__, shelf.values, log_priors)
