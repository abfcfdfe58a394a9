"""`draw_representatives`: how many it draws, and whom it returns."""

from collections.abc import Callable

from z3 import And, BoolRef, ToInt

from submetric_checks.engines.kit import (
    INDIVIDUAL,
    INT,
    REAL,
    Contract,
    Function,
    MapOf,
    Seq,
    Verify,
    View,
)
from submetric_checks.ilvento.chance.arguments import CALLS
from submetric_checks.ilvento.chance.drawing import is_enough, is_the_count
from submetric_checks.ilvento.contracts.arguments import PEOPLE
from submetric_checks.lemmas.powers import power

#: It may be called once, and `asked.draw` is the count that it was given.
_ONE_DRAW = Function(
    [INT],
    PEOPLE,
    lambda at, count: Seq(count, at.drawn),
    requires=lambda at, count: at.call == 0,
    cost=lambda at, count: count,
    is_random=True,
)


def _proving(
    drawing: Callable[..., object], ensures: Callable[[View], dict[str, BoolRef]]
) -> Verify:
    contract = Contract(
        takes={"draw": _ONE_DRAW, "b": REAL, "delta": REAL},
        ghosts={"drawn": MapOf(INT, INDIVIDUAL)},
        requires=lambda at: {
            "both are chances": And(at.b > 0, at.b <= 1, at.delta > 0, at.delta <= 1)
        },
        returns=PEOPLE,
        ensures=ensures,
        calls=CALLS,
        by=lambda at: [is_enough(at.b, at.delta, at.asked.draw)],
    )
    return Verify(drawing, contract, "every b and delta, and whatever is drawn")


def draws_enough(drawing: Callable[..., object]) -> Verify:
    def ensures(at: View) -> dict[str, BoolRef]:
        count = at.asked.draw
        return {
            "it draws the stated number": is_the_count(at.delta, at.b, count),
            "that is enough": ToInt(1 / at.b) * power(1 - at.b, count) <= at.delta,
        }

    return _proving(drawing, ensures)


def keeps_everyone_drawn(drawing: Callable[..., object]) -> Verify:
    def ensures(at: View) -> dict[str, BoolRef]:
        drawn = Seq(at.asked.draw, at.drawn)
        return {
            "nobody is repeated": at.result.is_distinct(),
            "nobody is added": at.result.every(drawn.has),
            "nobody is lost": drawn.every(at.result.has),
        }

    return _proving(drawing, ensures)
