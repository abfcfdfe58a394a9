"""The ruler: our own method, which is in neither paper.

It keeps an interval for each person's distance to each representative. A few real queries make
*marks*, pairs of known distance, and each comparison with a mark narrows an interval. `Ruler` gives
sure bounds from an arbiter who is never wrong, and `NoisyRuler` probable ones from one who errs.

Each holds a history of the answers, a schedule of the distances to measure, and the marks. They
differ in what they infer from an answer, and in which question they ask about a distance.
"""

from submetric.relaxed_arbiters import CLOSER, FARTHER, TOO_CLOSE
from submetric.ruler.bounds import Matrices, PairBounds
from submetric.ruler.errors import Errors, NoisyArbiter
from submetric.ruler.noisy import NoisyRuler
from submetric.ruler.questions import Contradiction, Question
from submetric.ruler.sure import Ruler

__all__ = [
    "CLOSER",
    "FARTHER",
    "TOO_CLOSE",
    "Contradiction",
    "Errors",
    "Matrices",
    "NoisyArbiter",
    "NoisyRuler",
    "PairBounds",
    "Question",
    "Ruler",
]
