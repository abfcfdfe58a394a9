"""Where a study stands, and what its bounds assume."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from submetric.study.answers import SKIP
from submetric.study.consistency import Consistency, consistency
from submetric.study.record import Record
from submetric.study.tables import Simulation


@dataclass(frozen=True)
class Status:
    """Counts of the answers in force: those of `simulation`, or if that is None, of people.

    `by` counts them by who gave them. `set_aside` counts the simulated ones that are not in force.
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


def status(record: Record) -> Status:
    answers = record.in_force.answers
    replies = Counter(a.reply if isinstance(a.reply, str) else "distance" for a in answers)
    simulated = sum(answer.simulation is not None for answer in record.answers)
    return Status(
        record.simulation,
        Counter(answer.by for answer in answers),
        replies["distance"],
        replies["too-close"],
        replies[SKIP],
        len(record.undos),
        simulated - (0 if record.simulation is None else len(answers)),
        consistency(record.in_force),
    )


def assumption(record: Record) -> str:
    run = record.simulation
    matrix = "a matrix" if run is None or run.scale == 1 else f"a matrix divided by {run.scale:g}"
    if run is not None and run.exact:
        return (
            f"The answers are simulated from {matrix}, with no errors. The bounds are sure if its "
            "distances obey the triangle inequality."
        )
    source = (
        "The answers are a person's."
        if run is None
        else f"The answers are simulated from {matrix}, with a share of {run.flip:g} of "
        f"comparisons reversed and noise of {run.noise:g} on each distance."
    )
    if not record.in_force.answers:
        return "There are no answers yet, so the bounds on every pair are 0 and 1."
    return (
        f"{source} The bounds are probable, not sure: they assume that the expert judges by one "
        "fixed metric, and errs at random, about as often as the repeated questions show."
    )
