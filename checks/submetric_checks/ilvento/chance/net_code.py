"""The code of Lemmas 18, 5 and 6 and their corollaries, joined to those theorems."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from z3 import And, ArithRef, BoolRef

from submetric import LabelledSubmetric
from submetric_checks.engines.kernel.python.values import Map, same
from submetric_checks.engines.kit import (
    INDIVIDUAL,
    REAL,
    Call,
    Code,
    Contract,
    DictOf,
    Exactly,
    Guarantee,
    Object,
    Seq,
    TupleOf,
    View,
    each,
    some,
)
from submetric_checks.engines.lifting import lift
from submetric_checks.ilvento.chance import of_nets
from submetric_checks.ilvento.chance.arguments import (
    ASKING,
    CALLS,
    DRAW,
    EVERYONE,
    REPRESENTATIVES,
    about_distances,
    about_the_draws,
    are_listed,
    distance_between,
)
from submetric_checks.ilvento.chance.behaviour import AtEachPair, guarantee, number
from submetric_checks.ilvento.chance.of_nets import Cover, Labels
from submetric_checks.ilvento.chance.setting import ANY_POPULATION, alpha, b, delta
from submetric_checks.ilvento.contracts.arguments import (
    METRIC,
    PEOPLE,
    REAL_QUERY,
    distances,
    is_a_set,
)
from submetric_spec.ilvento.underestimators import underestimator_distance
from submetric_spec.logic import Distance, Number

Build = Callable[..., Distance[str]]


def _is_the_maxmerge(at: View, label: Callable[..., ArithRef]) -> dict[str, BoolRef]:
    def view(index: ArithRef) -> ArithRef:
        f = {x: label(at.chosen[index], getattr(at, x)) for x in "uv"}
        return lift(underestimator_distance, f, "u", "v")

    return {
        "no representative's view is larger": each(
            0, at.chosen.size, lambda i: view(i) <= at.result
        ),
        "it is one of their views": some(0, at.chosen.size, lambda i: view(i) == at.result),
    }


def _has_each_distance(at: View) -> dict[str, BoolRef]:
    labels, chosen = at.result.labels, at.representatives

    def is_right(x: object) -> BoolRef:
        return chosen.every(lambda r: labels[r].has(x) & (labels[r][x] == at.metric(r, x)))

    return {
        "each representative has labels": same(labels.keys, chosen),
        "those of u and v are exact": And(is_right(at.u), is_right(at.v)),
    }


def _can_be_asked(at: View, everyone: Seq, chosen: Seq) -> dict[str, BoolRef]:
    return {
        **distances(at),
        "both lists are sets": And(is_a_set(everyone), is_a_set(chosen)),
        "the representatives are individuals": chosen.every(everyone.has),
        "u and v are individuals": And(everyone.has(at.u), everyone.has(at.v)),
    }


_ARBITER = Object(distance=replace(REAL_QUERY, cost=None))
_ASK_EVERY_DISTANCE = Contract(
    takes={"arbiter": _ARBITER, "individuals": PEOPLE, "representatives": PEOPLE},
    ghosts={"metric": METRIC, "u": INDIVIDUAL, "v": INDIVIDUAL},
    requires=lambda at: _can_be_asked(at, at.individuals, at.representatives),
    returns=Object(LabelledSubmetric, labels=DictOf(INDIVIDUAL, DictOf(INDIVIDUAL, REAL))),
    ensures=_has_each_distance,
    calls=CALLS,
)
_FROM_LABELS = Contract(
    takes={"known": TupleOf(METRIC, REAL), "everyone": PEOPLE, "chosen": PEOPLE}
    | dict.fromkeys("uv", INDIVIDUAL),
    requires=lambda at: {
        "the representatives are a set": is_a_set(at.chosen),
        "u and v are individuals": And(at.everyone.has(at.u), at.everyone.has(at.v)),
    },
    returns=REAL,
    ensures=lambda at: _is_the_maxmerge(at, at.known[0]),
)
_FROM_AN_ARBITER = replace(
    _FROM_LABELS,
    takes={**_FROM_LABELS.takes, "known": _ARBITER},
    ghosts={"metric": METRIC},
    requires=lambda at: _can_be_asked(at, at.everyone, at.chosen),
    ensures=lambda at: _is_the_maxmerge(at, at.metric),
    calls={"ask_every_distance": Call(_ASK_EVERY_DISTANCE)},
)


@cache
def _merging(build: Build, rounded: bool) -> Callable[..., Number]:
    def asking(known: object, everyone: object, chosen: object, u: str, v: str) -> Number:
        return build(known, everyone, chosen)(u, v)

    def labelling(
        known: tuple[Distance[str], Number],
        everyone: Sequence[str],
        chosen: Sequence[str],
        u: str,
        v: str,
    ) -> Number:
        label, alpha = known
        return build({r: {x: label(r, x) for x in everyone} for r in chosen}, alpha)(u, v)

    return labelling if rounded else asking


@cache
def _with_given(build: Build, rounded: bool) -> Callable[..., Number]:
    merge = _merging(build, rounded)

    def with_given(known: object, everyone: object, chosen: object, u: str, v: str) -> Number:
        return merge(known, everyone, chosen, u, v)

    return with_given


@cache
def _with_drawn(
    drawing: Callable[..., object], build: Build, rounded: bool
) -> Callable[..., Number]:
    merge = _merging(build, rounded)

    def with_drawn(
        known: object, everyone: object, draw: object, b: Number, delta: Number, u: str, v: str
    ) -> Number:
        return merge(known, everyone, drawing(draw, b, delta), u, v)

    return with_drawn


@cache
def _code(labels: Labels, behaviour: Callable[..., AtEachPair], *options: Number) -> Code:
    label = Map(lambda r, x: labels.label(number(r), number(x)))
    known = Exactly((label, alpha)) if labels.rounded else Object(distance=ASKING)
    drawing = {"draw": DRAW, "b": Exactly(b), "delta": Exactly(delta)}
    return behaviour(labels, *options).code(
        {"known": known, "everyone": EVERYONE}
        | (drawing if labels.is_drawn else {"chosen": REPRESENTATIVES}),
        labels.is_drawn or are_listed(),
        calls={
            **CALLS,
            "labelling": Call(_FROM_LABELS),
            "asking": Call(_FROM_AN_ARBITER, lambda _: {"metric": distance_between}),
        },
        lemmas=lambda _: [*about_distances(), *about_the_draws() * labels.is_drawn],
    )


def is_nontrivial(build: Build, rounded: bool, cover: Cover) -> Guarantee:
    labels = Labels(rounded)
    code = partial(_code, labels, of_nets.of_given_labels)
    theorem = partial(of_nets.a_net_is_nontrivial, labels, cover)
    covers = f"{ANY_POPULATION}, every net{' and its labels' * rounded}, and every c below 1"
    return guarantee(_with_given(build, rounded), code, theorem, covers)


def is_an_alpha_submetric(build: Build, share: Number) -> Guarantee:
    code = partial(_code, Labels(rounded=True), of_nets.of_consistent_labels, share)
    covers = "every finite pseudometric space, with any representatives and such labels"
    return guarantee(_with_given(build, True), code, None, covers)


def seldom_fails(drawing: Callable[..., object], build: Build, rounded: bool) -> Guarantee:
    labels = Labels(rounded, is_drawn=True)
    theorem = partial(of_nets.random_representatives_are_enough, labels)
    covers = f"{ANY_POPULATION}, and every gamma, a, b, c and delta"
    code = partial(_code, labels, of_nets.of_drawn_labels)
    return guarantee(_with_drawn(drawing, build, rounded), code, theorem, covers)
