"""What an audit was asked, and of which files and answers: all that it takes to repeat it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from typing import NamedTuple

from submetric.columns.unfair_share import FairnessRule, Verdict
from submetric.study.answers import SKIP, Answer
from submetric.study.tables import now
from submetric_app.reports.report import in_utc
from submetric_checks.engines.evidence import counted

HEADLINES: Mapping[Verdict, str] = {
    "pass": "Pass: the model treats few similar people differently, if any.",
    "fail": "Fail: the model treats too many similar people differently.",
    "inconclusive": "Inconclusive: the answers do not show whether the model is fair enough.",
}

_OF_CLASSES = " That gap is the total variation: the probability that is put on different classes."


class Input(NamedTuple):
    """A file's name without its folder, and the hash of its bytes."""

    file: str
    sha256: str


class Sitting(NamedTuple):
    """Who gave how many of the answers, and the times of their first and last."""

    name: str
    answers: int
    first: str
    last: str


def sittings(answers: Sequence[Answer]) -> list[Sitting]:
    times: dict[str, list[str]] = {}
    for answer in answers:
        if answer.reply != SKIP:
            times.setdefault(answer.by, []).append(answer.time)
    return [Sitting(name, len(own), min(own), max(own)) for name, own in times.items()]


@dataclass(frozen=True)
class Occasion:
    """`inputs` has the study, the scores and any new people, under those names."""

    columns: Sequence[str]
    inputs: Mapping[str, Input]
    answered_by: Sequence[Sitting] = ()
    rule: FairnessRule = field(default_factory=FairnessRule)
    max_unfair: float | None = None
    risk: float = 0.05
    score_range: tuple[float, float] | None = None

    @property
    def subject(self) -> str:
        return self.subject_of("Audit")

    def subject_of(self, work: str) -> str:
        scores, study = (self.inputs[name].file for name in ("scores", "study"))
        subject = f"{work} of {', '.join(map(repr, self.columns))} in {scores!r}, against {study!r}"
        if self.score_range is None:
            return subject
        low, high = self.score_range
        return f"{subject}, with scores rescaled from {low:.10g} to {high:.10g} onto 0 to 1"

    @property
    def standard(self) -> str:
        """What counts as unfair, for a reader who has never heard of a metric."""
        rule = self.rule
        times = "" if rule.lipschitz == 1 else f"{rule.lipschitz:g} times "
        margin = f", plus a margin of {rule.margin:g}" if rule.margin else ""
        limit = "" if self.max_unfair is None else f" At most {self.limit} of pairs may be unfair."
        classes = _OF_CLASSES if self.columns[1:] else ""
        return (
            "An expert judged how different people are, from 0 (the same in all that matters) to 1 "
            "(nothing in common). We call that their distance. Two people are treated unfairly if "
            f"the gap between their scores is more than {times}their distance{margin}."
            f"{classes}{limit}"
        )

    @property
    def limit(self) -> str:
        return "none" if self.max_unfair is None else f"{100 * self.max_unfair:.6g} %"

    def record(self) -> Iterator[tuple[str, str]]:
        yield "Made", f"{in_utc(now())}, by submetric {version('submetric')}"
        for name, (file, digest) in self.inputs.items():
            yield name.capitalize(), f"{file!r}, with SHA-256 {digest}"
        settings = asdict(self.rule) | {"risk": self.risk}
        listed = ", ".join(f"{name} {value:g}" for name, value in settings.items())
        yield "Settings", f"{listed}, limit on unfair pairs {self.limit}"
        for name, answers, first, last in self.answered_by:
            when = f"from {in_utc(first)} to {in_utc(last)}"
            yield "Answers", f"{counted(answers, 'answer')} by {name!r}, {when}"

    def as_json(self) -> dict[str, object]:
        return {
            "version": version("submetric"),
            "inputs": {name: file._asdict() for name, file in self.inputs.items()},
            "column": self.columns[0],
            "columns": list(self.columns),
            **asdict(self.rule),
            "max_unfair": self.max_unfair,
            "risk": self.risk,
            "rescaled_from": self.score_range,
            "answered_by": [sitting._asdict() for sitting in self.answered_by],
        }
