"""The extension, for any number of anchors; and what a calibrated metric leaves of it."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from types import SimpleNamespace
from typing import Any, TypeAlias

import z3

from submetric.repair.extension import extend, towards_own
from submetric_checks.engines.kernel import Fact, induct, prove
from submetric_checks.engines.kit import (
    BOOL,
    INT,
    ONE_PAIR,
    REAL,
    Contract,
    Derive,
    Edit,
    Explore,
    Given,
    Loop,
    Mutant,
    Prove,
    SequenceOf,
    Shape,
    Trials,
    Verdict,
    Verify,
    View,
    checks,
    each,
    some,
)
from submetric_checks.lemmas import notation
from submetric_checks.lemmas.sums import total
from submetric_spec.logic import Number, absolute, all_of, between, either, implies
from submetric_spec.study.repair import REPAIR

Numbers: TypeAlias = Sequence[Number]
Theorem: TypeAlias = Callable[..., bool]

_NUMBERS = SequenceOf(REAL)
_COVERS = "any number of anchors, with any scores and limits"


def _envelopes(v: View) -> dict[str, z3.BoolRef]:
    seen, scores, limits = v.done + 1, v.scores, v.limits
    return {
        "no anchor allows less": each(0, seen, lambda i: v.highest <= scores[i] + limits[i]),
        "one allows just that": some(0, seen, lambda i: v.highest == scores[i] + limits[i]),
        "no anchor needs more": each(0, seen, lambda i: v.lowest >= scores[i] - limits[i]),
        "one needs just that": some(0, seen, lambda i: v.lowest == scores[i] - limits[i]),
    }


def _trials(
    theorem: Theorem,
    takes: Mapping[str, Shape],
    of_each: Callable[[Any, Any], Any],
    premise: Callable[[Any], Any] = lambda v: True,
) -> Trials:
    """The theorem for all sizes and, to find witnesses, for a few anchors.

    Each list in `takes` has an entry for each anchor, of which `of_each` is the premise.
    """
    lists = [name for name, shape in takes.items() if shape is _NUMBERS]

    def requires(v: View) -> dict[str, z3.BoolRef]:
        size = v.scores.size
        return {
            "each list has the anchors": z3.And([getattr(v, name).size == size for name in lists]),
            "there is an anchor": size > 0,
            "the premise of each": each(0, size, lambda i: of_each(v, i)),
            "the other premises": z3.And(premise(v)),
        }

    def instance(given: Given, size: int) -> dict[str, object]:
        values: dict[str, object] = {}
        for name, shape in takes.items():
            if name in lists:
                values[name] = [given.real(f"{name}[{i}]") for i in range(size)]
            else:
                values[name] = given.choice(name, range(size)) if shape is INT else given.real(name)
        v = SimpleNamespace(**values)
        given.assume(all_of(of_each(v, i) for i in range(size)) & premise(v))
        return values

    contract = Contract(
        takes=takes,
        requires=requires,
        returns=BOOL,
        ensures=lambda v: {"the theorem holds": v.result},
        loops={"extend: for anchor": Loop(_envelopes)},
    )
    return [
        Verify(theorem, contract, _COVERS, lambda v: v.scores.size == 1),
        Explore(lambda case: Verdict(theorem(**case)), instance, "any scores", (2, 3), "anchors"),
    ]


def _within(a: Any, b: Any, most: Any) -> Any:
    return (a - b <= most) & (b - a <= most)


def _gap_is_at_most(scores: Numbers, of_u: Numbers, of_v: Numbers, most: Number) -> bool:
    return absolute(extend(scores, of_u) - extend(scores, of_v)) <= most


_edit = partial(Edit, inside=extend)
_LEANS = _edit("(highest + lowest) / 2", "(101 * highest + 100 * lowest) / 200")
_NEAREST = _edit(
    "highest = min(highest, scores[anchor] + limits[anchor])",
    "highest = scores[anchor] + limits[anchor] if limits[anchor] < limits[0] else highest",
)


@checks(
    REPAIR,
    Mutant("weighs the highest score 101/200", theorem=_LEANS),
    Mutant("takes the highest score from a nearer anchor", theorem=_NEAREST),
)
def is_lipschitz_for_everyone(theorem: Theorem = _gap_is_at_most) -> Trials:
    takes = {"scores": _NUMBERS, "of_u": _NUMBERS, "of_v": _NUMBERS, "most": REAL}
    return _trials(theorem, takes, lambda v, i: _within(v.of_u[i], v.of_v[i], v.most))


def _is_fair_up_to(
    scores: Numbers,
    of_u: Numbers,
    of_v: Numbers,
    learned: Number,
    distance: Number,
    alpha: Number,
    broken: Number,
) -> bool:
    """Every distance comes multiplied by L."""
    return absolute(extend(scores, of_u) - extend(scores, of_v)) <= distance + alpha + broken


@checks(
    REPAIR,
    Mutant("promises 99/100 of alpha", theorem=Edit("+ alpha", "+ alpha * 99 / 100")),
    Mutant("promises 99/100 of t", theorem=Edit("+ broken", "+ broken * 99 / 100")),
)
def is_fair_up_to_alpha(theorem: Theorem = _is_fair_up_to) -> Trials:
    takes: dict[str, Shape] = {"scores": _NUMBERS, "of_u": _NUMBERS, "of_v": _NUMBERS}
    return _trials(
        theorem,
        takes | dict.fromkeys(["learned", "distance", "alpha", "broken"], REAL),
        lambda v, i: _within(v.of_u[i], v.of_v[i], v.learned + v.broken),
        lambda v: (v.learned <= v.distance + v.alpha) & (v.distance >= 0) & (v.broken >= 0),
    )


def _is_from_0_to_1(scores: Numbers, limits: Numbers) -> bool:
    return between(0, extend(scores, limits), 1)


@checks(
    REPAIR,
    Mutant(
        "leans to the highest score",
        theorem=_edit("(highest + lowest) / 2", "(101 * highest + 99 * lowest) / 200"),
    ),
)
def stays_from_0_to_1(theorem: Theorem = _is_from_0_to_1) -> Trials:
    takes = {"scores": _NUMBERS, "limits": _NUMBERS}
    return _trials(theorem, takes, lambda v, i: between(0, v.scores[i], 1) & (v.limits[i] >= 0))


def _keeps_its_score(scores: Numbers, limits: Numbers, own: int) -> bool:
    return extend(scores, limits) == scores[own]


@checks(
    REPAIR,
    Mutant("passes over the second anchor", theorem=_edit("range(1,", "range(2,")),
    Mutant("allows 99/100 of a limit", theorem=_edit("+ limits[0]", "+ limits[0] * 99 / 100")),
)
def a_fair_anchor_keeps_its_score(theorem: Theorem = _keeps_its_score) -> Trials:
    def is_an_anchor(v: Any) -> Any:
        size = len(v.scores) if isinstance(v.scores, list) else v.scores.size
        return (v.own >= 0) & (v.own < size) & (v.limits[v.own] == 0)

    takes = {"scores": _NUMBERS, "limits": _NUMBERS, "own": INT}
    return _trials(
        theorem,
        takes,
        lambda v, i: _within(v.scores[i], v.scores[v.own], v.limits[i]),
        is_an_anchor,
    )


@checks(
    REPAIR,
    Mutant("rises by 51/100 of the margin", towards=Edit("+ margin / 2", "+ margin * 51 / 100")),
    Mutant("rises by 49/100 of the margin", towards=Edit("+ margin / 2", "+ margin * 49 / 100")),
)
def a_margin_adds_only_itself(towards: Callable[..., Number] = towards_own) -> Trials:
    def theorem(given: Given) -> Verdict:
        own_u, own_v, u, v, margin = map(given.unit, ("own u", "own v", "u", "v", "m"))
        of_u, of_v = towards(own_u, u, margin), towards(own_v, v, margin)
        is_kept = implies(absolute(own_u - u) <= margin / 2, of_u == own_u)
        return Verdict((absolute(of_u - of_v) <= absolute(u - v) + margin) & is_kept, of_u=of_u)

    return [Prove(theorem, ONE_PAIR)]


def _pair_of_a_calibration(pair: Mapping[str, Any], either_of: Callable[..., Any]) -> Any:
    """Distances come multiplied by L. `missed` is the pair's `weight` times its chance of a number
    below the bound, which is at least 1/2 if the median is below it. `unfair` is its weight, if
    its gap is above the median plus w.
    """
    gap, estimate, lower, median = (pair[name] for name in ("gap", "estimate", "lower", "median"))
    weight, missed = pair["weight"], pair["missed"]
    return (
        (gap <= estimate)
        & (missed >= 0)
        & implies(median < lower, 2 * missed >= weight)
        & (pair["unfair"] == either_of(gap > median + (estimate - lower), weight, 0))
    )


_OF_A_PAIR = ("gap", "estimate", "lower", "median", "weight", "missed", "unfair")


@checks(REPAIR, Mutant("promises 199/100 epsilon", factor=Fraction(199, 100)))
def calibration_carries_over(factor: Fraction = Fraction(2)) -> Trials:
    def for_all_sizes() -> Fact:
        pairs, n = {name: z3.Const(name, notation.NUMBERS) for name in _OF_A_PAIR}, z3.Int("n")
        premise = notation.every(
            n, lambda i: _pair_of_a_calibration({k: of[i] for k, of in pairs.items()}, z3.If)
        )
        unfair, missed = pairs["unfair"], pairs["missed"]
        claim = z3.Implies(premise, total(unfair, n) <= z3.RealVal(factor) * total(missed, n))
        unfolded = [total.at(of, size) for of in (unfair, missed) for size in (0, n + 1)]
        return prove(z3.Implies(n > 0, claim), [induct(claim, n, unfolded)])

    def instance(given: Given, size: int) -> list[dict[str, Number]]:
        pairs = [{name: given.unit(f"{name}[{i}]") for name in _OF_A_PAIR} for i in range(size)]
        given.assume(all_of(_pair_of_a_calibration(pair, either) for pair in pairs))
        return pairs

    def judge(pairs: list[dict[str, Number]]) -> Verdict:
        unfair, missed = (sum(pair[name] for pair in pairs) for name in ("unfair", "missed"))
        return Verdict(unfair <= factor * missed, unfair=unfair, missed=missed)

    return [
        Derive(for_all_sizes, "any number of pairs, with any weights"),
        Explore(judge, instance, "any pairs and weights", (2, 3), "pairs"),
    ]
