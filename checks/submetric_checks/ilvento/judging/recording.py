"""Stand-ins for the arbiter, the draw and the learner, which record how they are used.

The checkers count from these records, and so never rely on the code under check to count.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Generic

from submetric.ilvento import Budget, ThresholdTask
from submetric_spec.ilvento.arbiters import quad_answer, real_answer, triplet_answer
from submetric_spec.logic import Distance, Number, T


@dataclass
class RecordingArbiter(Generic[T]):
    """Answers as the spec says, and records each query, repeats included."""

    _metric: Distance[T]
    real: list[tuple[T, T]] = field(default_factory=list)
    triplets: list[tuple[T, T, T]] = field(default_factory=list)
    quads: list[tuple[T, T, T, T]] = field(default_factory=list)

    def distance(self, a: T, b: T, /) -> Number:
        self.real.append((a, b))
        return real_answer(self._metric, a, b)

    def is_closer(self, a: T, b: T, c: T, /) -> bool:
        self.triplets.append((a, b, c))
        return bool(triplet_answer(self._metric, a, b, c))

    def is_closer_pair(self, a: T, b: T, x: T, y: T, /) -> bool:
        self.quads.append((a, b, x, y))
        return bool(quad_answer(self._metric, a, b, x, y))


class ScriptedDraw(Generic[T]):
    """A draw that is not random, and records how many individuals each call asks for.

    Each call cycles through the next of `sources`. The last source serves all later calls.
    """

    def __init__(self, *sources: Sequence[T]) -> None:
        self._sources, self.counts = sources, list[int]()

    def __call__(self, count: int) -> list[T]:
        source = self._sources[min(len(self.counts), len(self._sources) - 1)]
        self.counts.append(count)
        return list(islice(cycle(source), count))


@dataclass(frozen=True)
class ScriptedLearner(Generic[T]):
    """A threshold learner that asks for `size` examples whatever its budget."""

    size: int
    learn: Callable[[ThresholdTask[T]], Callable[[T], bool]]

    def sample_size(self, budget: Budget, /) -> int:
        return self.size


@dataclass
class RecordingLearner(Generic[T]):
    """A threshold learner that asks for `size` examples, and always returns `hypothesis`."""

    size: int
    hypothesis: Callable[[T], bool] = lambda u: False
    tasks: list[ThresholdTask[T]] = field(default_factory=list)
    sized_for: set[Budget] = field(default_factory=set)
    hypothesis_calls: int = 0

    def sample_size(self, budget: Budget, /) -> int:
        self.sized_for.add(budget)
        return self.size

    def learn(self, task: ThresholdTask[T], /) -> Callable[[T], bool]:
        self.tasks.append(task)
        return self._counted_hypothesis

    def _counted_hypothesis(self, u: T) -> bool:
        self.hypothesis_calls += 1
        return self.hypothesis(u)
