"""Learn who is similar to whom from few expert judgments.

`learn_submetric` is the main function, and `learn_relaxed_submetric` is its version for an arbiter
who may be unsure. `submetric.ilvento` has the paper's definitions and algorithms one by one, and
`submetric.families` has metrics to try them on. `calibrate` puts bounds around anyone's metric.
"""

from submetric.arbiters import (
    Arbiter,
    CachingArbiter,
    CountingArbiter,
    ExactArbiter,
    InconsistentArbiterWarning,
)
from submetric.columns.calibration import calibrate
from submetric.ilvento.merging import LabelledSubmetric
from submetric.learning import learn_relaxed_submetric, learn_submetric
from submetric.metrics import Pseudometric
from submetric.relaxed_arbiters import RelaxedArbiter, SimulatedArbiter
from submetric.transcripts import RecordingArbiter, first_illegal_answer

__all__ = [
    "Arbiter",
    "CachingArbiter",
    "CountingArbiter",
    "ExactArbiter",
    "InconsistentArbiterWarning",
    "LabelledSubmetric",
    "Pseudometric",
    "RecordingArbiter",
    "RelaxedArbiter",
    "SimulatedArbiter",
    "calibrate",
    "first_illegal_answer",
    "learn_relaxed_submetric",
    "learn_submetric",
]
