"""Proposition 23."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

from submetric import LabelledSubmetric, Pseudometric
from submetric.ilvento import ask_every_estimate, noise_instance
from submetric.ilvento.noise import _twins
from submetric_checks.engines.kit import Edit, Given, Mutant, NoSize, Prove, Trials, Verdict, checks
from submetric_checks.ilvento.instances.relaxed_cases import (
    RelaxedCase,
    RelaxedExploration,
    RelaxedRecordingArbiter,
    any_precision,
    at_random,
    recording,
)
from submetric_checks.ilvento.instances.symbolic import unforked
from submetric_checks.ilvento.mutants import tampering
from submetric_spec.ilvento.noise import PROP_23
from submetric_spec.ilvento.relaxed_arbiters import is_legal_transcript
from submetric_spec.ilvento.representatives import representative_distance
from submetric_spec.logic import Number, all_of, any_of
from submetric_spec.metrics import is_pseudometric

Learn = Callable[..., LabelledSubmetric[str]]


def puts_twins_apart(
    instance: Callable[..., Any], learn: Learn, alpha_l: Number, alpha_h: Number, error: Number
) -> Verdict:
    metric, arbiter = instance(alpha_l, alpha_h, error)
    learned = learn(recorded := recording(arbiter), metric.individuals, ["r"])
    for pair in product(metric.individuals, repeat=2):  # legal beyond what this method asks
        recorded.estimate(*pair)
    holds = (
        is_pseudometric(metric, metric.individuals)
        & is_legal_transcript(recorded.transcript, metric, alpha_l, alpha_h)
        & (metric("x", "y") == 0)
        & (arbiter.estimate("x", "y") == 0)
        & (learned("x", "y") == error)
    )
    return Verdict(holds, labels=learned.labels)


def _not_quite_twins(alpha_l: Number, alpha_h: Number, error: Number) -> tuple[Any, Any]:
    """The same answers, where 1/100 of the supposed error is true distance."""
    metric, arbiter = noise_instance(alpha_l, alpha_h, error)
    at = {"r": 0, "x": metric("r", "x"), "y": metric("r", "y") + error / 100}
    return Pseudometric.on_line(at), arbiter


@checks(
    PROP_23,
    Mutant("the noise is one-sided", instance=Edit('-error / 2, "y": error / 2', '0, "y": error')),
    Mutant("the noise falls short", instance=Edit('"y": error / 2', '"y": error * 49 / 100')),
    Mutant("x and y are not quite twins", instance=_not_quite_twins),
    Mutant("is far off the other way round", instance=Edit("get(b, 0)", "get(b, 1)", _twins)),
)
def any_error_below_2_alpha_h_is_possible(instance: Callable[..., Any] = noise_instance) -> Trials:
    def theorem(given: Given) -> Verdict:
        (alpha_l, alpha_h), error = any_precision(given), given.unit("error")
        given.assume(error < 2 * alpha_h)
        return puts_twins_apart(instance, ask_every_estimate, alpha_l, alpha_h, error)

    return [Prove(theorem, NoSize())]


def _naive_method(arbiter: RelaxedRecordingArbiter, case: RelaxedCase) -> LabelledSubmetric[str]:
    return ask_every_estimate(arbiter, case.individuals, case.representatives)


@checks(
    PROP_23,
    Mutant("promises 31/16 alpha_H", times=Fraction(31, 16)),
    Mutant("asks about r itself", method=Edit("0 if u == r else ", "", ask_every_estimate)),
    tampering.STRETCHES(_naive_method),
    tampering.SHRINKS(_naive_method),
    tampering.UNDERSTATES_ALPHA(_naive_method),
)
def the_error_stays_below_2_alpha_h(method: Learn = _naive_method, times: Number = 2) -> Trials:
    def judge(case: RelaxedCase) -> Verdict:
        everyone, chosen = case.individuals, case.representatives
        learned = method(arbiter := case.new_arbiter(), case)
        error = times * arbiter.alpha_h

        def is_close(u: str, v: str) -> bool:
            value = unforked(learned)(u, v)
            views = [representative_distance(case.metric, r, u, v) for r in chosen]
            return all_of(value > d - error for d in views) & any_of(
                value < d + error for d in views
            )

        asked = sorted(query for query, _ in arbiter.transcript)
        once = asked == sorted((r, u) for r, u in product(chosen, everyone) if r != u)
        holds = all_of(is_close(u, v) for u, v in product(everyone, repeat=2))
        return Verdict(holds & once & (learned.alpha == 2 * arbiter.alpha_h), labels=learned.labels)

    return [*RelaxedExploration(2, (3, 4), anywhere=True).explore(judge), *at_random(judge, [1, 3])]
