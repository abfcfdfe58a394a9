"""`draw_group`: how many it draws, and which samples it keeps."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import z3
from z3 import And, BoolRef, If, Implies

from submetric.tsepenekas import Group
from submetric.tsepenekas.groups import Groups
from submetric_checks.engines.kernel import Fact, prove
from submetric_checks.engines.kernel.axioms import ln
from submetric_checks.engines.kit import (
    BOOL,
    INDIVIDUAL,
    INT,
    REAL,
    Call,
    Contract,
    Function,
    MapOf,
    Seq,
    SequenceOf,
    TupleOf,
    Verify,
    View,
    for_any,
)
from submetric_checks.lemmas.helpers import CEIL_TIMES_LN, EXACT_CHANCE
from submetric_checks.lemmas.matching import no_more_pigeons
from submetric_checks.lemmas.notation import below, defined, given, lemma
from submetric_checks.lemmas.powers import enough_draws, power
from submetric_checks.tsepenekas.contracts.arguments import GROUP, GROUPS, METRIC, NAME, SAMPLES
from submetric_checks.tsepenekas.inputs import Drawing
from submetric_spec.logic import Number

delta = z3.Real("delta")


@defined(delta)
def sample_count() -> z3.ArithRef:
    """N: (1/delta) ln(1/delta^2), rounded up, and at least 1."""
    rounded = -z3.ToInt(-(1 / delta * ln(1 / (delta * delta))))
    return If(rounded >= 1, rounded, 1)


@lemma(delta)
def is_enough() -> Fact:
    """N is at least 1, and (1 - delta)^N is at most delta^2."""
    count = sample_count(delta)
    by = [sample_count.at(delta), enough_draws(1, delta, delta * delta, count)]
    claim = And(count >= 1, power(1 - delta, count) <= delta * delta)
    return prove(given(delta > 0, delta <= 1, then=claim), by)


def _is_a_chance(v: View) -> dict[str, BoolRef]:
    return {"delta is a chance above 0": And(v.delta > 0, v.delta <= 1)}


_SAMPLE_COUNT = Contract(
    takes={"delta": REAL},
    requires=_is_a_chance,
    returns=INT,
    equals={"result": lambda v: sample_count(v.delta)},
    ensures=lambda v: {"it is at least 1": v.result >= 1},
    calls={"ceil_times_ln": Call(CEIL_TIMES_LN)},
    by=lambda v: [sample_count.at(v.delta)],
)
_CALLS = {"exact_chance": Call(EXACT_CHANCE), "sample_count": Call(_SAMPLE_COUNT)}

#: `keeps_all` says which half of "the samples are the draws" is meant, since a solver that has both
#: goes back and forth between the two lists. `twice` is any two indices of draws.
KEEPING = {"keeps_all": BOOL, "twice": TupleOf(INT, INT)}
_DRAW = MapOf(INT, SAMPLES)


def repeats(v: View, drawn: Seq) -> BoolRef:
    one, another = v.twice
    return And(below(drawn.size, one, another), one != another, drawn[one] == drawn[another])


def _is_of_the_draws(v: View, group: View, drawn: Seq, metric: Any) -> dict[str, BoolRef]:
    samples, count = group.samples, sample_count(v.delta)
    return {
        "it has the metric": for_any(INDIVIDUAL, lambda a, b: group.metric(a, b) == metric(a, b)),
        "the samples are the draws": If(
            v.keeps_all, drawn.every(samples.has), samples.every(drawn.has)
        ),
        "they are 1 to N": And(samples.size >= 1, samples.size <= count),
        "they are N if no draw repeats": Implies(
            drawn.is_distinct(), And(samples.size == count, samples.is_distinct())
        ),
        "and fewer if one does": Implies(repeats(v, drawn), samples.size < count),
    }


def _a_repeat_is_spare(v: View) -> list[Fact]:
    samples, drawn = v.result.samples, v.drawn
    spare = If(repeats(v, drawn), v.twice[1], -1)
    return [
        no_more_pigeons(
            samples.size, lambda i, j: And(samples[i] == drawn[j], j != spare), drawn.size, spare
        )
    ]


_DRAW_GROUP = Contract(
    takes={"draw": _DRAW, "metric": METRIC, "delta": REAL},
    ghosts=KEEPING,
    requires=lambda v: {
        **_is_a_chance(v),
        "it gets N draws": v.draw(sample_count(v.delta)).size == sample_count(v.delta),
    },
    returns=GROUP,
    ensures=lambda v: _is_of_the_draws(v, v.result, v.draw(sample_count(v.delta)), v.metric),
    calls=_CALLS,
    by=_a_repeat_is_spare,
)


def draws_once(drawing: Drawing, share: Number = 1) -> Verify:
    """It calls `draw` once, for N draws, where (1 - delta)^N is at most this share of delta^2."""
    draw = Function(
        [INT],
        SAMPLES,
        lambda v, count: Seq(count, v.drawn),
        requires=lambda v, count: v.call == 0,
        cost=lambda v, count: count,
        is_random=True,
    )
    contract = Contract(
        takes={"draw": draw, "metric": METRIC, "delta": REAL},
        ghosts={"drawn": MapOf(INT, INDIVIDUAL)},
        requires=_is_a_chance,
        returns=GROUP,
        ensures=lambda v: {
            "it draws N": v.asked.draw == sample_count(v.delta),
            "that is enough": power(1 - v.delta, v.asked.draw)
            <= z3.RealVal(share) * v.delta * v.delta,
        },
        calls=_CALLS,
        by=lambda v: [is_enough(v.delta)],
    )
    return Verify(drawing, contract, "every delta, and whatever is drawn")


@cache
def drawing_each(drawing: Drawing) -> Callable[..., Groups]:
    def draw_groups(
        names: Iterable[Any],
        draw: Callable[[Any], Any],
        metric: Callable[[Any], Any],
        delta: Number,
    ) -> dict[Any, Group[Any]]:
        return {name: drawing(draw(name), metric(name), delta) for name in names}

    return draw_groups


def draws_of(v: View, name: z3.ExprRef) -> Seq:
    drawn: Seq = v.draw(name)(sample_count(v.delta))
    return drawn


def _are_drawn(v: View) -> dict[str, BoolRef]:
    g, groups = NAME.fresh("any!name"), v.result
    parts = _is_of_the_draws(v, groups[g], draws_of(v, g), v.metric(g)).items()
    return {
        "there is a group for each name": And(
            groups.size == v.names.size, v.names.every(groups.has)
        ),
        **{words: z3.ForAll([g], Implies(groups.has(g), holds)) for words, holds in parts},
    }


DRAW_GROUPS = Contract(
    takes={
        "names": SequenceOf(NAME),
        "draw": MapOf(NAME, _DRAW),
        "metric": MapOf(NAME, METRIC),
        "delta": REAL,
    },
    ghosts=KEEPING,
    requires=lambda v: {
        **_is_a_chance(v),
        "the names differ": v.names.is_distinct(),
        "each gets as many draws as it asks for": for_any(
            NAME,
            lambda g: for_any(INT, lambda count: (count < 0) | (v.draw(g)(count).size == count)),
        ),
    },
    returns=GROUPS,
    ensures=_are_drawn,
    lemmas=lambda v: [prove(sample_count(v.delta) >= 1, [sample_count.at(v.delta)])],
    calls={"draw_group": Call(_DRAW_GROUP)},
)


def are_distances(v: View) -> BoolRef:
    """What the algorithms need of each group's metric."""

    def is_one(g: z3.ExprRef) -> BoolRef:
        d = v.metric(g)
        return for_any(INDIVIDUAL, lambda a, b: d(a, b) >= 0) & for_any(
            INDIVIDUAL, lambda a: d(a, a) == 0
        )

    return for_any(NAME, is_one)
