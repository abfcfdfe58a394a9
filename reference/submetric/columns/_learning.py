"""From a table and answers to a mixture of models."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from submetric.columns._catalogue import Catalogue
from submetric.columns._cells import Column, Floats
from submetric.columns._features import Curve, Label
from submetric.columns._likelihood import Answers, Panel
from submetric.columns._mixture import Mixture
from submetric.columns._model import Coordinate, Lessons, Model, Term, fitted
from submetric.columns._search import Walk

#: With fewer answers, there is no search for features.
_FEWEST = 20

#: The search reads at most this many answers. The weights are then fitted to all.
_MOST_SEARCHED = 3000

_POWERS: tuple[Literal[1, 2], ...] = (1, 2, 1, 2)
_MEMBERS = 10
MOVES = 250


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
        moves = min(MOVES, len(answers) // 3 + 5)
        for power in _POWERS:
            walk = Walk(power, catalogue, Lessons(searched, table), panel, rng)
            visited = []
            while walk.moves < moves:
                walk.sweep()
                visited.append(walk.fit)
            groups.append(visited[len(visited) // 2 :])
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
    from scipy.optimize import minimize

    count = len(left_out)
    logits = np.zeros(count)

    def loss(logits: Floats) -> tuple[float, Floats]:
        shares = np.exp(logits) / np.exp(logits).sum()
        likelihood, slope, _ = panel.judge(answers, shares @ left_out)
        gradient = left_out @ slope
        prior = 0.7
        return -likelihood - prior * np.log(shares).sum(), -shares * (
            gradient - shares @ gradient
        ) - prior * (1 - count * shares)

    for _ in range(2):
        logits = minimize(loss, logits, jac=True, method="L-BFGS-B", bounds=[(-8, 8)] * count).x
        shares = np.exp(logits) / np.exp(logits).sum()
        panel = panel.refitted(answers, shares @ left_out)
    return shares, panel
