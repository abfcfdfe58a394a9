"""Lemma 24, on the code: two thresholds with too few examples are close together."""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

import z3
from z3 import And, BoolRef, Implies

from submetric_checks.engines.kernel import Fact, generalise
from submetric_checks.engines.kit import (
    INDIVIDUAL,
    INT,
    Call,
    Exactly,
    Verify,
    View,
    each,
)
from submetric_checks.engines.lifting import lift
from submetric_checks.ilvento.chance.arguments import after_drawing
from submetric_checks.ilvento.chance.learners import alpha_h, alpha_l
from submetric_checks.ilvento.chance.relaxed_code import any_legal_arbiter, examples_at, origin_of
from submetric_checks.ilvento.chance.threshold_code import SAMPLE
from submetric_checks.ilvento.chance.voting_code import VOTING
from submetric_checks.ilvento.contracts.arguments import (
    METRIC,
    NUMBERS,
    PEOPLE,
    are_thresholds,
    distances,
    is_a_set,
    must_hold,
)
from submetric_checks.ilvento.contracts.grouping import LABEL_BY_GROUPS, UNCOUNTED
from submetric_checks.lemmas.counting import a_list_holds_few, count, two_sets_cover
from submetric_checks.lemmas.naming import table_of
from submetric_spec.ilvento.unambiguous import is_unambiguous
from submetric_spec.logic import Number

_METRIC, _j = METRIC.fresh("metric"), z3.Int("j")
_GHOSTS = {"metric": _METRIC, "alpha_l": alpha_l, "alpha_h": alpha_h}


def _counting(at: View) -> list[Fact | BoolRef]:
    """Unless the two thresholds are close, each draw is unambiguous for one of them."""
    label, size = at.label_by_groups.result.labels[at.r][SAMPLE[_j]], SAMPLE.size
    steps: list[Fact | BoolRef] = []
    sets = []
    for index, kept in (at.s, at.first), (at.t, at.second):
        members = table_of(_j, lift(is_unambiguous, label, at.thresholds[index], alpha_h))
        origins = table_of(_j, origin_of(kept[_j][0]))
        steps += [members.everywhere, generalise(origins.fact, _j, patterns=[origins.entry])]
        steps += [a_list_holds_few(origins.term, kept.size, members.term, size)]
        steps += [count(members.term, size) <= kept.size]
        sets.append(members.term)
    are_close = at.thresholds[at.t] - at.thresholds[at.s] <= 4 * alpha_h
    return [
        *steps,
        two_sets_cover(*sets, size),
        are_close | (at.first.size + at.second.size >= size),
        Implies(at.t > at.s + 1, at.thresholds[at.s + 1] - at.thresholds[at.s] > 2 * alpha_h),
    ]


def few_have_too_few(
    label: Callable[..., Any], spacing: int, most: int, size: Callable[[Any], Any]
) -> Verify:
    """Of any two such thresholds, the second is less than `most` places after the first."""

    def holds(
        arbiter: object,
        sample: Sequence[str],
        representatives: Sequence[str],
        thresholds: Sequence[Number],
        r: str,
        s: int,
        t: int,
        m: int,
    ) -> bool:
        kept = label(arbiter, sample, representatives, thresholds)[r]
        first, second = kept[s], kept[t]
        return (len(first) >= m) | (len(second) >= m) | (t - s < most)

    def requires(at: View) -> dict[str, BoolRef]:
        def are_spaced(j: z3.ArithRef, k: z3.ArithRef) -> BoolRef:
            return Implies(j < k, at.thresholds[k] - at.thresholds[j] > spacing * alpha_h)

        return {
            **distances(SimpleNamespace(metric=_METRIC)),
            **are_thresholds(at.thresholds),
            "the thresholds are spaced": each(0, at.thresholds.size, are_spaced),
            "alpha_l < alpha_h": And(alpha_l >= 0, alpha_l < alpha_h, alpha_h <= 1),
            "r is a representative": is_a_set(at.representatives) & at.representatives.has(at.r),
            "s and t are thresholds": And(at.s >= 0, at.s < at.t, at.t < at.thresholds.size),
            "the sample is large enough": And(
                at.m >= 1, SAMPLE.size >= 1, SAMPLE.size >= size(at.m)
            ),
        }

    contract = must_hold(
        takes={
            "arbiter": any_legal_arbiter(_METRIC, alpha_l, alpha_h),
            "sample": Exactly(SAMPLE),
            "representatives": PEOPLE,
            "thresholds": NUMBERS,
            "r": INDIVIDUAL,
            **dict.fromkeys("stm", INT),
        },
        requires=requires,
        calls={
            **VOTING,
            "without_repeats": after_drawing(),
            "label_by_groups": Call(LABEL_BY_GROUPS, lambda _: _GHOSTS | UNCOUNTED),
            "examples_for": examples_at(_METRIC),
        },
        by=_counting,
    )
    covers = "every m, any legal arbiter, and any sample, representatives and thresholds"
    return Verify(
        holds,
        contract,
        covers,
        lambda at: (at.thresholds.size == 2) & (at.representatives.size == 1),
    )
