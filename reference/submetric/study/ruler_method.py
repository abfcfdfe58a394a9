"""The ruler as a study's method. No other part of the study tells the two rulers apart."""

from functools import partial

from submetric.ruler import Contradiction, Errors, NoisyRuler, PairBounds, Ruler
from submetric.study.errors import StudyError
from submetric.study.method import Guarantee, Method, Route
from submetric.study.people import People
from submetric_spec.logic import T

#: The chance that any one interval misses. An audit needs all to hold at once, and it decides more
#: pairs when the questions have aimed at about that much certainty.
DELTA = 0.001
_SMALLEST_BUDGET = 20  # a smaller one allows no real query, so the ruler could not start


class RulerMethod:
    def __init__(self, people: People, budget: int, is_exact: bool) -> None:
        start = Ruler if is_exact else partial(NoisyRuler, delta=DELTA)
        self.questioner: Ruler[str] | NoisyRuler[str]
        self.questioner = start(people.ids, budget=max(budget, _SMALLEST_BUDGET))

    def bounds(self) -> PairBounds[str]:
        return self.questioner.bounds()

    def guarantee(self, risk: float) -> Guarantee:
        if isinstance(ruler := self.questioner, Ruler):
            bounds = ruler.bounds()
            return Guarantee(bounds, None, ruler.reasons, partial(shortest_route, bounds))
        delta = delta_for(ruler, risk)
        bounds, reasons = ruler.bounds(delta), partial(ruler.reasons, delta=delta)
        return Guarantee(bounds, risk, reasons, partial(shortest_route, bounds))

    def assumption(self) -> str:
        if isinstance(self.questioner, Ruler):
            return "The bounds are certain if its distances obey the triangle inequality."
        return (
            "The bounds are probable, not certain: they assume that the expert judges by one fixed "
            "metric, and errs at random, about as often as the repeated questions show."
        )

    def contradictions(self) -> list[Contradiction[str]]:
        return self.questioner.contradictions()

    def errors(self) -> Errors | None:
        return None if isinstance(self.questioner, Ruler) else self.questioner.errors


def ruler_of(method: Method) -> Ruler[str] | NoisyRuler[str]:
    if not isinstance(method, RulerMethod):
        raise StudyError("this study has no ruler, since it uses another method")
    return method.questioner


def delta_for(ruler: NoisyRuler[T], risk: float) -> float:
    """Each interval's share of the risk. No verdict is wrong unless some interval misses."""
    intervals = len(ruler.bounds().representatives) * (len(ruler.individuals) - 1)
    return risk / max(1, intervals)


def shortest_route(bounds: PairBounds[str], a: str, b: str) -> Route:
    """The route through the representative who gives the pair its upper bound."""
    routes = (
        (r, float(bounds.interval(r, a)[1]), float(bounds.interval(r, b)[1]))
        for r in bounds.representatives
    )
    return min(routes, key=lambda route: route[1] + route[2])
