"""What a study's answers give an audit: bounds, and the answers behind each upper bound."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from submetric.ruler import NoisyRuler, PairBounds
from submetric.study.answers import Answer
from submetric.study.study import Study
from submetric_spec.logic import T

RISK = 0.05


@dataclass(frozen=True)
class Evidence:
    """`risk` is the chance that any of the bounds misses, or None if they are sure."""

    bounds: PairBounds[str]
    risk: float | None
    assumption: str
    answered: int
    is_simulated: bool
    contradictions: int
    answers_behind: Callable[[str, str], list[Answer]]

    def route(self, a: str, b: str) -> tuple[str, float, float]:
        """The representative through whom the upper bound passes, and the most to each of them."""
        routes = (
            (r, float(self.bounds.interval(r, a)[1]), float(self.bounds.interval(r, b)[1]))
            for r in self.bounds.representatives
        )
        return min(routes, key=lambda route: route[1] + route[2])


def gather(study: Study, risk: float = RISK) -> Evidence:
    """The evidence holds until the next call of `study.ruler`, which may read newer answers."""
    assumption, ruler = study.assumption(), study.ruler()
    reasons: Callable[[str, str], list[int]]
    if isinstance(ruler, NoisyRuler):
        delta = delta_for(ruler, risk)
        bounds, reasons = ruler.bounds(delta), partial(ruler.reasons, delta=delta)
    else:
        bounds, reasons = ruler.bounds(), ruler.reasons
    return Evidence(
        bounds,
        risk if isinstance(ruler, NoisyRuler) else None,
        assumption,
        len(ruler.answers),
        bool(ruler.answers) and study.answer_at(0).simulation is not None,
        len(ruler.contradictions()),
        lambda a, b: [study.answer_at(place) for place in reasons(a, b)],
    )


def delta_for(ruler: NoisyRuler[T], risk: float) -> float:
    """Each interval's share of the risk. No verdict is wrong unless some interval misses."""
    intervals = len(ruler.bounds().representatives) * (len(ruler.individuals) - 1)
    return risk / max(1, intervals)
