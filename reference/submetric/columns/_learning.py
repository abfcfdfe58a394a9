"""From a table and answers to a mixture of models."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from submetric.columns._catalogue import Catalogue
from submetric.columns._cells import Column, Floats
from submetric.columns._features import Curve, Label
from submetric.columns._likelihood import Answers, Panel
from submetric.columns._mixture import Mixture
from submetric.columns._model import Coordinate, Fit, Lessons, Model, Term, fitted
from submetric.columns._search import Walk

#: With fewer answers, there is no search for features.
_FEWEST = 20

#: The search reads at most this many answers. The weights are then fitted to all.
_MOST_SEARCHED = 3000

_POWERS: tuple[Literal[1, 2], ...] = (1, 2, 1, 2)
_MEMBERS = 10
_MOST_MOVES = 200

#: A walk whose log likelihood is this far behind the best one's goes on from there instead.
_FAR_BEHIND = 20

#: How strongly the prior draws the groups' shares in the mixture towards equal ones.
_EVENNESS = 0.7


@dataclass(frozen=True)
class Learned:
    mixture: Mixture
    panel: Panel
    noise: float

    def spread(self, estimate: Floats, variance: Floats) -> Floats:
        """The likely size of the gap between an estimate and the number an expert would state."""
        return np.sqrt(self.noise**2 * (0.5 + estimate) + variance)


def learn(
    columns: Sequence[Column],
    table: Floats,
    answers: Answers,
    experts: int,
    rng: np.random.Generator,
) -> Learned:
    searched = answers.take(rng.permutation(len(answers)) < _MOST_SEARCHED)
    catalogue, panel = Catalogue(columns, table, searched.ends), Panel.assumed(experts)
    even = _even_model(catalogue, table)
    if not len(answers):
        return Learned(Mixture([even], np.ones(1)), panel, 0.25)
    lessons = Lessons(answers, table)
    for _ in range(3):
        fit = fitted(even, lessons, panel, 5)
        even, panel = fit.model, panel.refitted(answers, fit.left_out())
    groups = [[fit]]
    if len(answers) >= _FEWEST and catalogue.plain:
        groups += _search(catalogue, searched, table, panel, rng)
    if len(searched) < len(answers):
        groups = [[fitted(f.model, lessons, f.panel, 5) for f in group] for group in groups]
    left_out = np.array([np.mean([fit.left_out() for fit in group], axis=0) for group in groups])
    shares, panel = _stack(left_out, answers, panel)
    models, weights = [], []
    for group, share in zip(groups, shares, strict=True):
        count = min(len(group), round(share * _MEMBERS))
        for index in np.linspace(len(group) - 1, 0, count).round().astype(int):
            models.append(group[index].model)
            weights.append(share / count)
    mixture = Mixture(models, np.array(weights) / sum(weights))
    return Learned(mixture, panel, panel.average(panel.noise, answers))


def _search(
    catalogue: Catalogue, answers: Answers, table: Floats, panel: Panel, rng: np.random.Generator
) -> list[list[Fit]]:
    """For each walk, the fits that it visits once it has settled.

    Until then no answer is taken for a lapse, or those that call for a missing rule would be.
    """
    moves = min(_MOST_MOVES, len(answers) // 4 + 5)
    walks = [Walk(power, catalogue, Lessons(answers, table), panel, rng) for power in _POWERS]
    for share in 0.3, 0.55:
        for walk in walks:
            walk.until(share * moves, with_lapses=False)
        merits = [walk.fit.panel.judge(answers, walk.fit.left_out())[0] for walk in walks]
        best = walks[int(np.argmax(merits))].fit
        for walk, merit in zip(walks, merits, strict=True):
            if merit < max(merits) - _FAR_BEHIND:
                walk.fit = best
    return [walk.until(moves, with_lapses=True) or [walk.fit] for walk in walks]


def _even_model(catalogue: Catalogue, table: Floats) -> Model:
    """Gower's distance on ranks, in which every column counts alike until answers say otherwise."""
    weight = 1.2 / max(len({source.columns for source in catalogue.plain}), 1)
    terms = [
        Term(Label(s.columns[0]), mean=weight / 2, doubt=weight)
        if s.is_category
        else Term(Curve(s, s.ranks), mean=weight / (2 if s.is_missing else 1), doubt=1.5 * weight)
        for s in catalogue.plain
    ] or [Term(Label(), mean=0.4)]
    return Model(1, tuple(Coordinate((term,), np.array([term.mean])) for term in terms))


def _stack(left_out: Floats, answers: Answers, panel: Panel) -> tuple[Floats, Panel]:
    """The shares whose mean of the predictions best explains the answers left out of them."""
    count = len(left_out)
    logits = np.zeros(count)

    def loss(logits: Floats) -> tuple[float, Floats]:
        shares = softmax(logits)
        likelihood, slope, _ = panel.judge(answers, shares @ left_out)
        by_share = left_out @ slope
        by_logit = shares * (by_share - shares @ by_share) + _EVENNESS * (1 - count * shares)
        return -likelihood - _EVENNESS * np.log(shares).sum(), -by_logit

    for _ in range(2):
        logits = minimize(loss, logits, jac=True, method="L-BFGS-B", bounds=[(-8, 8)] * count).x
        panel = panel.refitted(answers, softmax(logits) @ left_out)
    return softmax(logits), panel
