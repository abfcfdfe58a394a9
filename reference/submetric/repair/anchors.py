"""A repair for anyone: the programme on a sample of people, and the extension from those."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from submetric.repair.extension import stretch
from submetric.repair.programme import KNOTS, fair_scores
from submetric.scores import Floats

#: Twice the anchors keep a little more accuracy, and the programme takes about five times as long.
#: It also grows with the classes, so a study takes more anchors if each person has a single score.
ANCHORS, ANCHORS_FOR_ONE_SCORE = 1_000, 2_000
MOST_ANCHORS = 5_000
MOST_CLASSES = 20

_LIMITS_AT_ONCE = 2**21


def choose_anchors(size: int, most: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Everyone, or a random sample, so that the anchors' loss stands for everyone's."""
    return np.sort(rng.choice(size, min(size, most), replace=False))


def anchor_scores(
    scores: Floats, limits: Floats, knots: Floats = KNOTS, on_round: Callable[[], object] = int
) -> Floats:
    """The scores with the least loss that `extend_all` gives back to the anchors themselves."""
    tighter = limits if scores.ndim == 1 else limits / float(stretch(scores.shape[1]))
    return fair_scores(scores, tighter, each_class=True, knots=knots, on_round=on_round)


def blocks(size: int, anchors: int) -> Iterator[slice]:
    """The people in turn, so few at a time that their limits to every anchor fit in memory."""
    height = max(1, _LIMITS_AT_ONCE // anchors)
    return (slice(start, min(start + height, size)) for start in range(0, size, height))
