"""Getting the estimator's labels from the ruler, in place of the paper's sorting."""

import warnings
from collections.abc import Hashable, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from submetric.arbiters import Arbiter, CountingArbiter, InconsistentArbiterWarning
from submetric.estimators._asking import Answers, AnyArbiter, counts_of
from submetric.relaxed_arbiters import FARTHER, RelaxedArbiter
from submetric.ruler import Errors, NoisyRuler, Question, Ruler
from submetric.ruler.questions import ROUNDING, Pair
from submetric.transcripts import RecordingArbiter
from submetric_spec.logic import Number
from submetric_spec.ruler.intervals import distances_to_measure, most_comparisons

#: Intervals are as wide as a step between thresholds, within these limits. That asks least.
_NARROWEST, _WIDEST = 0.025, 0.1


def measure(
    arbiter: AnyArbiter,
    sample: Sequence[Hashable],
    representatives: Sequence[Hashable],
    thresholds: Sequence[Number],
    alpha_h: Number | None,
    errors: Errors | None,
) -> Answers:
    """`alpha_h` is None unless the arbiter is relaxed, and `errors` unless it errs."""
    everyone = list(dict.fromkeys([*representatives, *sample]))
    width = min(_WIDEST, max(_NARROWEST, thresholds[-1] / (len(thresholds) - 1)))
    ruler: Ruler[Hashable] | NoisyRuler[Hashable]
    if errors is not None:
        width = min(1, width + 4 * errors.noise)
        ruler = NoisyRuler(everyone, representatives=representatives, alpha=width, errors=errors)
    else:
        # The middle of a relaxed interval is then within 2 alpha_h, as Algorithm 10's label is.
        sure = width if alpha_h is None else min(1, 4 * alpha_h)
        ruler = Ruler(everyone, representatives=representatives, alpha=sure, alpha_h=alpha_h or 0)
    talk = _Interview(ruler, arbiter, is_relaxed=alpha_h is not None)
    while (question := ruler.next_question()) is not None:
        talk.put(question)

    bounds, upper = ruler.bounds(), np.array(thresholds[1:], np.float64)[:, np.newaxis]
    ends = [[bounds.interval(r, u) for u in sample] for r in representatives]
    low, high = np.moveaxis(np.array(ends, np.float64), 2, 0)[:, :, np.newaxis]
    labels = (low + high) / 2
    kept = np.ones_like(labels < upper)
    if errors is None and alpha_h is None:
        pairs = [(r, u) for r in representatives for u in sample]
        labels.flat = _rounded_down(talk, pairs, low.ravel(), high.ravel(), thresholds)
    elif errors is None:
        kept = (high < upper) | (low >= upper)
    talk.warn_of_contradictions()
    most = _most_queries(len(everyone), len(representatives), len(upper), alpha_h)
    return Answers(labels[:, 0].T, labels < upper, kept, talk.queries, None if errors else most)


class _Interview:
    """Puts questions to the arbiter, counts them, and tells the ruler every answer."""

    def __init__(
        self, ruler: Ruler[Hashable] | NoisyRuler[Hashable], arbiter: AnyArbiter, is_relaxed: bool
    ) -> None:
        self._ruler = ruler
        self._asked: CountingArbiter[Hashable] | RecordingArbiter[Hashable] = (
            RecordingArbiter(cast(RelaxedArbiter[Any], arbiter))
            if is_relaxed
            else CountingArbiter(cast(Arbiter[Any], arbiter))
        )
        self.answers: dict[Question[Hashable], Number] = {}

    @property
    def queries(self) -> dict[str, int]:
        asked = self._asked
        return asked.queries if isinstance(asked, RecordingArbiter) else counts_of(asked)

    def put(self, question: Question[Hashable]) -> Number:
        if (answer := question.put_to(self._asked)) is None:
            raise ValueError(
                f"the arbiter gave no answer about {question.pairs!r}; the estimator needs every "
                "label, so leave those rows out of X"
            )
        self._ruler.record(question, answer)
        self.answers[question] = answer
        return answer

    def warn_of_contradictions(self) -> None:
        """`run` has nothing left to ask. It warns only of more than this arbiter should give."""
        with warnings.catch_warnings(record=True, action="always") as alarms:
            self._ruler.run(self._asked)
        if any(alarm.category is InconsistentArbiterWarning for alarm in alarms):
            worst = self._ruler.contradictions()[0]
            warnings.warn(
                f"the arbiter's answers about {', '.join(map(repr, worst.people))} contradict each "
                f"other ({worst.reason}), so the labels may be wrong; if it errs, say how much "
                "with errors=Errors(flip, noise)",
                InconsistentArbiterWarning,
                stacklevel=4,
            )


def _rounded_down(
    talk: _Interview,
    pairs: Sequence[Pair[Hashable]],
    lows: NDArray[np.float64],
    highs: NDArray[np.float64],
    thresholds: Sequence[Number],
) -> NDArray[np.float64]:
    """The labels that sorting gives. An interval that holds a threshold needs more questions."""
    indices = np.zeros(len(pairs), np.int_)
    for t in thresholds[1:]:
        gap = _Gap(talk, t)
        indices += [not gap.is_below(*each) for each in zip(pairs, lows, highs, strict=True)]
    return np.array(thresholds, np.float64)[indices]


class _Gap:
    """The nearest mark on each side of a threshold. A distance between them becomes a mark."""

    def __init__(self, talk: _Interview, threshold: Number) -> None:
        self._talk, self._threshold = talk, threshold
        self._numbers: dict[frozenset[Hashable], Number] = {}
        self._under: tuple[Number, Pair[Hashable]] | None = None
        self._over: tuple[Number, Pair[Hashable]] | None = None
        for question, answer in talk.answers.items():
            if question.kind == "real":
                self._mark(question.first, answer)

    def is_below(self, pair: Pair[Hashable], low: float, high: float) -> bool:
        # Ends that come from triangles of floats may be a little off, and a tie must stay a tie.
        low, high = low - ROUNDING, high + ROUNDING
        if pair[0] == pair[1] or high < self._threshold or low >= self._threshold:
            return bool(low < self._threshold)
        if frozenset(pair) not in self._numbers:
            tests = []  # the room in the interval for a "not closer", and what that would show
            if self._under:
                tests.append((self._under[0] - low, Question(self._under[1], pair), True))
            if self._over:
                tests.append((high - self._over[0], Question(pair, self._over[1]), False))
            for room, question, is_below in sorted(tests, key=lambda test: -test[0]):
                if room >= 0 and self._ask_once(question) == FARTHER:
                    return is_below
            self._mark(pair, self._talk.put(Question(pair)))
        return bool(self._numbers[frozenset(pair)] < self._threshold)

    def _ask_once(self, question: Question[Hashable]) -> Number:
        known = self._talk.answers
        return known[question] if question in known else self._talk.put(question)

    def _mark(self, pair: Pair[Hashable], distance: Number) -> None:
        self._numbers[frozenset(pair)] = distance
        if distance < self._threshold:
            if self._under is None or distance > self._under[0]:
                self._under = distance, pair
        elif self._over is None or distance < self._over[0]:
            self._over = distance, pair


def _most_queries(size: int, count: int, thresholds: int, alpha_h: Number | None) -> dict[str, int]:
    """ext.ruler's bounds. For an exact arbiter, each threshold adds two comparisons at most."""
    distances = distances_to_measure(size, count)
    relative = distances * most_comparisons(distances, may_stall=alpha_h is not None)
    relative += 2 * thresholds * count * (size - 1) if alpha_h is None else 0
    return {"real": distances, "triplet": relative, "quad": relative if count > 1 else 0}
