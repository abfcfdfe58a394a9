"""A study's counts of answers, and what its bounds assume."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from submetric.study.answers import SKIP
from submetric.study.consistency import Consistency, consistency
from submetric.study.contents import Contents
from submetric.study.tables import Simulation


@dataclass(frozen=True)
class Status:
    """Counts of the answers in use: those of `simulation`, or if that is None, of people.

    `by` counts them by who gave them. `set_aside` counts the simulated ones that are not in use.
    """

    simulation: Simulation | None
    by: Mapping[str, int]
    distances: int
    too_close: int
    skipped: int
    withdrawn: int
    set_aside: int
    consistency: Consistency

    @property
    def answered(self) -> int:
        return sum(self.by.values())


def status(contents: Contents) -> Status:
    answers = contents.in_use.answers
    replies = Counter(a.reply if isinstance(a.reply, str) else "distance" for a in answers)
    simulated = sum(answer.simulation is not None for answer in contents.answers)
    return Status(
        contents.simulation,
        Counter(answer.by for answer in answers),
        replies["distance"],
        replies["too-close"],
        replies[SKIP],
        len(contents.undos),
        simulated - (0 if contents.simulation is None else len(answers)),
        consistency(contents.in_use),
    )


def assumption(contents: Contents) -> str:
    run = contents.simulation
    if not contents.in_use.answers:
        return "There are no answers yet, so the bounds on every pair are 0 and 1."
    source = "a person's" if run is None else _simulated_from(run)
    return f"The answers are {source}. {contents.method().assumption()}"


def _simulated_from(run: Simulation) -> str:
    matrix = "a matrix" if run.scale == 1 else f"a matrix divided by {run.scale:g}"
    source = "the columns" if run.is_by_columns else matrix
    if run.exact:
        return f"simulated from {source}, with no errors"
    return (
        f"simulated from {source}, with a share of {run.flip:g} of comparisons reversed and noise "
        f"of {run.noise:g} on each distance"
    )
