"""What a study's answers give an audit: bounds, and the answers behind each upper bound."""

from collections.abc import Callable
from dataclasses import dataclass

from submetric.study.answers import Answer
from submetric.study.method import Bounds, Route
from submetric.study.ruler_method import ruler_of
from submetric.study.share_evidence import FEWEST_TO_PASS
from submetric.study.study import Study

RISK = 0.05


@dataclass(frozen=True)
class Evidence:
    """`risk` is the chance that any of the bounds misses, or None if they are sure."""

    bounds: Bounds[str]
    risk: float | None
    assumption: str
    answered: int
    is_simulated: bool
    contradictions: int
    answers_behind: Callable[[str, str], list[Answer]]
    route: Callable[[str, str], Route | None] = lambda a, b: None
    is_exhausted: bool = False  # no budget would bring another question

    @property
    def is_void(self) -> bool:
        """Answers that were taken to be exact contradict each other."""
        return self.risk is None and self.contradictions > 0

    @property
    def is_too_little(self) -> bool:
        """For any model to pass, even one that gives everyone the same score."""
        return self.answered < FEWEST_TO_PASS and not self.is_exhausted


def gather(study: Study, risk: float = RISK) -> Evidence:
    """The evidence holds until the next call of `study.method`, which may read newer answers."""
    assumption, method = study.assumption(), ruler_of(study.method())
    guarantee, answered = method.guarantee(risk), method.given.used[None]
    return Evidence(
        guarantee.bounds,
        guarantee.risk,
        assumption,
        answered,
        answered > 0 and study.answer_at(0).simulation is not None,
        len(method.contradictions()),
        lambda a, b: [study.answer_at(index) for index in guarantee.reasons(a, b)],
        guarantee.route,
        method.is_exhausted,
    )
