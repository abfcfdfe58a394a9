"""A study's counts of answers, and what its bounds assume."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from submetric.study.agreement import Likeness, Overlap
from submetric.study.answer_set import AnswerSet, Ruling
from submetric.study.answers import SKIP, Answer
from submetric.study.consistency import Consistency, consistency
from submetric.study.contents import Contents
from submetric.study.tables import Simulation


@dataclass(frozen=True)
class ExpertStatus:
    """`answers` has no skips, and `imported` of them came from elsewhere.

    `ruling` is the one that set the expert aside, or None while their answers are in use.
    """

    name: str
    answers: int
    skipped: int
    imported: int
    consistency: Consistency
    likeness: Likeness
    ruling: Ruling | None

    @property
    def agreement(self) -> float | None:
        """From 0 to 1, once some of their questions were answered by others too."""
        return self.likeness.agreement


@dataclass(frozen=True)
class Status:
    """Counts of the answers in use: those of `simulation`, or if that is None, of people.

    `by` counts them by who gave them. `set_aside` counts the simulated ones that are not in use.

    `experts` has everyone who answered, even if set aside. `differences` has their answers to the
    questions on which they differ most. `spent` counts those that the budget paid for.
    """

    simulation: Simulation | None
    by: Mapping[str, int]
    distances: int
    too_close: int
    skipped: int
    withdrawn: int
    set_aside: int
    consistency: Consistency
    experts: Sequence[ExpertStatus]
    differences: Sequence[Sequence[Answer]]
    spent: int

    @property
    def answered(self) -> int:
        return sum(self.by.values())


def status(contents: Contents) -> Status:
    answers = contents.in_use.answers
    replies = Counter(a.reply if isinstance(a.reply, str) else "distance" for a in answers)
    simulated = sum(answer.simulation is not None for answer in contents.answers)
    given = contents.in_use
    overlap = Overlap(given.standing if len(given.seats) > 1 else (), given.aside)
    return Status(
        contents.simulation,
        Counter(answer.by for answer in answers),
        replies["distance"],
        replies["too-close"],
        replies[SKIP],
        len(contents.undos),
        simulated - (0 if contents.simulation is None else len(answers)),
        consistency(given),
        _experts(given, overlap),
        overlap.differences(),
        given.used[None],
    )


def _experts(given: AnswerSet, overlap: Overlap) -> list[ExpertStatus]:
    replies = Counter(answer.by for answer in given.standing)
    skips = Counter(answer.by for answer in given.standing if answer.reply == SKIP)
    imported = Counter(answer.by for answer in given.standing if answer.is_imported)
    rulings = {ruling.name: ruling for ruling in given.rulings if ruling.name in given.aside}
    return [
        ExpertStatus(
            name,
            *(count - skips[name], skips[name], imported[name]),
            consistency(given, name),
            overlap.of(name),
            rulings.get(name),
        )
        for name, count in replies.items()
    ]


def assumption(contents: Contents) -> str:
    run = contents.simulation
    given = contents.in_use
    aside = ", ".join(map(repr, sorted(given.aside)))
    notes = f" Those of {aside} are set aside." if aside else ""
    if not given.answers:
        return f"There are no answers yet, so the bounds on every pair are 0 and 1.{notes}"
    if any(answer.is_imported for answer in given.answers):
        notes += " Imported ones improve the estimates, and no guarantee rests on them."
    whose = f"those of {len(given.experts)} experts" if given.experts[1:] else "a person's"
    source = whose if run is None else _simulated_from(run)
    return f"The answers are {source}.{notes} {contents.method().assumption()}"


def _simulated_from(run: Simulation) -> str:
    matrix = "a matrix" if run.scale == 1 else f"a matrix divided by {run.scale:g}"
    source = "the columns" if run.is_by_columns else matrix
    if run.exact:
        return f"simulated from {source}, with no errors"
    return (
        f"simulated from {source}, with a share of {run.flip:g} of comparisons reversed and noise "
        f"of {run.noise:g} on each distance"
    )
