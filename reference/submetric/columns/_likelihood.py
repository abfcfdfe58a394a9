"""How likely the answers are, given distances, from experts who err.

A number is the distance, on the expert's own scale, plus logistic noise, and 0 and 1 stand for
anything beyond them. A comparison follows the difference of two distances plus logistic noise, and
"too close" counts as half an answer each way. With some chance, a lapse, an answer is random.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from submetric.columns._cells import Floats
from submetric.relaxed_arbiters import CLOSER, FARTHER
from submetric.ruler.questions import ROUNDING, Answer, Question, require_answer, restored

Array = TypeVar("Array", bound=NDArray[Any])

#: The standard deviation of the logistic distribution.
_LOGISTIC = np.pi / np.sqrt(3)

#: An answer of 0 or 1 means a distance within this of the end, or beyond it.
_END = 0.025

_NOISES = np.geomspace(0.015, 0.6, 24)
_LAPSES = np.array([0.005, 0.02, 0.05, 0.1, 0.15, 0.25, 0.4, 0.6, 0.8, 0.98])

#: The scale, noise, blur and lapse at which an expert's answers have next to no weight.
_CARELESS = (1, _NOISES[-1], _NOISES[-1], _LAPSES[-1])


@dataclass(frozen=True)
class Answers:
    """The numbers, and then the comparisons, whose value is 1 if the first pair is the farther.

    `ends`, of shape (2, pairs), has each answer's first pair, and then each comparison's second.
    """

    ends: NDArray[np.intp]
    values: Floats
    by: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.values)

    @property
    def numbers(self) -> int:
        return 2 * len(self) - int(self.ends.shape[1])

    def contrast(self, by_pair: Array) -> Array:
        """Along the last axis: a number's pair, or a comparison's first pair minus its second."""
        by_answer: Any = by_pair[..., : len(self)].copy()
        by_answer[..., self.numbers :] -= by_pair[..., len(self) :]
        result: Array = by_answer
        return result

    def take(self, kept: NDArray[np.bool_]) -> "Answers":
        pairs = np.r_[kept, kept[self.numbers :]]
        return Answers(self.ends[:, pairs], self.values[kept], self.by[kept])


def collect(
    answers: Iterable[tuple[Question[int], Answer]], experts: Iterable[Hashable] | None, size: int
) -> tuple[Answers, list[Hashable]]:
    """The answers about `size` rows, checked and without skips, and the experts' names."""
    given = [(restored(question), value) for question, value in answers]
    by = [None] * len(given) if experts is None else list(experts)
    if len(by) != len(given):
        raise ValueError(f"experts has {len(by)} names for {len(given)} answers; give one for each")
    for question, value in given:
        require_answer(question, value, ROUNDING)
        if not all(isinstance(k, Integral) and 0 <= int(k) < size for k in question.individuals):
            raise ValueError(f"{question} must name rows of X by position, from 0 to {size - 1}")
    kept = [(q, float(v), name) for (q, v), name in zip(given, by, strict=True) if v is not None]
    names = {name: k for k, name in enumerate(dict.fromkeys(name for *_, name in kept))}
    kept.sort(key=lambda each: each[0].second is not None)
    pairs = [q.first for q, *_ in kept] + [q.second for q, *_ in kept if q.second]
    farther: dict[float, float] = {CLOSER: 0, FARTHER: 1}
    values = [farther.get(value, 0.5) if q.second else value for q, value, _ in kept]
    return Answers(
        np.array(pairs, np.intp).reshape(-1, 2).T,
        np.array(values, np.float64),
        np.array([names[name] for *_, name in kept], np.intp),
    ), list(names)


@dataclass(frozen=True)
class Panel:
    """For each expert: the scale and noise of their numbers, the noise of the difference in their
    comparisons, and their chance of a lapse. Each noise is a standard deviation."""

    scale: Floats
    noise: Floats
    blur: Floats
    lapse: Floats

    @classmethod
    def assumed(cls, experts: int) -> "Panel":
        return cls(*(np.full(max(experts, 1), value) for value in (1.0, 0.15, 0.2, 0.1)))

    def judge(self, answers: Answers, predicted: Floats) -> tuple[float, Floats, Floats]:
        """The log likelihood, and for each prediction its derivative and Fisher information."""
        k, values = answers.numbers, answers.values
        by = answers.by[:k]
        width, scale, lapse = self.noise[by] / _LOGISTIC, self.scale[by], self.lapse[by]
        careful, slope = _number(values[:k], scale * predicted[:k], width)
        density = (1 - lapse) * careful + lapse * _lapsed_number(values[:k])
        trust = (1 - lapse) * careful / density
        number_slope, number_information = trust * slope * scale, trust * (scale / width) ** 2 / 3

        by = answers.by[k:]
        width, lapse = self.blur[by] / _LOGISTIC, self.lapse[by]
        sure = expit(predicted[k:] / width)
        chance = lapse / 2 + (1 - lapse) * sure
        rise, variance = (1 - lapse) * sure * (1 - sure) / width, chance * (1 - chance)
        return (
            float(np.log(density).sum() + _comparison(values[k:], chance).sum()),
            np.concatenate([number_slope, (values[k:] - chance) * rise / variance]),
            np.concatenate([number_information, rise**2 / variance]),
        )

    def refitted(self, answers: Answers, predicted: Floats, with_lapses: bool = True) -> "Panel":
        """The panel that best explains the answers. Predictions should not have seen them.

        Without lapses, noise alone has to explain every error.
        """
        k, rows, agreements = answers.numbers, [], []
        for expert in range(len(self.scale)):
            theirs = np.flatnonzero(answers.by == expert)
            numbers, others = theirs[theirs < k], theirs[theirs >= k]
            said, expected = answers.values[numbers], predicted[numbers]
            compared = answers.values[others], predicted[others]
            scale = float(said @ expected + 0.3) / float(expected @ expected + 0.3)
            scale = scale if len(self.scale) > 1 else 1.0
            rows.append((scale, *_errors(said, scale * expected, *compared, with_lapses)))
            agreement = len(said) * _correlation(said, expected)
            agreements.append((agreement + len(others) * _correlation(*compared)) / len(theirs))
        table = np.array(rows)
        table[_are_careless(np.array(agreements), np.bincount(answers.by))] = _CARELESS
        panel = Panel(*table.T)
        return replace(panel, scale=panel.scale / panel.average(panel.scale, answers))

    def average(self, values: Sequence[float] | Floats, answers: Answers) -> float:
        """The mean over the careful experts, in which one with few answers counts for less."""
        counts = np.bincount(answers.by, minlength=len(self.lapse))
        care = np.clip(2 - 4 * self.lapse, 0, 1) * counts / (counts + 10)
        return float(np.average(values, weights=care + 1e-9))


def _are_careless(correlations: Floats, counts: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whose answers follow the predictions much less than the best expert's, beyond chance.

    A lapse alone does not describe someone who keeps to a few favourite answers.
    """
    best = (correlations * counts / (counts + 10)).max()
    return np.asarray((correlations + 1 / np.sqrt(counts) < 0.6 * best) & (best > 0))


def _correlation(said: Floats, expected: Floats) -> float:
    if len(said) < 2 or min(said.std(), expected.std()) < ROUNDING:
        return 0
    return float(np.corrcoef(said, expected)[0, 1])


def _number(said: Floats, expected: Floats, width: Floats) -> tuple[Floats, Floats]:
    """A careful answer's density, or at an end its chance, and the derivative of its logarithm."""
    below = expit((np.clip(said, _END, 1 - _END) - expected) / width)
    above, is_low, is_high = 1 - below, said <= 0, said >= 1
    density = np.where(is_low, below, np.where(is_high, above, below * above / width))
    return density, (below * ~is_low - above * ~is_high) / width


def _lapsed_number(said: Floats) -> Floats:
    return np.where((said <= 0) | (said >= 1), _END, 1.0)


def _comparison(said: Floats, chance: Floats) -> Floats:
    return said * np.log(chance) + (1 - said) * np.log1p(-chance)


def _errors(
    numbers: Floats, expected: Floats, comparisons: Floats, differences: Floats, with_lapses: bool
) -> tuple[float, float, float]:
    """One expert's noise, blur and lapse: posterior means over a grid, the first two geometric."""
    width, lapse = _NOISES[:, np.newaxis] / _LOGISTIC, _LAPSES[:, np.newaxis, np.newaxis]
    careful, _ = _number(numbers, expected, width)
    of_noise = np.log((1 - lapse) * careful + lapse * _lapsed_number(numbers)).sum(axis=2)
    chance = lapse / 2 + (1 - lapse) * expit(differences / (np.sqrt(2) * width))
    of_blur = _comparison(comparisons, chance).sum(axis=2)
    logs = np.log(_NOISES)
    prior = -0.5 * ((logs[:, np.newaxis] - np.log(0.12)) ** 2 + 4 * (logs[:, None] - logs) ** 2)
    posterior = of_noise[:, :, np.newaxis] + of_blur[:, np.newaxis] + prior - 2 * lapse
    if not with_lapses:
        posterior[1:] = -np.inf
    chances = np.exp(posterior - posterior.max())
    chances /= chances.sum()
    return (
        float(np.exp(chances.sum(axis=(0, 2)) @ logs)),
        float(np.exp(chances.sum(axis=(0, 1)) @ logs) * np.sqrt(2)),
        float(chances.sum(axis=(1, 2)) @ _LAPSES),
    )
